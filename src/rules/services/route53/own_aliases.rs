//! Aliases into a zone that the same stack creates.

use super::aliases::{ALIAS_ZONE, is_of_a_service};
use super::{GROUP, RECORD, ZONE, records, records_path};
use crate::catalogue::{Severity, coded};
use crate::eval::{Guard, Value};
use crate::rules::services::dns;
use crate::rules::{StackCx, check};

/// With more records than this, no target is looked for among them.
const MOST_RECORDS: usize = 2000;

coded!(WITHIN {
    rule: ALIAS_ZONE,
    name: "target-in-zone",
    evidence: preflight("pf-route53-alias-target-outside-zone"),
    help: "Name a record of that zone, or give the zone that holds the target.",
    example: "
          Resources:
            Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
            Www:
              Type: AWS::Route53::RecordSet
        -     Properties: {AliasTarget: {HostedZoneId: !Ref Zone, DNSName: example.org}}
        +     Properties: {AliasTarget: {HostedZoneId: !Ref Zone, DNSName: example.com}}
    ",
});

coded!(EXISTS {
    rule: ALIAS_ZONE,
    name: "target-exists",
    evidence: preflight("pf-route53-alias-samezone-target-missing pf-route53-alias-apex-to-cname")
        .says(&["Tried to create an alias that targets {}, type {} in zone {}, but that target was not found"]),
    help: "Give the target a record of the alias's own type.",
    example: "
          Resources:
            Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
        -   App: {Type: AWS::Route53::RecordSet, Properties: {Name: app.example.com, Type: CNAME}}
        +   App: {Type: AWS::Route53::RecordSet, Properties: {Name: app.example.com, Type: A}}
            Top:
              Type: AWS::Route53::RecordSet
        >     Properties: {Name: example.com, Type: A, AliasTarget: {HostedZoneId: !Ref Zone, DNSName: app.example.com}}
    ",
});

/// One alternative of a record's name.
struct Declared {
    /// None if it cannot be compared.
    name: Option<String>,
    is_cname: bool,
    guard: Guard,
}

check!(Stack, [ZONE], [ALIAS_ZONE], check_targets);

fn check_targets(cx: &StackCx) {
    let resources = || cx.resources_of(RECORD).chain(cx.resources_of(GROUP));
    let mut declared = Vec::new();
    for record in resources().flat_map(|it| it.at(records_path(it))) {
        let is_cname = record.at("Type").iter().all(|kind| kind.is("CNAME"));
        for name in record.at("Name") {
            declared.push(Declared { name: dns::canonical(name), is_cname, guard: name.guard });
        }
    }
    for record in cx.session.budget.until_stopped(resources().flat_map(records)) {
        for (id, zone) in cx.targets(&record, "AliasTarget/HostedZoneId", ZONE) {
            for target in record.present("AliasTarget/DNSName").into_iter().filter(|&it| !is_of_a_service(cx, it)) {
                for domain in zone.present("Name") {
                    check_target(cx, record, cx.narrow(target, id.guard), domain, &declared);
                }
            }
        }
    }
}

fn check_target(cx: &StackCx, record: Value, target: Value, domain: Value, declared: &[Declared]) {
    let fault = |fault: &str| format!("the alias's `DNSName` is {}, {fault}", target.shown());
    if dns::is_outside(target, domain) {
        cx.report(&WITHIN, target, fault(&format!("which is not in the zone {}", domain.shown()))).given(domain);
        return;
    }
    let (Some(full), Some(zone)) = (dns::canonical(target), dns::canonical(domain)) else { return };
    if !full.ends_with(&format!(".{zone}")) || declared.len() > MOST_RECORDS {
        return;
    }
    let candidates = || declared.iter().filter(|it| it.name.as_ref().is_none_or(|name| may_answer(name, &full)));
    if candidates().next().is_none() {
        let message = fault("but the stack creates no record of that name in its new zone");
        // A zone that is live may have got the record from another stack, or by hand.
        cx.report(&EXISTS, target, message).given(domain).at_most(Severity::Warning);
    } else if candidates().all(|it| it.is_cname && it.name.as_ref() == Some(&full)) {
        let is_created = cx.guards().any(candidates().map(|it| it.guard));
        for (kind, name) in record.texts("Type").filter(|&(_, name)| name != "CNAME") {
            let message = fault(&format!("which is a CNAME and no record of type `{name}`"));
            cx.report(&EXISTS, target, message).given(domain).given(kind).only_if(is_created);
        }
    }
}

/// Whether a record may be the target, by their canonical names. A wildcard, an escape or an unknown
/// part may make them equal, unless it lies in the ending that they share.
fn may_answer(name: &str, target: &str) -> bool {
    let shared = name.bytes().rev().zip(target.bytes().rev()).take_while(|(a, b)| a == b).count();
    let is_open = |text: &str| text.as_bytes()[..text.len() - shared].iter().any(|byte| b"$*\\".contains(byte));
    name == target || is_open(name) || is_open(target)
}
