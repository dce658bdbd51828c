//! The resource types that AWS publishes, by region.

use std::sync::LazyLock;

use super::archive::{Archive, Entry, embedded};
use super::{Region, ResourceType};

static TYPES: LazyLock<Archive<ResourceType>> = embedded!("schemas");

/// The type as the region has it, else as us-east-1 has it, else as any region does.
pub fn resource_type(name: &str, region: Option<Region>) -> Option<&'static ResourceType> {
    decode(TYPES.find(name, region).or_else(|| TYPES.find(name, None))?)
}

/// The properties by which a resource of this type is imported. None for a type that AWS does not publish.
pub fn primary_identifier(type_name: &str) -> &'static [String] {
    resource_type(type_name, None).map_or(&[], |resource| &resource.primary_identifier)
}

/// A region whose list of types is not published is taken to offer them all.
pub fn is_offered(name: &str, region: Region) -> bool {
    TYPES.find(name, Some(region)).is_some()
}

/// The name of every type that some region offers, in order.
pub fn type_names() -> impl Iterator<Item = &'static str> + Clone {
    TYPES.keys()
}

fn decode(entry: &Entry<ResourceType>) -> Option<&ResourceType> {
    entry.decode_with(|json| ResourceType::from_json(&serde_json::from_slice(json).ok()?).ok())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;
    use crate::registry::{Form, Pattern, RetirementStatus, Shape};

    fn known(name: &str) -> &'static ResourceType {
        resource_type(name, None).unwrap()
    }

    fn collect_patterns(json: &Value, patterns: &mut BTreeSet<String>) {
        match json {
            Value::Array(members) => members.iter().for_each(|member| collect_patterns(member, patterns)),
            Value::Object(entries) => {
                patterns.extend(json["pattern"].as_str().map(String::from));
                patterns.extend(json["patternProperties"].as_object().into_iter().flat_map(|map| map.keys().cloned()));
                entries.values().for_each(|value| collect_patterns(value, patterns));
            }
            _ => {}
        }
    }

    #[test]
    fn every_schema_decodes_and_every_pattern_compiles() {
        let documents: LazyLock<Archive<Value>> = embedded!("schemas");
        let mut patterns = BTreeSet::new();
        for entry in documents.entries() {
            let json = entry.decode().unwrap();
            let resource = ResourceType::from_json(json).unwrap_or_else(|error| panic!("{}: {error}", entry.key));
            assert_eq!(resource.name, entry.key);
            for name in json["values"].as_object().into_iter().flat_map(|values| values.keys()) {
                assert!(name == "Ref" || resource.attribute(name).is_some(), "{} has no {name}", entry.key);
            }
            collect_patterns(json, &mut patterns);
        }
        assert!(patterns.len() > 3000);
        patterns.retain(|source| !Pattern::new(source).is_usable());
        assert_eq!(patterns.len(), 0, "{patterns:#?}");
    }

    #[test]
    fn types_are_offered_by_region() {
        let offered = |name, region| is_offered(name, Region::find(region).unwrap());
        assert!(Region::all().all(|region| is_offered("AWS::S3::Bucket", region)));
        assert!(Region::all().all(|region| is_offered("AWS::CDK::Metadata", region)));
        assert!(offered("AWS::Lightsail::Instance", "eu-west-1"));
        assert!(!offered("AWS::Lightsail::Instance", "cn-north-1"));
        assert!(resource_type("AWS::Lightsail::Instance", Region::find("cn-north-1")).is_some());
        assert!(resource_type("AWS::S3::Buckets", None).is_none());
        assert!(type_names().is_sorted() && !type_names().any(|name| name.starts_with("AWS::Serverless::")));
    }

    #[test]
    fn ref_gives_what_aws_documents() {
        let bucket = &known("AWS::S3::Bucket").reference;
        assert_eq!((&bucket.form, &bucket.kinds[..]), (&Form::Name, &["AWS::S3::Bucket.Name".to_owned()][..]));
        assert_eq!(known("AWS::SQS::Queue").reference.form, Form::Prefixed("https://".into()));
        assert_eq!(known("AWS::SNS::Topic").reference.form, Form::Arn { service: "sns".into() });
        assert_eq!(known("AWS::EC2::SecurityGroup").reference.kinds.len(), 2);
        // Its primary identifier is its ARN, but `Ref` gives its name.
        assert_eq!(known("AWS::Events::Rule").reference.form, Form::Any);
    }

    #[test]
    fn attributes_go_beyond_read_only_properties() {
        let shape = |name, attribute| known(name).attribute(attribute).map(|attribute| attribute.shape);
        assert_eq!(shape("AWS::RDS::DBInstance", "Endpoint.Address"), Some(Shape::Scalar));
        assert_eq!(shape("AWS::SQS::Queue", "QueueName"), Some(Shape::Scalar));
        assert_eq!(shape("AWS::DocDB::DBCluster", "Port"), Some(Shape::Scalar));
        assert_eq!(shape("AWS::Route53::HostedZone", "NameServers"), Some(Shape::List));
        assert_eq!(shape("AWS::S3::Bucket", "Name"), None);
    }

    #[test]
    fn corrections_are_applied() {
        let property = |name, property| known(name).schema.property(property).unwrap();
        assert!(!property("AWS::CloudFormation::CustomResource", "Id").read_only);
        assert!(property("AWS::EC2::IPAMPoolCidr", "Cidr").format.is_none());
        assert!(!property("AWS::MSK::Cluster", "CurrentVersion").read_only);
        assert!(known("AWS::MSK::Cluster").attribute("CurrentVersion").is_some());
    }

    #[test]
    fn identifiers_and_retirements_are_known() {
        assert_eq!(known("AWS::S3::Bucket").identifier, ["BucketName"]);
        assert!(known("AWS::EC2::VPC").identifier.is_empty());
        assert_eq!(known("AWS::OpsWorks::Stack").retirement.unwrap().status, RetirementStatus::Shutdown);
    }
}
