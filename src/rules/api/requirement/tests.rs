//! Every declared constraint is broken and kept once, and has its paths held against the schemas.

use serde_json::{Value as Json, json};

use super::examples::Sample;
use super::set::{Declared, Host};
use super::{Requirement, Requirements};
use crate::catalogue::{Constraint, Severity};
use crate::registry::{Additional, ResourceType, Schema};
use crate::testing::{assert_none, request};
use crate::{Budget, Pack};

/// `Resources`, and the pointer to the map at which a requirement's paths start.
struct Setting {
    resources: Json,
    pointer: String,
}

impl Setting {
    fn all(host: &Host) -> Vec<Self> {
        let of_type = |name| Self {
            resources: json!({"Subject": {"Type": name, "Properties": {}}}),
            pointer: "/Subject/Properties".to_owned(),
        };
        match host {
            Host::Types(names) => names.iter().map(of_type).collect(),
            Host::Resources(yaml) => {
                let mut resources = serde_yaml::from_str(yaml).expect(yaml);
                vec![Self { pointer: take_marker(&mut resources).expect(yaml), resources }]
            }
        }
    }

    fn own_type(&self) -> &str {
        self.resources[self.pointer.split('/').nth(1).unwrap()]["Type"].as_str().unwrap()
    }

    fn has(&self, type_name: &str, path: &str) -> bool {
        let start = self.pointer.split('/').skip(3).map(|step| if step == "0" { "*" } else { step });
        type_has(type_name, start.chain(path.split('/')))
    }

    /// Whether its own type has the path, or another of the same service. DocumentDB and Neptune go with RDS.
    fn is_in_the_family(&self, path: &str) -> bool {
        let service = self.own_type().split("::").nth(1).unwrap();
        let is_kin = |name: &&str| name.starts_with("AWS::RDS::") || name.split("::").nth(1) == Some(service);
        self.has(self.own_type(), path)
            || crate::Registry::embedded().type_names().filter(is_kin).any(|name| self.has(name, path))
    }

    /// The first of the requirement's paths that the schemas do not have.
    fn stray_path(&self, requirement: &Requirement) -> Option<String> {
        let is_stray = |(other_type, path): &(Option<&str>, String)| match other_type {
            Some(type_name) => !type_has(type_name, path.split('/')),
            None => !self.has(self.own_type(), path),
        };
        requirement.paths().into_iter().find(is_stray).map(|(_, path)| path)
    }
}

fn type_has<'p>(type_name: &str, steps: impl Iterator<Item = &'p str>) -> bool {
    let facts = crate::Registry::embedded().resource_type(type_name, None).unwrap();
    has_path(facts, &facts.schema, &steps.filter(|step| !step.is_empty()).collect::<Vec<_>>())
}

fn take_marker(json: &mut Json) -> Option<String> {
    let below = |step: &str, child: &mut Json| Some(format!("/{step}{}", take_marker(child)?));
    match json {
        Json::Object(members) => match members.shift_remove("HERE") {
            Some(_) => Some(String::new()),
            None => members.iter_mut().find_map(|(key, member)| below(key, member)),
        },
        Json::Array(items) => below("0", items.first_mut()?),
        _ => None,
    }
}

/// A schema that says nothing of its parts, such as that of a JSON document, has every path.
fn has_path(facts: &ResourceType, schema: &Schema, steps: &[&str]) -> bool {
    let Some((&step, rest)) = steps.split_first() else { return true };
    let referred = schema.reference.and_then(|index| facts.definition(index));
    let variants: Vec<_> = schema.any_of().iter().chain(schema.one_of()).chain(referred).collect();
    let mut children: Vec<_> = schema.pattern_properties().iter().map(|(_, child)| child).collect();
    if let Additional::Checked(child) = &schema.additional {
        children.push(child);
    }
    children.extend(if step == "*" { schema.items.as_deref() } else { schema.property(step) });
    if !children.is_empty() {
        children.into_iter().any(|child| has_path(facts, child, rest))
    } else if !schema.properties.is_empty() {
        step == "*"
    } else if !variants.is_empty() {
        variants.into_iter().any(|variant| has_path(facts, variant, steps))
    } else {
        schema.items.is_none()
    }
}

fn each_requirement(faults_of: impl Fn(&Constraint, &Requirement, &[Setting], &Pack) -> Vec<String>) {
    let mut faults = Vec::new();
    for set in inventory::iter::<&Requirements>() {
        // Under other rules, a value that the schema refuses too would be reported as that.
        let (settings, pack) = (Setting::all(&set.host), Pack::with_rules(&[set.rule]));
        for Declared { constraint, requirement, .. } in set.all() {
            let own = faults_of(constraint, requirement, &settings, &pack);
            faults.extend(own.into_iter().map(|fault| format!("{}: {fault}", constraint.id())));
        }
    }
    assert_none(faults);
}

#[test]
fn every_declared_constraint_reads_paths_that_the_schemas_have() {
    each_requirement(|_, requirement, settings, _| {
        // Of several types, a requirement may concern only some.
        let strays: Option<Vec<_>> = settings.iter().map(|setting| setting.stray_path(requirement)).collect();
        let mut strays = strays.unwrap_or_default();
        // Related types share their lists of exemptions.
        let exemptions = requirement.exemptions.iter().copied().flatten().chain(requirement.unsent_with);
        let exemptions = exemptions.map(|path| format!("{}/{path}", requirement.within));
        strays.extend(exemptions.filter(|path| !settings[0].is_in_the_family(path)));
        strays.iter().map(|path| format!("no schema has `{path}`")).collect()
    });
}

#[test]
fn every_declared_constraint_can_be_broken_and_kept() {
    each_requirement(|constraint, requirement, settings, pack| {
        let setting = settings.iter().find(|it| it.stray_path(requirement).is_none()).unwrap_or(&settings[0]);
        let template = |sample: &Sample| {
            sample.template(setting.resources.clone(), &setting.pointer).to_string() + requirement.deployment()
        };
        let drawn = |sample: &Sample| -> Option<Severity> {
            let report = crate::validate(&request(&template(sample)), pack, &Budget::default()).unwrap();
            let own = report.findings.iter().filter(|finding| finding.constraint == Some(constraint.id()));
            own.map(|finding| finding.severity).max()
        };
        let tried = |samples: &[Sample]| samples.last().map(template).unwrap_or_default();
        let samples = requirement.samples();
        let mut faults = Vec::new();
        for way in &samples.breaking {
            if !way.iter().any(|sample| drawn(sample) == Some(constraint.severity())) {
                faults.push(format!("nothing breaks it, such as {:.400}", tried(way)));
            }
        }
        if !samples.passing.iter().any(|sample| drawn(sample).is_none()) {
            faults.push(format!("nothing keeps it, such as {:.400}", tried(&samples.passing)));
        }
        faults
    });
}
