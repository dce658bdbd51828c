//! Route 53 records, zones and health checks.

mod aliases;
mod health_checks;
mod records;
#[cfg(test)]
mod tests;
mod values;
mod zones;

use crate::eval::{Alternatives, Resource};

const RECORD: &str = "AWS::Route53::RecordSet";
const GROUP: &str = "AWS::Route53::RecordSetGroup";
const ZONE: &str = "AWS::Route53::HostedZone";
const RECORD_PAGE: &str = "https://docs.aws.amazon.com/Route53/latest/APIReference/API_ResourceRecordSet.html";

/// The record that a resource is, or those of a group.
fn records<'a>(resource: &Resource<'a>) -> Alternatives<'a> {
    resource.present(if resource.type_name == GROUP { "RecordSets/*" } else { "" })
}
