//! OpenSearch domains, under both of their resource types.

/// The address of cdk-preflight's record of a refusal. Its OpenSearch rules are newer than its last release.
macro_rules! record {
    ($name:literal) => {
        concat!(
            "https://github.com/badmintoncryer/cdk-preflight/blob/main/rules/opensearch/pf-opensearch-",
            $name,
            "/meta.yaml"
        )
    };
}

mod access;

use super::databases::subnets::check_distinct_zones;
use super::databases::{ELASTICSEARCH_DOMAIN, OPENSEARCH_DOMAIN, counted};
use crate::catalogue::{coded, rule};
use crate::eval::{Choice, Resource, Value};
use crate::rules::{Cx, check, constraints};
use crate::words::count;

const CREATE_DOMAIN: &str = "https://docs.aws.amazon.com/opensearch-service/latest/APIReference/API_CreateDomain.html";
const ZONES_GUIDE: &str = "https://github.com/awsdocs/amazon-opensearch-service-developer-guide/blob/c012b41595aae1f8ae20943225b2c2505ece81f1/doc_source/managedomains-multiaz.md";
const VPC_GUIDE: &str = "https://github.com/awsdocs/amazon-opensearch-service-developer-guide/blob/1dc78183878263d6e29fc899f89c15968dda0353/doc_source/vpc.md";
/// The two types name the cluster's settings differently, and no other map has the same keys.
const CLUSTER: &str = "*";

fn cluster<'a>(domain: &Resource<'a>) -> Choice<'a> {
    domain.get(if domain.type_name == OPENSEARCH_DOMAIN { "ClusterConfig" } else { "ElasticsearchClusterConfig" })
}

const NAME_TEXT: &str = "Value '{}' at 'domainName' failed to satisfy constraint: Member must satisfy regular \
    expression pattern: [a-z][a-z0-9\\-]+";

rule!(NAME {
    id: "opensearch-name-or-version",
    summary: "A domain's name or engine version is not spelt as OpenSearch Service wants.",
    explanation: "A name has 3 to 28 lower-case letters, digits and hyphens, and starts with a letter. A version names its engine, as in `OpenSearch_2.19`.",
    cure: "Change the name, or leave it out to have one made up.",
    sources: &[CREATE_DOMAIN],
    example: "
          Resources:
            Search:
              Type: AWS::OpenSearchService::Domain
              Properties:
        -       DomainName: ShopSearch
        +       DomainName: shop-search
    ",
});

constraints!(
    [OPENSEARCH_DOMAIN],
    NAME,
    [
        length("DomainName", 3, 28).named("name-length", botocore("opensearch CreateDomainRequest.DomainName")),
        matches(
            "DomainName",
            "[a-z][a-z0-9-]+",
            "start with a letter and hold only lower-case letters, digits and `-`"
        )
        .aws_quotes_value()
        .named("name-form", refused("https://github.com/aws/aws-cdk/issues/17016").says(&[NAME_TEXT])),
        matches("EngineVersion", r"(OpenSearch|Elasticsearch)_\d+\.\d+", "name an engine and a version")
            .help("Write it as `OpenSearch_2.19` or `Elasticsearch_7.10`.")
            .named("version-form", botocore("opensearch CreateDomainRequest.EngineVersion")),
    ]
);

rule!(ZONES {
    id: "opensearch-zones",
    constraint: (
        "one-zone-has-one-subnet",
        refused("https://github.com/aws/aws-cdk/issues/17697").says(&["You must specify exactly one subnet."])
    ),
    summary: "A domain's subnets or data nodes do not match its number of zones.",
    explanation: "A domain has one zone unless `ZoneAwarenessEnabled` gives it two or three. It takes exactly one subnet in each. Two zones need an even number of data nodes, and three need three or more.",
    cure: "List one subnet for each zone, and set `ZoneAwarenessEnabled` and `AvailabilityZoneCount` to match.",
    sources: &[CREATE_DOMAIN, "https://github.com/aws/aws-cdk/issues/18449"],
    example: "
          Resources:
            Search:
              Type: AWS::OpenSearchService::Domain
              Properties:
                VPCOptions:
        -         SubnetIds: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
        +         SubnetIds: [subnet-0123456789abcdef0]
    ",
});

