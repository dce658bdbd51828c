//! Instance and node types, by service, region and database engine.

use crate::catalogue::{Severity, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::registry::{EngineService, InstanceService, SortedNames};
use crate::rules::{Cx, check};
use crate::words::quote;

/// From this generation on, AWS still adds variants, sizes and regions.
const GROWING_GENERATION: u32 = 7;
/// The lists of types come from price lists, some of which lack this class because it has no price of its own.
const SERVERLESS: &str = "db.serverless";

rule!(pub(super) INSTANCE_TYPE {
    id: "instance-type",
    constraint: ("offered-in-region", botocore("ec2 DescribeInstanceTypeOfferings")),
    category: Lifecycle,
    summary: "An instance or node type is not one that the service offers in the stack's region.",
    explanation: "Each service has its own list of types in each region, and old ones drop out. With no region, a type is wrong only if no region has it. The lists are those of the report's `registry` date, so a type that may be newer draws only a warning.",
    cure: "Choose a type that the service offers in the region.",
    cfn_lint: &[
        "E3025", "E3617", "E3620", "E3621", "E3628", "E3635", "E3640", "E3641", "E3642", "E3643", "E3644", "E3647",
        "E3652", "E3653", "E3667", "E3670", "E3672", "E3675", "E3694",
    ],
    sources: &["https://docs.aws.amazon.com/ec2/latest/instancetypes/ec2-instance-regions.html"],
    example: "
          Resources:
            Worker:
              Type: AWS::EC2::Instance
              Properties:
                ImageId: ami-0123456789abcdef0
        -       InstanceType: t2.micro
        +       InstanceType: t3.micro
          === request.yaml
          regions: [eu-north-1]
    ",
});

pub(super) fn check_types(
    cx: &Cx,
    resource: &Resource,
    path: &'static str,
    service: InstanceService,
    cfn_lint: &'static [&'static str],
) {
    for (value, name) in resource.texts(path).filter(|&(_, name)| !name.is_empty() && name != SERVERLESS) {
        let Some(anywhere) = service.types(cx.registry, None) else { return };
        let here = service.types(cx.registry, cx.region()).unwrap_or(anywhere);
        if here.contains(name) {
            continue;
        }
        let exists = anywhere.contains(name);
        if !exists && schema_refuses(resource, path, name) {
            continue;
        }
        let severity = severity(name, here, anywhere);
        let state = match (exists, severity) {
            (true, _) => format!("is not offered in {REGIONS}"),
            (false, Severity::Error) => format!("no region offers for `{}`", resource.type_name),
            (false, _) => format!("no region offered on {}", cx.registry.date()),
        };
        let message = format!("`{}` is {}, which {state}", value.name, value.shown());
        let mut finding = cx.report_choice(&INSTANCE_TYPE, value, message);
        finding.at_most(severity).cfn_lint(cfn_lint);
        let is_written_here = finding.span == value.origin.unwrap_or(value.span);
        if !exists && severity == Severity::Error && is_written_here {
            finding.suggest_name(cx.files(), name, here.iter());
        }
    }
}

/// Whether the resource's schema lists the values at a path, and so has reported this one already.
fn schema_refuses(resource: &Resource, path: &str, name: &str) -> bool {
    let allowed = resource.facts.and_then(|facts| {
        let place = path.split('/').try_fold(&facts.schema, |schema, step| {
            let inner = if step == "*" { schema.items.as_deref()? } else { schema.property(step)? };
            inner.reference.map_or(Some(inner), |index| facts.definition(index))
        });
        place?.allowed.as_ref()
    });
    allowed.is_some_and(|allowed| allowed.iter().all(|other| other != name))
}

/// The parts of a name such as `db.r6g.large`.
struct TypeName<'a> {
    /// `db.`
    prefix: &'a str,
    /// `r`
    line: &'a str,
    /// 6
    generation: u32,
    /// `large`
    size: &'a str,
}

impl<'a> TypeName<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (start, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let (prefix, line) = start.split_at(start.rfind('.').map_or(0, |dot| dot + 1));
        let generation = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some(Self { prefix, line, generation, size: rest.split_once('.')?.1 })
    }
}

/// A warning if the name differs from one on offer only in case, or may have come out since the lists were made.
fn severity(name: &str, offered: &SortedNames, all: &SortedNames) -> Severity {
    let may_be_new = TypeName::parse(name).is_some_and(|new| {
        let known = || all.iter().filter_map(TypeName::parse).filter(|known| known.prefix == new.prefix);
        let newest = known().filter(|known| known.line == new.line).map(|known| known.generation).max();
        known().any(|known| known.size == new.size) && new.generation >= newest.unwrap_or(0).min(GROWING_GENERATION)
    });
    if may_be_new || offered.contains(&name.to_ascii_lowercase()) { Severity::Warning } else { Severity::Error }
}

