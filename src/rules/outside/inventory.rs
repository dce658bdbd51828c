//! Outside resources, held against what the caller knows to exist.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::{self, LAYER, Named, SECRET};
use super::literals::NOT_FOUND;
use super::walk::{Site, each_string};
use crate::catalogue::rule;
use crate::rules::api::arn::{Arn, Outline, has_wildcard};
use crate::rules::{Cx, StackCx, check};
use crate::words::quote;

/// Secrets Manager ends a secret's ARN with a hyphen and six characters of its own.
const SECRET_SUFFIX: usize = 7;
/// A near miss is looked for only in an inventory of a size that someone might have typed from.
const MOST_SUGGESTED_FROM: usize = 200;

rule!(NOT_IN_INVENTORY {
    id: "resource-not-in-inventory",
    constraint: ("exists", NOT_FOUND),
    category: References,
    summary: "An id, name or ARN is not among the account's resources of its kind.",
    explanation: "The request's `inventory` lists every resource of this type, and this one is not there. ARNs of other accounts and regions are not judged.",
    cure: "Correct it, create the resource first, or refresh the inventory.",
    example: r#"
          Resources:
            Routes:
              Type: AWS::EC2::RouteTable
              Properties:
        -       VpcId: vpc-0a1b2c3d4e5f67890
        +       VpcId: vpc-0123456789abcdef0
          === request.yaml
          inventory: {resources: {"AWS::EC2::VPC": [vpc-0123456789abcdef0]}}
    "#,
});

/// The resources of one type that exist, or that the stack creates.
#[derive(Default)]
struct Known {
    names: FxHashSet<String>,
    /// Those of the listed ARNs, which say where the inventory was taken when the request does not.
    regions: FxHashSet<String>,
    accounts: FxHashSet<String>,
    /// The stack creates one under a name that is not known.
    is_open: bool,
}

impl Known {
    fn of(cx: &StackCx, type_name: &str, listed: &[String]) -> Self {
        let mut known = Self::default();
        listed.iter().for_each(|entry| known.add(type_name, entry));
        let members = cx.resources_of(type_name).flat_map(|resource| resource.present("*"));
        for name in members.filter(|member| member.name.ends_with("Name")) {
            known.is_open |= name.text().is_none();
            known.names.extend(name.text().map(str::to_owned));
        }
        known
    }

    fn add(&mut self, type_name: &str, entry: &str) {
        let outline = Outline::of_text(entry);
        let Some(arn) = outline.arn() else {
            // A queue is listed by its URL, and a hosted zone with `/hostedzone/` before its id.
            let is_path = entry.starts_with("https://") || entry.starts_with("/hostedzone/");
            let name = if is_path { entry.rsplit('/').next().unwrap_or(entry) } else { entry };
            self.names.insert(name.to_owned());
            return;
        };
        self.regions.extend(arn.region.map(str::to_owned));
        self.accounts.extend(arn.account.map(str::to_owned));
        self.names.extend(
            kinds::by_arn(&arn).into_iter().flat_map(|named| spellings(type_name, named.name)).map(str::to_owned),
        );
    }

    /// Whether the inventory speaks for the account and region of an ARN.
    fn covers(&self, cx: &Cx, arn: &Arn, type_name: &str) -> bool {
        let is_ours = |field: Option<&str>, own: Option<&str>, listed: &FxHashSet<String>| match (field, own) {
            (Some(""), _) => true,
            (Some(field), Some(own)) => field == own,
            (Some(field), None) => listed.contains(field) || (listed.is_empty() && type_name != LAYER),
            (None, _) => false,
        };
        arn.account != Some("aws")
            && is_ours(arn.region, cx.region().map(|region| region.name()), &self.regions)
            && is_ours(arn.account, cx.environment.account_id, &self.accounts)
    }
}

/// The names under which a resource may be listed.
fn spellings<'t>(type_name: &str, name: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
    let shorter = match type_name {
        SECRET => name.get(..name.len().saturating_sub(SECRET_SUFFIX)),
        // Their ARNs end in `name/id`.
        _ if type_name.starts_with("AWS::ElasticLoadBalancingV2::") => name.rsplit('/').nth(1),
        _ => None,
    };
    std::iter::once(name).chain(shorter)
}

// It looks at what the rest of the stack creates, and so is no check of one resource.
check!(Stack, [], [NOT_IN_INVENTORY], |cx| {
    if cx.inventory.resources.is_empty() {
        return;
    }
    let mut known = FxHashMap::default();
    for resource in cx.stack.resources() {
        each_string(resource, |site| check_site(cx, site, &mut known));
    }
});

fn check_site(cx: &StackCx, site: &Site, known: &mut FxHashMap<&'static str, Known>) {
    let Some(text) = site.value.text().filter(|text| !has_wildcard(text)) else { return };
    let outline = Outline::of_text(text);
    let arn = outline.arn();
    let named = match arn {
        Some(arn) if kinds::takes_arn(site) => kinds::by_arn(&arn),
        Some(_) => None,
        None => kinds::by_id(site, text).or_else(|| kinds::by_name(site, text)),
    };
    let Some(Named { type_name, noun, name }) = named.filter(|named| !named.name.starts_with("alias/aws/")) else {
        return;
    };
    let Some(listed) = cx.inventory.resources.get(type_name) else { return };
    if !is_local(site) {
        return;
    }
    let known = known.entry(type_name).or_insert_with(|| Known::of(cx, type_name, listed));
    let is_generated_id = kinds::IdKind::of(name).is_some_and(|(_, is_whole)| is_whole);
    if (known.is_open && !is_generated_id)
        || spellings(type_name, name).any(|name| known.names.contains(name))
        || arn.is_some_and(|arn| !known.covers(cx, &arn, type_name))
    {
        return;
    }
    let mut finding = cx.report(
        &NOT_IN_INVENTORY,
        site.value,
        format!("the {noun} {} is not in the account's inventory", quote(text)),
    );
    if listed.len() <= MOST_SUGGESTED_FROM {
        finding.suggest_name(cx.files(), name, listed.iter().map(String::as_str));
    }
}

/// A peer's ids, and those that a resource shares or authorizes, belong to another account.
fn is_local(site: &Site) -> bool {
    let is_foreign = |key: &&str| key.starts_with("Peer") || key.starts_with("Replica");
    let has_other_owner = site.key() == "SourceSecurityGroupId" && site.owner.has("SourceSecurityGroupOwnerId");
    !site.keys.iter().any(is_foreign) && !has_other_owner && kinds::takes_reference(site)
}