constraints!(
    [OPENSEARCH_DOMAIN, ELASTICSEARCH_DOMAIN],
    ZONES,
    [
        one_of("ZoneAwarenessConfig/AvailabilityZoneCount", &["2", "3"])
            .within(CLUSTER)
            .when(Is("ZoneAwarenessEnabled", TRUE))
            .help("For one zone, turn `ZoneAwarenessEnabled` off.")
            .named(
                "zone-count-values",
                reference("AWS::OpenSearchService::Domain ZoneAwarenessConfig.AvailabilityZoneCount")
            ),
        one_of("ZoneAwarenessEnabled", TRUE)
            .within(CLUSTER)
            .when(Is("MultiAZWithStandbyEnabled", TRUE))
            .help("Standby needs three zones. Turn it off for a smaller domain.")
            .named("standby-needs-zone-awareness", documented(ZONES_GUIDE)),
        one_of("ZoneAwarenessConfig/AvailabilityZoneCount", &["3"])
            .within(CLUSTER)
            .when(Is("MultiAZWithStandbyEnabled", TRUE))
            .help("Standby needs three zones. Turn it off for a smaller domain.")
            .named("standby-needs-three-zones", refused(record!("standby-requires-3-az"))),
    ]
);

coded!(SHARED_ZONE {
    rule: ZONES,
    name: "subnets-in-distinct-zones",
    evidence: documented(VPC_GUIDE),
    help: "Give each subnet a zone of its own.",
    example: "
          Resources:
            One: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: us-east-1a}}
        -   Two: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: us-east-1a}}
        +   Two: {Type: AWS::EC2::Subnet, Properties: {AvailabilityZone: us-east-1b}}
            Search:
              Type: AWS::OpenSearchService::Domain
              Properties:
                ClusterConfig: {ZoneAwarenessEnabled: true, InstanceCount: 2}
        >       VPCOptions: {SubnetIds: [!Ref One, !Ref Two]}
    ",
});

check!(Resource, [OPENSEARCH_DOMAIN, ELASTICSEARCH_DOMAIN], [ZONES], |cx, domain| {
    let cluster = cluster(domain);
    for (awareness, is_aware) in cluster.booleans_or("ZoneAwarenessEnabled", false) {
        if !is_aware {
            check_subnets(cx, domain, 1.0, [awareness; 2]);
            continue;
        }
        let counts = cluster.numbers_or("ZoneAwarenessConfig/AvailabilityZoneCount", 2.0);
        for (setting, zones) in counts.filter(|(_, zones)| [2.0, 3.0].contains(zones)) {
            check_subnets(cx, domain, zones, [awareness, setting]);
            check_data_nodes(cx, cluster, zones, [awareness, setting]);
        }
    }
    check_distinct_zones(cx, &SHARED_ZONE, domain, "VPCOptions/SubnetIds");
});

coded!(SUBNET_COUNT {
    rule: ZONES,
    name: "one-subnet-per-zone",
    evidence: reference("AWS::OpenSearchService::Domain VPCOptions.SubnetIds"),
    example: "
          Type: AWS::OpenSearchService::Domain
          Properties:
            ClusterConfig: {ZoneAwarenessEnabled: true, InstanceCount: 2}
        -   VPCOptions: {SubnetIds: [!ImportValue one]}
        +   VPCOptions: {SubnetIds: [!ImportValue one, !ImportValue two]}
    ",
});

fn check_subnets(cx: &Cx, domain: &Resource, zones: f64, [awareness, setting]: [Value; 2]) {
    let broken = if zones == 1.0 { &ZONES } else { &SUBNET_COUNT };
    let lists = counted(domain, "VPCOptions/SubnetIds");
    for (list, length) in lists.filter(|&(_, length)| length > 0 && length as f64 != zones) {
        let (subnets, wanted) = (count(length, "subnet"), count(zones as usize, "zone"));
        let message = format!("`SubnetIds` lists {subnets}, but the domain has {wanted}");
        cx.report(broken, list, message).given(awareness).given(setting);
    }
}

