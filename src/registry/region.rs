//! AWS regions and their partitions.

use std::fmt;
use std::sync::LazyLock;

/// A region that AWS runs. Regions sort by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Region(u8);

/// Name, partition and URL suffix, sorted by name.
static REGIONS: LazyLock<Vec<[&str; 3]>> = LazyLock::new(|| {
    let columns = |line: &'static str| {
        let mut words = line.split(' ');
        Some([words.next()?, words.next()?, words.next()?])
    };
    include_str!("../../data/regions.txt").lines().filter_map(columns).collect()
});

impl Region {
    /// The region with this name.
    pub fn find(name: &str) -> Option<Region> {
        Region::all().find(|region| region.name() == name)
    }

    /// Every region, sorted by name.
    pub fn all() -> impl Iterator<Item = Region> + Clone {
        (0..REGIONS.len() as u8).map(Region)
    }

    /// What `AWS::Region` gives.
    pub fn name(self) -> &'static str {
        REGIONS[usize::from(self.0)][0]
    }

    /// What `AWS::Partition` gives.
    pub fn partition(self) -> &'static str {
        REGIONS[usize::from(self.0)][1]
    }

    /// What `AWS::URLSuffix` gives.
    pub fn url_suffix(self) -> &'static str {
        REGIONS[usize::from(self.0)][2]
    }

    /// Whether a zone's name is of this region. Which zones an account has cannot be known.
    pub fn has_zone(self, zone: &str) -> bool {
        zone.strip_prefix(self.name()).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// This region's bit in an archive's index.
    pub(super) fn bit(self) -> u128 {
        1 << self.0
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_knows_its_partition() {
        let facts = |name| Region::find(name).map(|region| (region.partition(), region.url_suffix()));
        assert_eq!(facts("eu-west-1"), Some(("aws", "amazonaws.com")));
        assert_eq!(facts("cn-north-1"), Some(("aws-cn", "amazonaws.com.cn")));
        assert_eq!(facts("us-gov-west-1"), Some(("aws-us-gov", "amazonaws.com")));
        assert_eq!(facts("eu-west-9"), None);
    }

    #[test]
    fn every_region_has_a_bit() {
        assert!(REGIONS.len() <= u128::BITS as usize);
    }
}
