//! Directory buckets and their access points, each of which lies in one zone.

use crate::catalogue::{coded, rule};
use crate::diagnostic::REGIONS;
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, check, constraints};
use crate::words::quote;

pub(super) const DIRECTORY: &str = "AWS::S3Express::DirectoryBucket";

rule!(ZONE {
    id: "s3-directory-bucket-zone",
    constraint: ("name-has-own-zone", preflight("pf-s3express-bucket-zone-mismatch")),
    summary: "A directory bucket's name, zone, redundancy or access point do not agree on where it is.",
    explanation: "`LocationName` is the id of a zone in the stack's region, and the names of the bucket and of its access points repeat it. `DataRedundancy` says whether that is a Local Zone.",
    cure: "Use the same zone id in each place.",
    sources: &["https://docs.aws.amazon.com/AmazonS3/latest/userguide/directory-bucket-naming-rules.html"],
    example: "
          Resources:
            Cache:
              Type: AWS::S3Express::DirectoryBucket
              Properties:
                DataRedundancy: SingleAvailabilityZone
                LocationName: use1-az4
        -       BucketName: cache--use1-az5--x-s3
        +       BucketName: cache--use1-az4--x-s3
    ",
});

#[rustfmt::skip]
constraints!([DIRECTORY], super::lifecycle::SETTING, [
    below("ObjectSizeGreaterThan", "ObjectSizeLessThan").within("LifecycleConfiguration/Rules/*")
        .help("No object has such a size. Swap the two.")
        .named("directory-size-order", preflight("pf-s3express-lifecycle-object-size-order")),
]);

coded!(OWN_REGION {
    rule: ZONE,
    name: "zone-is-in-region",
    evidence: preflight("pf-s3express-bucket-location-region"),
    help: "Give the id of one of the region's zones, which `aws ec2 describe-availability-zones` lists.",
    example: "
          Type: AWS::S3Express::DirectoryBucket
        - Properties: {LocationName: usw2-az1}
        + Properties: {LocationName: use1-az4}
          === request.yaml
          regions: [us-east-1]
    ",
});

coded!(REDUNDANCY {
    rule: ZONE,
    name: "redundancy-fits-zone",
    evidence: preflight("pf-s3express-bucket-redundancy-location"),
    help: "Use `SingleLocalZone` exactly for a Local Zone, whose id is like `usw2-lax1-az1`.",
    example: "
          Type: AWS::S3Express::DirectoryBucket
        - Properties: {LocationName: use1-az4, DataRedundancy: SingleLocalZone}
        + Properties: {LocationName: use1-az4, DataRedundancy: SingleAvailabilityZone}
    ",
});

coded!(ACCESS_POINT {
    rule: ZONE,
    name: "access-point-has-buckets-zone",
    evidence: preflight("pf-s3express-ap-zone-mismatch"),
    example: "
          Type: AWS::S3Express::AccessPoint
        - Properties: {Bucket: cache--use1-az4--x-s3, Name: read--use1-az5--xa-s3}
        + Properties: {Bucket: cache--use1-az4--x-s3, Name: read--use1-az4--xa-s3}
    ",
});

/// The zone in a name that ends as `--use1-az4--x-s3` does.
fn zone_in<'a>(name: Value<'a>, suffix: &str) -> Option<(Value<'a>, &'a str)> {
    let Part::Known(end) = name.parts().last()? else { return None };
    Some((name, end.strip_suffix(suffix)?.rsplit_once("--")?.1))
}

/// How the ids of a region's zones start: `apne1-` for `ap-northeast-1`.
fn zone_prefix(region: &str) -> Option<String> {
    let [area, direction, number] = region.split('-').collect::<Vec<_>>()[..] else { return None };
    let points = ["north", "south", "east", "west", "central"].into_iter().filter(|point| direction.contains(point));
    let initials: String = points.filter_map(|point| point.chars().next()).collect();
    if area.len() == 2 && !initials.is_empty() { Some(format!("{area}{initials}{number}-")) } else { None }
}

check!(Resource, [DIRECTORY], [ZONE], check_bucket);

fn check_bucket(cx: &Cx, bucket: &Resource) {
    let prefix = cx.region().and_then(|region| zone_prefix(region.name()));
    for (location, zone) in bucket.texts("LocationName").filter(|(_, zone)| !zone.is_empty()) {
        let shown = location.shown();
        if prefix.as_deref().is_some_and(|prefix| !zone.starts_with(prefix)) {
            let message = format!("`LocationName` is {shown}, which is no id of a zone in {REGIONS}");
            cx.report(&OWN_REGION, location, message);
            continue;
        }
        let names = bucket.present("BucketName").into_iter().filter_map(|name| zone_in(name, "--x-s3"));
        for (name, named) in names.filter(|&(_, named)| named != zone) {
            let message = format!("`BucketName` names the zone {}, but `LocationName` is {shown}", quote(named));
            cx.report(&ZONE, name, message).given(location);
        }
        let (wrong, kind) = match zone.split_once("-az") {
            Some((place, _)) if place.contains('-') => ("SingleAvailabilityZone", "a Local Zone"),
            Some(_) => ("SingleLocalZone", "an Availability Zone"),
            None => continue,
        };
        for (redundancy, _) in bucket.texts("DataRedundancy").filter(|&(_, text)| text == wrong) {
            let message = format!("`DataRedundancy` is `{wrong}`, but the `LocationName` {shown} is {kind}");
            cx.report(&REDUNDANCY, redundancy, message).given(location);
        }
    }
}

check!(Resource, ["AWS::S3Express::AccessPoint"], [ZONE], check_access_point);

fn check_access_point(cx: &Cx, point: &Resource) {
    let mut zones: Vec<_> = point.present("Bucket").into_iter().filter_map(|name| zone_in(name, "--x-s3")).collect();
    for (reference, bucket) in cx.targets(point, "Bucket", DIRECTORY) {
        zones.extend(bucket.texts("LocationName").map(|(location, zone)| (cx.narrow(location, reference.guard), zone)));
    }
    for (name, named) in point.present("Name").into_iter().filter_map(|name| zone_in(name, "--xa-s3")) {
        for &(location, zone) in zones.iter().filter(|&&(_, zone)| zone != named) {
            let message = format!("`Name` names the zone {}, but its `Bucket` is in {}", quote(named), quote(zone));
            cx.report(&ACCESS_POINT, name, message).given(location);
        }
    }
}