coded!(ODD_NODES {
    rule: ZONES,
    name: "two-zones-need-even-nodes",
    evidence: refused("https://github.com/aws-amplify/amplify-category-api/issues/1146"),
    help: "Give each zone the same number of data nodes.",
    example: "
          Type: AWS::OpenSearchService::Domain
        - Properties: {ClusterConfig: {ZoneAwarenessEnabled: true, InstanceCount: 3}}
        + Properties: {ClusterConfig: {ZoneAwarenessEnabled: true, InstanceCount: 4}}
    ",
});

coded!(FEW_NODES {
    rule: ZONES,
    name: "three-zones-need-three-nodes",
    evidence: refused(record!("az-count-min"))
        .says(&["You must choose a minimum of three data nodes for a three Availability Zone deployment"]),
    help: "Give each zone the same number of data nodes.",
    example: "
          Type: AWS::OpenSearchService::Domain
          Properties:
            ClusterConfig:
              ZoneAwarenessEnabled: true
              ZoneAwarenessConfig: {AvailabilityZoneCount: 3}
        -     InstanceCount: 2
        +     InstanceCount: 3
    ",
});

fn check_data_nodes(cx: &Cx, cluster: Choice, zones: f64, [awareness, setting]: [Value; 2]) {
    for (nodes, number) in cluster.numbers_or("InstanceCount", 1.0) {
        let (broken, wanted) = if zones == 2.0 && number % 2.0 != 0.0 {
            (&ODD_NODES, "two zones need an even number")
        } else if zones == 3.0 && number < 3.0 {
            (&FEW_NODES, "three zones need 3 or more")
        } else {
            continue;
        };
        cx.report(broken, nodes, format!("`InstanceCount` is {number}, but {wanted}")).given(awareness).given(setting);
    }
}

rule!(NODES {
    id: "opensearch-nodes",
    summary: "A domain's master, warm or cold nodes lack something that they need.",
    explanation: "Dedicated masters come in groups of 2 to 5, and more than 10 data nodes need them. Warm nodes need dedicated masters and come in twos and up, and cold storage needs warm nodes. Standby does not run on T instances.",
    cure: "Set `DedicatedMasterEnabled: true`, with 3 masters.",
    sources: &[CREATE_DOMAIN, "https://docs.aws.amazon.com/opensearch-service/latest/developerguide/ultrawarm.html"],
    example: "
          Resources:
            Search:
              Type: AWS::OpenSearchService::Domain
              Properties:
                ClusterConfig:
                  DedicatedMasterEnabled: true
        -         DedicatedMasterCount: 7
        +         DedicatedMasterCount: 3
    ",
});

constraints!(
    [OPENSEARCH_DOMAIN, ELASTICSEARCH_DOMAIN],
    NODES,
    [
        range("DedicatedMasterCount", 2.0, 5.0).within(CLUSTER).when(Is("DedicatedMasterEnabled", TRUE)).named(
            "master-count-range",
            refused(record!("master-count-max")).says(&["Dedicated master instances count should be between 2 and 5."])
        ),
        range("InstanceCount", 1.0, 10.0)
            .within(CLUSTER)
            .when(IsOrUnset("DedicatedMasterEnabled", FALSE))
            .named("many-nodes-need-masters", refused(record!("data-nodes-without-master-max"))),
        one_of("WarmEnabled", FALSE)
            .within(CLUSTER)
            .when(IsOrUnset("DedicatedMasterEnabled", FALSE))
            .named("warm-needs-masters", refused(record!("warm-requires-master"))),
        requires(&["WarmCount", "WarmType"])
            .within(CLUSTER)
            .when(Is("WarmEnabled", TRUE))
            .help("Size the warm nodes.")
            .warns()
            .named("warm-needs-count-and-type", UNPROVEN),
        range("WarmCount", 2.0, f64::MAX)
            .within(CLUSTER)
            .when(Is("WarmEnabled", TRUE))
            .help("Use 2 or more.")
            .named("two-warm-nodes-or-more", refused(record!("warm-count-min"))),
        one_of("ColdStorageOptions/Enabled", FALSE)
            .within(CLUSTER)
            .when(IsOrUnset("WarmEnabled", FALSE))
            .help("Turn `WarmEnabled` on.")
            .named("cold-needs-warm", reference("AWS::OpenSearchService::Domain ColdStorageOptions.Enabled")),
        matches("InstanceType", "[^t].*", "be no T instance")
            .within(CLUSTER)
            .when(Is("MultiAZWithStandbyEnabled", TRUE))
            .help("Turn `MultiAZWithStandbyEnabled` off, or choose another type.")
            .named("standby-instance-type", documented(ZONES_GUIDE)),
    ]
);

