//! Records within their zone.

use super::{GROUP, RECORD, RECORD_PAGE, ZONE, records};
use crate::catalogue::{coded, rule};
use crate::diagnostic::Patch;
use crate::eval::{Resource, Value};
use crate::rules::services::dns;
use crate::rules::{Cx, check, constraints};

rule!(IN_ZONE {
    id: "route53-record-zone",
    constraint: (
        "name-in-zone",
        refused("https://github.com/getmoto/moto/pull/916")
            .says(&["RRSet with DNS name {}. is not permitted in zone {}."])
    ),
    summary: "A record's name has no place in its zone, or the zone is not named as Route 53 knows it.",
    explanation: "`Name` is the full name, which ends in the zone's. The zone's own name can be no CNAME, and `HostedZoneName` ends in a dot.",
    cure: "Write the record's full name, ending in the zone's.",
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

constraints!(
    [ZONE],
    IN_ZONE,
    [requires(&["Name"])
        .help("Name the zone's domain.")
        .named("zone-needs-name", preflight("pf-route53-hostedzone-name-required"))]
);

const RECORD_LACKS_ZONE: &str = "No hosted zone with name '{}' found.";
const GROUP_LACKS_ZONE: &str = "No hosted zones named {} found";

coded!(LAST_DOT {
    rule: IN_ZONE,
    name: "zone-name-ends-in-dot",
    evidence: preflight("pf-route53-zonename-trailing-dot").says(&[RECORD_LACKS_ZONE, GROUP_LACKS_ZONE]),
    help: "Add the dot.",
    example: "
          Type: AWS::Route53::RecordSet
        - Properties: {HostedZoneName: example.com}
        + Properties: {HostedZoneName: example.com.}
    ",
});

check!(Resource, [RECORD, GROUP], [IN_ZONE], check_zone);

fn check_zone(cx: &Cx, resource: &Resource) {
    let written = resource.present("HostedZoneName");
    for &zone in written.iter().filter(|zone| !zone.is("")) {
        if !zone.may_end_with(".") {
            let patch = match (zone.text(), zone.origin) {
                (Some(name), None) => Patch::rename(cx.files(), zone.span, name, &format!("{name}.")),
                _ => None,
            };
            let text = if resource.type_name == GROUP { GROUP_LACKS_ZONE } else { RECORD_LACKS_ZONE };
            cx.report(&LAST_DOT, zone, format!("`HostedZoneName` is {}, but must end in a dot", zone.shown()))
                .aws_as(text, &[&zone.render()])
                .fix(patch.map(Patch::safe));
        }
    }
    let declared = cx
        .targets(resource, "HostedZoneId", ZONE)
        .into_iter()
        .flat_map(|(id, zone)| zone.present("Name").into_iter().map(move |name| cx.narrow(name, id.guard)));
    for zone in written.into_iter().chain(declared) {
        records(resource).into_iter().for_each(|record| check_name(cx, record, zone));
    }
}

coded!(APEX {
    rule: IN_ZONE,
    name: "apex-is-no-cname",
    evidence: preflight("pf-route53-apex-cname")
        .says(&["RRSet of type CNAME with DNS name {}. is not permitted at apex in zone {}."]),
    help: "Use a record of type `A` with an `AliasTarget`.",
    example: "
          Type: AWS::Route53::RecordSet
        - Properties: {HostedZoneName: example.com., Name: example.com, Type: CNAME}
        + Properties: {HostedZoneName: example.com., Name: www.example.com, Type: CNAME}
    ",
});

fn check_name(cx: &Cx, record: Value, zone: Value) {
    let Some(domain) = dns::canonical(zone) else { return };
    for name in record.present("Name") {
        let Some(full) = dns::canonical(name) else { continue };
        if dns::is_outside(name, zone) {
            cx.report(&IN_ZONE, name, format!("`Name` is {}, which is not in the zone {}", name.shown(), zone.shown()))
                .given(zone)
                .aws(&[&full, &domain]);
        }
        for (kind, _) in record.texts("Type").filter(|&(_, kind)| kind == "CNAME" && full == domain) {
            cx.report(&APEX, kind, format!("`Type` cannot be `CNAME` for {}, the zone's own name", name.shown()))
                .given(name)
                .given(zone)
                .aws(&[&full, &domain]);
        }
    }
}
