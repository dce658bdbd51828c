//! The ways down into a value or a choice, which see through every condition on the way.

use super::{Alternatives, Choice, Data, Value};

macro_rules! impl_paths {
    ($($owner:ident),+) => {$(
        #[allow(dead_code, reason = "both types have every way")]
        impl<'a> $owner<'a> {
            /// Every alternative of what stands at a path such as `Listeners/*/Port`, where `*` is each item of
            /// a list or each member of a map.
            ///
            /// A key that is left out, or that lies below one that is, gives [`Data::Absent`]. What lies below
            /// an unknown, or below a value of the wrong shape, is unknown. `*` passes over absent items.
            pub fn at(&self, path: &'a str) -> Alternatives<'a> {
                let mut found = Alternatives::new();
                self.descend(path, Sought::All, &mut found);
                found
            }

            /// Like [`Self::at`], but only the alternatives that are surely there.
            pub fn present(&self, path: &'a str) -> Alternatives<'a> {
                let mut found = Alternatives::new();
                self.descend(path, Sought::Present, &mut found);
                found
            }

            /// Like [`Self::at`], but only the alternatives that are surely left out.
            pub fn absent(&self, path: &'a str) -> Alternatives<'a> {
                let mut found = self.at(path);
                found.retain(|value| value.is_absent());
                found
            }

            /// The known scalars at a path, each with its text.
            pub fn texts(&self, path: &'a str) -> impl Iterator<Item = (Value<'a>, &'a str)> + use<'a> {
                self.present(path).into_iter().filter_map(|value| Some((value, value.text()?)))
            }

            /// The known numbers at a path, each with its value.
            pub fn numbers(&self, path: &'a str) -> impl Iterator<Item = (Value<'a>, f64)> + use<'a> {
                self.present(path).into_iter().filter_map(|value| Some((value, value.number()?)))
            }

            /// Likewise for a property that has a default, which each absent alternative then stands for.
            pub fn numbers_or(&self, path: &'a str, default: f64) -> impl Iterator<Item = (Value<'a>, f64)> + use<'a> {
                self.known_or(path, default, Value::number)
            }

            pub fn texts_or(&self, path: &'a str, default: &'a str) -> impl Iterator<Item = (Value<'a>, &'a str)> + use<'a> {
                self.known_or(path, default, Value::text)
            }

            pub fn booleans_or(&self, path: &'a str, default: bool) -> impl Iterator<Item = (Value<'a>, bool)> + use<'a> {
                self.known_or(path, default, Value::boolean)
            }

            fn known_or<T: Copy>(
                &self,
                path: &'a str,
                default: T,
                read: fn(&Value<'a>) -> Option<T>,
            ) -> impl Iterator<Item = (Value<'a>, T)> + use<'a, T> {
                self.at(path)
                    .into_iter()
                    .filter_map(move |value| Some((value, if value.is_absent() { default } else { read(&value)? })))
            }

            /// Whether what stands at the path is left out, whatever the conditions.
            pub fn lacks(&self, path: &'a str) -> bool {
                self.at(path).iter().all(Value::is_absent)
            }

            /// Whether what stands at the path is surely there, whatever the conditions.
            pub fn has(&self, path: &'a str) -> bool {
                self.at(path).iter().all(Value::is_present)
            }
        }
    )+};
}

impl_paths!(Value, Choice);

#[derive(Clone, Copy, PartialEq)]
enum Sought {
    All,
    Present,
}

impl<'a> Choice<'a> {
    fn descend(&self, path: &'a str, sought: Sought, found: &mut Alternatives<'a>) {
        self.alternatives().iter().for_each(|value| value.descend(path, sought, found));
    }
}

impl<'a> Value<'a> {
    fn descend(&self, path: &'a str, sought: Sought, found: &mut Alternatives<'a>) {
        if path.is_empty() {
            if sought == Sought::All || self.is_present() {
                found.push(*self);
            }
            return;
        }
        let slash = path.bytes().position(|byte| byte == b'/');
        let (step, rest) = slash.map_or((path, ""), |slash| (&path[..slash], &path[slash + 1..]));
        match (step, self.data) {
            ("*", Data::List(children) | Data::Map { members: children, .. }) => {
                for child in children.iter().flat_map(Choice::alternatives).filter(|child| !child.is_absent()) {
                    child.descend(rest, sought, found);
                }
            }
            ("*", Data::Absent) => {}
            ("*", Data::Unknown(list)) => self.with(list.member()).descend(rest, sought, found),
            ("*", _) => self.with(Data::OPAQUE).descend(rest, sought, found),
            _ => match self.member(step) {
                Some(member) => member.descend(rest, sought, found),
                // Most paths that rules ask for end here.
                None if sought == Sought::Present => {}
                None => self.without_member(step).descend(rest, sought, found),
            },
        }
    }
}