rule!(STORAGE {
    id: "opensearch-storage",
    constraint: (
        "diskless-needs-ebs",
        refused(record!("ebs-required-for-ebs-only-type")).says(&["EBS storage must be selected for {}"])
    ),
    summary: "A domain's EBS settings do not fit its instance type or its volume type.",
    explanation: "Most instance types have no disks and need EBS, and those with disks refuse it. Volumes start at 10 GiB. `Throughput` is for `gp3` alone, and `Iops` for `gp3` and `io1`.",
    cure: "Set `EBSOptions` to `EBSEnabled: true` and a `VolumeSize` of 10 or more.",
    sources: &["https://docs.aws.amazon.com/opensearch-service/latest/developerguide/supported-instance-types.html"],
    example: "
          Resources:
            Search:
              Type: AWS::OpenSearchService::Domain
              Properties:
                ClusterConfig:
        >         InstanceType: t3.small.search
        +       EBSOptions: {EBSEnabled: true, VolumeSize: 10}
    ",
});

constraints!(
    [OPENSEARCH_DOMAIN, ELASTICSEARCH_DOMAIN],
    STORAGE,
    [
        range("VolumeSize", 10.0, f64::MAX)
            .within("EBSOptions")
            .when(Is("EBSEnabled", TRUE))
            .named("least-volume-size", refused(record!("ebs-volume-size-min"))),
        one_of("EBSOptions/VolumeType", &["gp2", "gp3", "io1", "standard"])
            .help("Use `gp3`.")
            .named("volume-type-values", botocore("opensearch VolumeType")),
        one_of("Iops", &["0"])
            .within("EBSOptions")
            .when(Is("VolumeType", &["gp2", "standard"]))
            .help("Use `gp3`.")
            .named("iops-need-gp3-or-io1", refused(record!("ebs-iops-only-gp3-io1"))),
        one_of("Throughput", &["0"])
            .within("EBSOptions")
            .when(IsNot("VolumeType", &["gp3"]))
            .help("Use `gp3`.")
            .named("throughput-needs-gp3", refused(record!("ebs-throughput-only-gp3"))),
    ]
);

/// Whether a family has disks of its own. `None` for those that work either way, and for unknown ones.
fn has_disks(family: &str) -> Option<bool> {
    match family {
        "i2" | "m3" | "r3" => None,
        _ if family.starts_with('i') || family.ends_with("gd") => Some(true),
        _ if family.starts_with(['c', 'm', 'r', 't']) => Some(false),
        _ => None,
    }
}

coded!(OWN_DISKS {
    rule: STORAGE,
    name: "own-disks-exclude-ebs",
    evidence: refused(record!("ebs-forbidden-on-instance-store-type")),
    help: "Set it to false.",
    example: "
          Type: AWS::OpenSearchService::Domain
        - Properties: {ClusterConfig: {InstanceType: i3.large.search}, EBSOptions: {EBSEnabled: true}}
        + Properties: {ClusterConfig: {InstanceType: i3.large.search}, EBSOptions: {EBSEnabled: false}}
    ",
});

check!(Resource, [OPENSEARCH_DOMAIN, ELASTICSEARCH_DOMAIN], [STORAGE], |cx, domain| {
    for (instance, name) in cluster(domain).texts("InstanceType") {
        let Some(has_disks) = name.split_once('.').and_then(|(family, _)| has_disks(family)) else { continue };
        for (ebs, _) in domain.booleans_or("EBSOptions/EBSEnabled", false).filter(|&(_, is_on)| is_on == has_disks) {
            if has_disks {
                let message = format!("`EBSEnabled` is true, but {} has disks of its own", instance.shown());
                cx.report(&OWN_DISKS, ebs, message).given(instance);
            } else {
                let message =
                    format!("{} has no disks, but `EBSOptions.EBSEnabled` is {}", instance.shown(), ebs.shown());
                let blamed = if ebs.is_absent() { instance } else { ebs };
                cx.report(&STORAGE, blamed, message).given(instance).given(ebs).aws(&[name]);
            }
        }
    }
});
