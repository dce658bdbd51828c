//! Resource types that a region does not offer.

use crate::catalogue::rule;
use crate::diagnostic::REGIONS;
use crate::rules::check;
use crate::template::RESOURCE_TYPE_ERROR;

rule!(TYPE_NOT_IN_REGION {
    id: "type-not-in-region",
    constraint: (
        "offered",
        refused("https://github.com/awslabs/aws-solutions-constructs/issues/1050").says(&[RESOURCE_TYPE_ERROR])
    ),
    category: Structure,
    summary: "A resource's type is not offered in the stack's region.",
    explanation: "Each region has its own set of resource types. It is judged by AWS's schemas for that region on the report's `registry` date.",
    cure: "Deploy to a region that has the type, or give the resource a condition on `AWS::Region`.",
    cfn_lint: &["E3006"],
    example: "
          Resources:
            Site:
        >     Type: AWS::Lightsail::StaticIp
              Properties:
                StaticIpName: site
          === request.yaml
        - regions: [us-gov-west-1]
        + regions: [us-east-1]
    ",
});

check!(Resource, [], [TYPE_NOT_IN_REGION], |cx, resource| {
    let name = resource.type_name;
    let Some(region) = cx.region() else { return };
    // The CDK's own marker is taken everywhere, though not every region lists it.
    if !cx.registry.is_offered(name, region)
        && name != "AWS::CDK::Metadata"
        && resource.facts.is_some()
        && cx.registry.resource_type(name, None).is_some()
    {
        cx.report_at(
            &TYPE_NOT_IN_REGION,
            resource.declaration.type_span,
            resource.guard,
            format!("`{name}` is not offered in {REGIONS}"),
        )
        .aws(&[name]);
    }
});
