//! Where a stack is deployed, and which work has depended on the region.
//!
//! Work that never read the region comes out the same in every region of a partition, and need not be done again
//! there. So the region can be read only with a [`RegionWatch`], and a [`Cached`] result passes the reading on.

use std::cell::{Cell, OnceCell};

use super::Part;
use crate::registry::Region;
use crate::template::Pseudo;

/// Where a stack is deployed, as far as that is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Environment<'a> {
    region: Option<Region>,
    pub account_id: Option<&'a str>,
    pub stack_name: Option<&'a str>,
    /// What is known of the name that CloudFormation makes up for a nested stack.
    pub nested_name: Option<&'a [Part<'a>]>,
    /// Stacks in one scope share their region and account, known or not.
    pub scope: u32,
    /// The logical ids from the root down. Empty for the root.
    pub label: &'a str,
}

impl<'a> Environment<'a> {
    pub fn of_root(region: Option<Region>) -> Self {
        Self { region, ..Self::default() }
    }

    /// For the instances of a stack set, which may be anywhere.
    pub fn of_scope(scope: u32, label: &'a str) -> Self {
        Self { scope, label, ..Self::default() }
    }

    pub(super) fn of_nested(self, nested_name: Option<&'a [Part<'a>]>, label: &'a str) -> Self {
        Self { stack_name: None, nested_name, label, ..self }
    }

    pub fn region(&self, watch: &RegionWatch) -> Option<Region> {
        watch.note();
        self.region
    }

    /// Known if the region is.
    pub fn partition(&self) -> Option<&'static str> {
        self.region.map(Region::partition)
    }

    /// The value of a pseudo parameter, if it is known.
    pub fn pseudo(&self, pseudo: Pseudo, watch: &RegionWatch) -> Option<&'a str> {
        match pseudo {
            Pseudo::AccountId => self.account_id,
            Pseudo::StackName => self.stack_name,
            Pseudo::Region => self.region(watch).map(Region::name),
            Pseudo::Partition => self.partition(),
            Pseudo::UrlSuffix => self.region.map(Region::url_suffix),
            Pseudo::NoValue | Pseudo::NotificationArns | Pseudo::StackId => None,
        }
    }

    /// Whether only work that reads the region can tell the two apart.
    pub fn look_alike(a: Region, b: Region) -> bool {
        a.partition() == b.partition() && a.url_suffix() == b.url_suffix()
    }
}

/// Whether the work in hand has read the region.
#[derive(Default)]
pub struct RegionWatch(Cell<bool>);

impl RegionWatch {
    fn note(&self) {
        self.0.set(true);
    }

    /// Also tells whether `work` read the region, which does not count for the work around it.
    pub fn observe<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.0.replace(false);
        let result = work();
        (result, self.0.replace(outer))
    }
}

/// Worked out once. If that read the region, so does each use.
#[derive(Clone)]
pub(super) struct Cached<T>(OnceCell<(T, bool)>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}

impl<T: Copy> Cached<T> {
    pub fn get(&self, watch: &RegionWatch) -> Option<T> {
        self.0.get().map(|known| Self::use_of(known, watch))
    }

    pub fn get_or_init(&self, watch: &RegionWatch, work: impl FnOnce() -> T) -> T {
        Self::use_of(self.0.get_or_init(|| watch.observe(work)), watch)
    }

    fn use_of(&(value, is_regional): &(T, bool), watch: &RegionWatch) -> T {
        if is_regional {
            watch.note();
        }
        value
    }
}
