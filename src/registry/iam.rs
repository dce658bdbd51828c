//! IAM's actions, and the resources that each takes. Services are decoded one at a time.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::Registry;

impl Registry {
    /// The service with this prefix (`s3`), in any case.
    pub(crate) fn iam_service(&self, prefix: &str) -> Option<&Service> {
        self.iam_services.get(prefix, None).or_else(|| self.iam_services.get(&prefix.to_ascii_lowercase(), None))
    }

    /// Every service's prefix, in lower case and in order.
    pub(crate) fn iam_prefixes(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.iam_services.keys()
    }
}

#[derive(Debug, Deserialize)]
pub struct Service {
    /// Sorted by name in lower case.
    pub actions: Vec<Action>,
    arn_formats: BTreeMap<String, Vec<String>>,
    /// The [`folded_hash`] of each action, with its index, sorted. A search of these reads no strings.
    #[serde(skip)]
    hashes: OnceLock<Vec<(u32, u32)>>,
}

#[derive(Debug, Deserialize)]
pub struct Action {
    /// Without the prefix: `GetObject`. It is in lower case where no API operation shares the name.
    pub name: String,
    /// Empty if the action takes only `Resource: "*"`.
    pub resource_types: Vec<String>,
}

impl Service {
    /// The action with this name, in any case.
    pub fn action(&self, name: &str) -> Option<&Action> {
        let hashes = self.hashes.get_or_init(|| {
            let mut hashes: Vec<_> = self.actions.iter().map(|action| folded_hash(&action.name)).zip(0..).collect();
            hashes.sort_unstable();
            hashes
        });
        let wanted = folded_hash(name);
        let alike = hashes[hashes.partition_point(|&(hash, _)| hash < wanted)..].iter();
        let mut actions = alike.take_while(|&&(hash, _)| hash == wanted).map(|&(_, at)| &self.actions[at as usize]);
        actions.find(|action| action.name.eq_ignore_ascii_case(name))
    }

    /// Whether the name of some action starts so, in any case.
    pub fn has_action_starting(&self, start: &str) -> bool {
        let first = self.actions.partition_point(|action| lower(&action.name).lt(lower(start)));
        self.actions.get(first).is_some_and(|action| lower(&action.name).take(start.len()).eq(lower(start)))
    }

    /// The ARNs of a resource type, such as `arn:${Partition}:sqs:${Region}:${Account}:.*`, where `.*` is any text.
    pub fn arn_formats(&self, resource_type: &str) -> &[String] {
        // Actions spell some types with capitals, where the types' own list does not.
        let lower_case = || self.arn_formats.get(&resource_type.to_ascii_lowercase());
        self.arn_formats.get(resource_type).or_else(lower_case).map_or(&[], Vec::as_slice)
    }
}

fn folded_hash(name: &str) -> u32 {
    lower(name).fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

fn lower(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().map(|byte| byte.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn actions_are_found_in_any_case() {
        let sqs = Registry::embedded().iam_service("SQS").unwrap();
        let send = sqs.action("sendMESSAGE").unwrap();
        assert_eq!(send.name, "SendMessage");
        assert_eq!(sqs.arn_formats(&send.resource_types[0]), ["arn:${Partition}:sqs:${Region}:${Account}:.*"]);
        assert!(sqs.action("ListQueues").unwrap().resource_types.is_empty());
        assert!(sqs.action("SendMessages").is_none() && Registry::embedded().iam_service("sqss").is_none());
    }

    #[test]
    fn a_resource_type_is_found_as_its_actions_spell_it() {
        let secrets = Registry::embedded().iam_service("secretsmanager").unwrap();
        assert!(!secrets.arn_formats(&secrets.action("GetSecretValue").unwrap().resource_types[0]).is_empty());
    }

    #[test]
    fn every_action_of_every_service_can_be_found() {
        for prefix in Registry::embedded().iam_prefixes() {
            let service = Registry::embedded().iam_service(prefix).unwrap();
            assert!(service.actions.iter().all(|action| service.action(&action.name).is_some()), "{prefix}");
        }
    }
}
