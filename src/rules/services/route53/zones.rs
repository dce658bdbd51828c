//! Records within their zone.

use rustc_hash::FxHashMap;

use super::{GROUP, RECORD, RECORD_PAGE, ZONE, records};
use crate::eval::{Resource, Value};
use crate::report::{Patch, rule};
use crate::rules::services::dns;
use crate::rules::{Cx, check, constraints};

rule!(IN_ZONE {
    id: "route53-record-zone",
    summary: "A record's name has no place in its zone, or the zone is not named as Route 53 knows it.",
    explanation: "`Name` is the full name, which ends in the zone's. The zone's own name can be no CNAME, and `HostedZoneName` ends in a dot.",
    cure: "Write the record's full name, ending in the zone's.",
    aws_errors: &[
        "RRSet with DNS name {}. is not permitted in zone {}.",
        "RRSet of type CNAME with DNS name {}. is not permitted at apex in zone {}.",
        "No hosted zones named {} found",
    ],
    cfn_lint: &["E3041"],
    sources: &[
        RECORD_PAGE,
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-properties-route53-recordset.html"
    ],
    example: "
          Resources:
            Www:
              Type: AWS::Route53::RecordSet
              Properties:
                HostedZoneName: example.com.
        -       Name: www
        +       Name: www.example.com
                Type: A
                TTL: 300
                ResourceRecords: [192.0.2.10]
    ",
});

constraints!([ZONE], IN_ZONE, [requires(&["Name"]).help("Name the zone's domain.")]);

check!(Resource, [RECORD, GROUP], [IN_ZONE], check_zone);

fn check_zone(cx: &Cx, resource: &Resource) {
    let written = resource.present("HostedZoneName");
    for &zone in written.iter().filter(|zone| !zone.is("")) {
        if !zone.may_end_with(".") {
            let mut finding =
                cx.report(&IN_ZONE, zone, format!("`HostedZoneName` is {}, but must end in a dot", zone.shown()));
            let is_own = |_: &&str| zone.origin.is_none();
            let patch =
                zone.text().filter(is_own).and_then(|it| Patch::rename(cx.files(), zone.span, it, &format!("{it}.")));
            finding.aws_nth(2, &[&zone.render()]).help("Add the dot.").fix(patch.map(Patch::safe));
        }
    }
    let declared = cx.targets(resource, "HostedZoneId", ZONE).into_iter().flat_map(|(id, zone)| {
        zone.present("Name").into_iter().map(move |name| Value { guard: cx.guards().and(id.guard, name.guard), ..name })
    });
    for zone in written.into_iter().chain(declared) {
        records(resource).into_iter().for_each(|record| check_name(cx, record, zone));
    }
}

fn check_name(cx: &Cx, record: Value, zone: Value) {
    let Some(domain) = dns::canonical(zone) else { return };
    for name in record.present("Name") {
        let Some(full) = dns::canonical(name) else { continue };
        if dns::is_outside(name, zone) {
            cx.report(&IN_ZONE, name, format!("`Name` is {}, which is not in the zone {}", name.shown(), zone.shown()))
                .given(zone)
                .aws(&[&full, &domain])
                .help(IN_ZONE.cure);
        }
        for (kind, _) in record.texts("Type").filter(|&(_, kind)| kind == "CNAME" && full == domain) {
            cx.report(&IN_ZONE, kind, format!("`Type` cannot be `CNAME` for {}, the zone's own name", name.shown()))
                .given(name)
                .given(zone)
                .aws_nth(1, &[&full, &domain])
                .help("Use a record of type `A` with an `AliasTarget`.");
        }
    }
}

rule!(CONFLICT {
    id: "route53-record-conflict",
    summary: "Two records of one zone cannot both exist.",
    explanation: "A zone has one record of each name, type and `SetIdentifier`, and a name with a CNAME has no record of another type.",
    cure: "Put all the values in one record, or give each record a routing policy and a `SetIdentifier` of its own.",
    sources: &[RECORD_PAGE],
    example: "
          Resources:
            Www:
              Type: AWS::Route53::RecordSetGroup
              Properties:
                HostedZoneName: example.com.
                RecordSets:
        -         - {Name: www.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.10]}
        -         - {Name: www.example.com., Type: A, TTL: 60, ResourceRecords: [192.0.2.11]}
        +         - {Name: www.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.10, 192.0.2.11]}
    ",
});

check!(Stack, [RECORD, GROUP], [CONFLICT], check_conflicts);

fn check_conflicts(cx: &Cx) {
    let (mut by_name, mut by_identity) = (FxHashMap::default(), FxHashMap::default());
    for resource in cx.resources_of(RECORD).chain(cx.resources_of(GROUP)) {
        let zone = ["HostedZoneId", "HostedZoneName"].iter().find_map(|key| dns::canonical(resource.get(key)));
        for record in records(resource) {
            let (name, identifier) = (record.get("Name"), record.get("SetIdentifier"));
            let (Some(place), Some(kind)) = (zone.clone().zip(dns::canonical(name)), record.get("Type").text()) else {
                continue;
            };
            let (first, first_kind) = *by_name.entry(place.clone()).or_insert((name, kind));
            if first_kind != kind && [first_kind, kind].contains(&"CNAME") {
                let message = format!(
                    "{} has records of type `{first_kind}` and `{kind}`, but a CNAME must stand alone",
                    name.shown()
                );
                cx.report_use(&CONFLICT, name, message).given(first).help("Remove one, or make the CNAME an alias.");
            } else if let Some((earlier, theirs)) =
                by_identity.insert((place, kind, identifier.render()), (name, identifier))
                && identifier.is_same(&theirs)
            {
                let message = format!("the zone has a record of type `{kind}` named {} already", name.shown());
                cx.report_use(&CONFLICT, name, message).given(earlier).help(CONFLICT.cure);
            }
        }
    }
}