const COMBINATION_TEXT: &str =
    "RDS does not support creating a DB instance with the following combination: DBInstanceClass={}, Engine={}";

rule!(CLASS_FOR_ENGINE {
    id: "rds-class-for-engine",
    constraint: ("runs-engine", refused("https://github.com/aws/aws-cdk/issues/23431").says(&[COMBINATION_TEXT])),
    category: Lifecycle,
    summary: "A database's instance class does not run its engine, licence or version.",
    explanation: "Each RDS engine runs on some classes only. Aurora has no `micro` class, and its newer versions no `small` one.",
    cure: "Choose a class that `aws rds describe-orderable-db-instance-options` lists for the engine and version.",
    cfn_lint: &["E3025", "E3062", "E3694"],
    sources: &["https://docs.aws.amazon.com/AmazonRDS/latest/UserGuide/Concepts.DBInstanceClass.Support.html"],
    example: "
          Resources:
            Writer:
              Type: AWS::RDS::DBInstance
              Properties:
                DBClusterIdentifier: shop
                Engine: aurora-postgresql
        -       DBInstanceClass: db.t4g.micro
        +       DBInstanceClass: db.t4g.medium
    ",
});

check!(Resource, ["AWS::RDS::DBInstance"], [CLASS_FOR_ENGINE], |cx, instance| {
    check_classes(cx, instance, "DBInstanceClass", InstanceService::RdsInstance)
});
check!(Resource, ["AWS::RDS::DBCluster"], [CLASS_FOR_ENGINE], |cx, cluster| {
    check_classes(cx, cluster, "DBClusterInstanceClass", InstanceService::RdsCluster)
});

fn check_classes(cx: &Cx, database: &Resource, path: &'static str, service: InstanceService) {
    let region = cx.region();
    for (class, name) in database.texts(path).filter(|&(_, name)| name != SERVERLESS) {
        if !service.types(cx.registry, region).is_some_and(|offered| offered.contains(name)) {
            continue;
        }
        let is_growing = TypeName::parse(name).is_some_and(|name| name.generation >= GROWING_GENERATION);
        for (engine, engine_name) in database.texts("Engine") {
            let refuse = |detail: Option<Value>, most: Severity| {
                let with = detail.map(|it| format!(" with `{}` {}", it.name, it.shown())).unwrap_or_default();
                let message = format!("`{path}` is {}, which does not run {}{with}", quote(name), engine.shown());
                let mut finding = cx.report_choice(&CLASS_FOR_ENGINE, class, message);
                finding.given(engine).given(detail.unwrap_or(engine));
                finding.at_most(if is_growing { Severity::Warning } else { most });
                finding.aws(&[name, engine_name]);
                finding.cfn_lint(match detail.map(|detail| detail.name) {
                    _ if service == InstanceService::RdsCluster => &["E3694"],
                    Some("LicenseModel") => &["E3025"],
                    Some(_) => &["E3062"],
                    None => &["E3025", "E3062"],
                });
            };
            let is_lacking = |classes: Option<&SortedNames>| classes.is_some_and(|classes| !classes.contains(name));
            if is_lacking(service.types_for_engine(cx.registry, engine_name, None, region)) {
                refuse(None, Severity::Error);
                continue;
            }
            for (licence, model) in database.texts("LicenseModel") {
                if is_lacking(service.types_for_engine(cx.registry, engine_name, Some(model), region)) {
                    refuse(Some(licence), Severity::Error);
                }
            }
            if service != InstanceService::RdsInstance {
                continue;
            }
            let Some(facts) = EngineService::RdsInstance.engine(cx.registry, engine_name) else { continue };
            // The lists by version come from one region. It has all of Aurora's classes, but may lack another engine's.
            let most = if engine_name.starts_with("aurora") { Severity::Error } else { Severity::Warning };
            for version in versions(cx, database) {
                if is_lacking(version.text().and_then(|version| facts.instance_classes(version))) {
                    refuse(Some(version), most);
                }
            }
        }
    }
}

/// An instance's own `EngineVersion`, or else that of its cluster.
fn versions<'a>(cx: &'a Cx, instance: &Resource<'a>) -> impl Iterator<Item = Value<'a>> {
    let mut versions = instance.present("EngineVersion");
    if versions.is_empty() {
        for (reference, cluster) in cx.targets(instance, "DBClusterIdentifier", "AWS::RDS::DBCluster") {
            let narrow = |version: Value<'a>| cx.narrow(version, reference.guard);
            versions.extend(cluster.present("EngineVersion").into_iter().map(narrow));
        }
    }
    versions.into_iter()
}
