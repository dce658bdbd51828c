//! When Lambda's runtimes retire, and which resources take data with them when they are deleted.

use std::sync::LazyLock;

use jiff::civil::Date;
use serde::Deserialize;

/// A Lambda runtime. Dates may lie in the future, and the newest runtimes have none yet.
#[derive(Debug, Deserialize)]
pub struct Runtime {
    pub name: &'static str,
    pub deprecated: Option<Date>,
    /// From this day no function can be created with it.
    pub create_blocked: Option<Date>,
    /// From this day no function that uses it can be updated.
    pub update_blocked: Option<Date>,
    pub successor: Option<&'static str>,
}

impl Runtime {
    pub fn all() -> &'static [Runtime] {
        static RUNTIMES: LazyLock<Vec<Runtime>> =
            LazyLock::new(|| serde_json::from_str(include_str!("../../data/runtimes.json")).unwrap_or_default());
        &RUNTIMES
    }

    pub fn find(name: &str) -> Option<&'static Runtime> {
        Self::all().iter().find(|runtime| runtime.name == name)
    }
}

/// A resource type that holds data.
#[derive(Debug, Deserialize)]
pub struct Stateful {
    name: &'static str,
    /// AWS refuses to delete it while it holds anything.
    pub must_be_empty: bool,
}

impl Stateful {
    pub fn find(type_name: &str) -> Option<&'static Stateful> {
        static TYPES: LazyLock<Vec<Stateful>> =
            LazyLock::new(|| serde_json::from_str(include_str!("../../data/stateful.json")).unwrap_or_default());
        TYPES.iter().find(|stateful| stateful.name == type_name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retired_runtime_has_dates_and_a_successor() {
        let runtime = Runtime::find("python2.7").unwrap();
        assert_eq!(runtime.deprecated, Some(Date::constant(2021, 7, 15)));
        assert!(runtime.create_blocked <= runtime.update_blocked);
        assert!(runtime.successor.unwrap().starts_with("python3"));
    }

    #[test]
    fn stateful_types_are_known() {
        let must_be_empty = |name| Stateful::find(name).map(|stateful| stateful.must_be_empty);
        assert_eq!(must_be_empty("AWS::S3::Bucket"), Some(true));
        assert_eq!(must_be_empty("AWS::DynamoDB::Table"), Some(false));
        assert_eq!(must_be_empty("AWS::IAM::Role"), None);
    }
}
