//! Availability zones that are written out.

use super::walk::Site;
use crate::catalogue::rule;
use crate::diagnostic::REGIONS;
use crate::rules::Cx;
use crate::words::quote;

const ZONES: &str = "https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/using-regions-availability-zones.html";

rule!(pub HARD_CODED_ZONE {
    id: "hard-coded-zone",
    constraint: ("not-written-out", UNPROVEN),
    category: Style,
    severity: Warning,
    summary: "An availability zone is written out.",
    explanation: "The template then works in only one region, and the same letter may be another zone in another account.",
    cure: "Choose from `Fn::GetAZs`, or take the zone as a parameter.",
    cfn_lint: &["W3010"],
    sources: &[ZONES],
    example: r#"
          Resources:
            Data:
              Type: AWS::EC2::Volume
              Properties:
                Size: 10
        -       AvailabilityZone: eu-west-1a
        +       AvailabilityZone: !Select [0, !GetAZs ""]
    "#,
});

rule!(pub FOREIGN_ZONE {
    id: "zone-not-in-region",
    constraint: ("zone-of-region", refused("https://github.com/TheSudoYT/terraform-aws-palworld/issues/9")),
    category: References,
    summary: "An availability zone is not one of the stack's region.",
    explanation: "A zone's name is its region's with a letter after it. A region's own name and a zone's id, such as `euw1-az1`, are not zone names.",
    cure: "Choose from `Fn::GetAZs`, or name a zone of the stack's region.",
    sources: &[ZONES],
    example: "
          Resources:
            Data:
              Type: AWS::EC2::Volume
              Properties:
                Size: 10
        -       AvailabilityZone: us-east-1a
        +       AvailabilityZone: eu-west-1a
          === request.yaml
          regions: [eu-west-1]
    ",
});

pub fn takes_zone(site: &Site) -> bool {
    let key = site.key();
    key.ends_with("AvailabilityZone") || key.ends_with("AvailabilityZoneName") || key == "PreferredCacheClusterAZ"
}

pub fn check(cx: &Cx, site: &Site, zone: &str) {
    // A target group takes `all`, and a replica is meant to be elsewhere.
    if !zone.contains('-') || site.keys.iter().any(|key| key.starts_with("Replica")) || !site.is_property() {
        return;
    }
    let (value, name) = (site.value, site.value.name);
    // Some other services take a zone's id under the same key.
    let takes_only_names =
        ["AWS::EC2::", "AWS::RDS::", "AWS::AutoScaling::"].iter().any(|it| site.owner.type_name.starts_with(it));
    let fault = match cx.region() {
        _ if cx.registry.region(zone).is_some() => "a region, not a zone".to_owned(),
        _ if zone.contains("-az") && takes_only_names => "a zone's id, not its name".to_owned(),
        Some(region) if !region.has_zone(zone) && !zone.contains("-az") => format!("not a zone of {REGIONS}"),
        _ => {
            if value.origin.is_none() && cx.files().text(value.span).contains(zone) {
                let message = format!("`{name}` is fixed to {}, which ties the template to one region", quote(zone));
                cx.report(&HARD_CODED_ZONE, value, message);
            }
            return;
        }
    };
    cx.report(&FOREIGN_ZONE, value, format!("`{name}` is {}, which is {fault}", quote(zone)));
}
