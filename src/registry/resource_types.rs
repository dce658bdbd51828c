//! The resource types that AWS publishes, by region.

use super::{Region, Registry, ResourceType};

impl Registry {
    /// The type as the region has it, else as us-east-1 has it, else as any region does.
    pub(crate) fn resource_type(&self, name: &str, region: Option<Region>) -> Option<&ResourceType> {
        self.resource_types.get(name, region).or_else(|| self.resource_types.get(name, None))
    }

    /// Whether regions have different schemas for the type.
    pub(crate) fn varies_by_region(&self, name: &str) -> bool {
        self.resource_types.has_variants(name)
    }

    /// The properties by which a resource of this type is imported. Empty for a type that AWS does not publish.
    pub fn primary_identifier(&self, type_name: &str) -> &[String] {
        self.resource_type(type_name, None).map_or(&[], |resource| &resource.primary_identifier)
    }

    /// A region whose list of types is not published is taken to offer them all.
    pub(crate) fn is_offered(&self, name: &str, region: Region) -> bool {
        self.resource_types.has(name, region)
    }

    /// The name of every type that some region offers, in order.
    pub(crate) fn type_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.resource_types.keys()
    }
}

pub(super) fn decode(json: &[u8]) -> Result<ResourceType, String> {
    ResourceType::from_json(&serde_json::from_slice(json).map_err(|error| error.to_string())?)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;
    use crate::registry::archive::Archive;
    use crate::registry::{Form, Pattern, RetirementStatus, Shape};

    fn known(name: &str) -> &'static ResourceType {
        Registry::embedded().resource_type(name, None).unwrap()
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
        let (index, frames) = (include_str!("../../data/schemas.index"), include_bytes!("../../data/schemas.zst"));
        let documents = Archive::<Value>::new(index, frames, |json| Ok(serde_json::from_slice(json).unwrap())).unwrap();
        let mut patterns = BTreeSet::new();
        for key in documents.keys() {
            let json = documents.get(key, None).unwrap();
            let resource = ResourceType::from_json(json).unwrap_or_else(|error| panic!("{key}: {error}"));
            assert_eq!(resource.name, key);
            for name in json["values"].as_object().into_iter().flat_map(|values| values.keys()) {
                assert!(name == "Ref" || resource.attribute(name).is_some(), "{key} has no {name}");
            }
            collect_patterns(json, &mut patterns);
        }
        assert!(patterns.len() > 3000);
        patterns.retain(|source| !Pattern::new(source).is_usable());
        assert_eq!(patterns.len(), 0, "{patterns:#?}");
    }

    #[test]
    fn types_are_offered_by_region() {
        let offered =
            |name, region| Registry::embedded().is_offered(name, Registry::embedded().region(region).unwrap());
        assert!(
            Registry::embedded().regions().all(|region| Registry::embedded().is_offered("AWS::S3::Bucket", region))
        );
        assert!(
            Registry::embedded().regions().all(|region| Registry::embedded().is_offered("AWS::CDK::Metadata", region))
        );
        assert!(offered("AWS::Lightsail::Instance", "eu-west-1"));
        assert!(!offered("AWS::Lightsail::Instance", "cn-north-1"));
        assert!(
            Registry::embedded()
                .resource_type("AWS::Lightsail::Instance", Registry::embedded().region("cn-north-1"))
                .is_some()
        );
        assert!(Registry::embedded().resource_type("AWS::S3::Buckets", None).is_none());
        assert!(
            Registry::embedded().type_names().is_sorted()
                && !Registry::embedded().type_names().any(|name| name.starts_with("AWS::Serverless::"))
        );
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
