//! A resource needs what a third does to another: an attachment, an association, a stage.

use super::need::{Need, Place, check_needs, need};
use super::require_first;
use crate::catalogue::{coded, rule};
use crate::eval::{Data, Resource, Value};
use crate::rules::{StackCx, check};
use crate::source::Span;
use crate::template::{Expr, ExprKind};

const GUIDE: &str = "https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/aws-attribute-dependson.html";

rule!(BEFORE_EFFECT {
    id: "used-before-ready",
    constraint: ("waits-for-attachment", documented(GUIDE)),
    severity: Warning,
    summary: "A resource uses a gateway, a VPC or an API that a third resource has yet to make ready.",
    explanation: "A reference waits for the gateway, the VPC or the API alone. Its attachment, its IPv6 block, its stage and its schema are resources of their own.",
    cure: "Name that resource in `DependsOn`.",
    sources: &[GUIDE],
    example: "
          Parameters:
            Network: {Type: AWS::EC2::VPC::Id}
          Resources:
            Gateway: {Type: AWS::EC2::InternetGateway}
            Attachment:
              Type: AWS::EC2::VPCGatewayAttachment
              Properties: {VpcId: !Ref Network, InternetGatewayId: !Ref Gateway}
            Outbound:
              Type: AWS::EC2::Route
        +     DependsOn: Attachment
              Properties:
                RouteTableId: !ImportValue public-routes
                DestinationCidrBlock: 0.0.0.0/0
        >       GatewayId: !Ref Gateway
    ",
});

coded!(BEFORE_STAGE {
    rule: BEFORE_EFFECT,
    name: "waits-for-stage",
    evidence: refused(
        "https://github.com/guardian/support-service-lambdas/commit/65d592924a74c7007aa4b29fccb2a1c3a2e95336"
    ),
    example: "
          Resources:
            Live: {Type: AWS::ApiGatewayV2::Stage, Properties: {ApiId: a1b2c3, StageName: live}}
            Mapping:
              Type: AWS::ApiGatewayV2::ApiMapping
        +     DependsOn: Live
        >     Properties: {ApiId: a1b2c3, Stage: live}
    ",
});

coded!(BEFORE_SCHEMA {
    rule: BEFORE_EFFECT,
    name: "waits-for-schema",
    evidence: refused("https://github.com/aws/aws-cdk/issues/17997"),
    example: "
          Resources:
            Schema: {Type: AWS::AppSync::GraphQLSchema, Properties: {ApiId: a1b2c3}}
            Orders:
              Type: AWS::AppSync::Resolver
        +     DependsOn: Schema
        >     Properties: {ApiId: a1b2c3}
    ",
});

coded!(BEFORE_BLOCK {
    rule: BEFORE_EFFECT,
    name: "waits-for-ipv6-block",
    evidence: refused("https://github.com/PRX/Infrastructure/commit/831c30d331dcf5ea362bdd9bad5a5beddf4ce25a"),
    example: "
          Resources:
            Network: {Type: AWS::EC2::VPC}
            Block: {Type: AWS::EC2::VPCCidrBlock, Properties: {VpcId: !Ref Network, AmazonProvidedIpv6CidrBlock: true}}
            Inner:
              Type: AWS::EC2::Subnet
        +     DependsOn: Block
        >     Properties: {Ipv6CidrBlock: !Select [0, !GetAtt Network.Ipv6CidrBlocks]}
    ",
});

const VPN_ATTACHMENT: Place = ("EC2::VPCGatewayAttachment", "VpnGatewayId");
const TRANSIT_ROUTE: Place = ("EC2::Route", "TransitGatewayId");
const BASE_PATH: Place = ("ApiGateway::BasePathMapping", "Stage");

#[rustfmt::skip]
pub(super) static NEEDS: [(&[Need], &str); 3] = [
    (&[
        need(&BEFORE_EFFECT, ("EC2::Route", "GatewayId"), ("EC2::VPCGatewayAttachment", "InternetGatewayId")),
        need(&BEFORE_EFFECT, ("EC2::Route", "GatewayId"), VPN_ATTACHMENT),
        need(&BEFORE_EFFECT, ("EC2::VPNGatewayRoutePropagation", "VpnGatewayId"), VPN_ATTACHMENT),
        need(&BEFORE_EFFECT, TRANSIT_ROUTE, ("EC2::TransitGatewayAttachment", "TransitGatewayId")),
        need(&BEFORE_EFFECT, TRANSIT_ROUTE, ("EC2::TransitGatewayVpcAttachment", "TransitGatewayId")),
    ], "attaches this gateway"),
    (&[
        need(&BEFORE_STAGE, BASE_PATH, ("ApiGateway::Stage", "StageName")).sharing("RestApiId"),
        need(&BEFORE_STAGE, BASE_PATH, ("ApiGateway::Deployment", "StageName")).sharing("RestApiId"),
        need(&BEFORE_STAGE, ("ApiGatewayV2::ApiMapping", "Stage"), ("ApiGatewayV2::Stage", "StageName")).sharing("ApiId"),
    ], "makes this stage"),
    (&[
        need(&BEFORE_SCHEMA, ("AppSync::Resolver", "ApiId"), ("AppSync::GraphQLSchema", "ApiId")),
    ], "gives this API its types"),
];

check!(
    Stack,
    [
        "AWS::ApiGateway::BasePathMapping",
        "AWS::ApiGatewayV2::ApiMapping",
        "AWS::AppSync::Resolver",
        "AWS::EC2::Route",
        "AWS::EC2::VPNGatewayRoutePropagation",
    ],
    [BEFORE_EFFECT],
    |cx| NEEDS.iter().for_each(|(needs, purpose)| check_needs(cx, needs, purpose))
);

check!(Stack, ["AWS::EC2::VPCCidrBlock"], [BEFORE_EFFECT], check_ipv6_blocks);

fn check_ipv6_blocks(cx: &StackCx) {
    let blocks = cx.resources_of("AWS::EC2::VPCCidrBlock").filter(|block| block.lacks("CidrBlock"));
    let blocks: Vec<_> = blocks.flat_map(|block| block.at("VpcId").into_iter().map(move |id| (block, id))).collect();
    if blocks.is_empty() {
        return;
    }
    for user in cx.stack.resources() {
        find_readings(&user.declaration.properties.value, &mut |network, span| {
            let is_its = |&&(_, id): &&(&Resource, Value)| cx.target(id).is_some_and(|it| it.index == network);
            let providers: Vec<_> = blocks.iter().filter(is_its).copied().collect();
            let reading = Value { span, ..user.with(Data::OPAQUE) };
            require_first(cx, &BEFORE_BLOCK, (user, reading), &providers, "gives the VPC the block that is read here");
        });
    }
}

/// Visits each use of a VPC's `Ipv6CidrBlocks`. It walks the syntax, since the values that `Fn::Select` and `Fn::Cidr`
/// give no longer show the attribute.
fn find_readings(expr: &Expr, visit: &mut impl FnMut(usize, Span)) {
    match expr.kind {
        ExprKind::Resource(target) if target.attribute == Some("Ipv6CidrBlocks") => visit(target.resource, expr.span),
        _ => expr.for_each_child(&mut |child| find_readings(child, visit)),
    }
}
