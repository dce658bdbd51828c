//! Where instance and node types stand, and whose list each is judged by.

use super::instance_types::{INSTANCE_TYPE, check_types};
use crate::registry::InstanceService;
use crate::rules::check;

macro_rules! places {
    ($($service:ident: $type_name:literal, $paths:expr;)+) => {
        $(check!(Resource, [$type_name], [INSTANCE_TYPE], |cx, resource| {
            $paths.into_iter().for_each(|path| check_types(cx, resource, path, InstanceService::$service));
        });)+
    };
}

const MONITORING_JOB: [&str; 1] = ["JobResources/ClusterConfig/InstanceType"];

places! {
    AppStream: "AWS::AppStream::Fleet", ["InstanceType"];
    Dax: "AWS::DAX::Cluster", ["NodeType"];
    DocDb: "AWS::DocDB::DBInstance", ["DBInstanceClass"];
    Ec2: "AWS::AutoScaling::AutoScalingGroup", ["MixedInstancesPolicy/LaunchTemplate/Overrides/*/InstanceType"];
    Ec2: "AWS::AutoScaling::LaunchConfiguration", ["InstanceType"];
    Ec2: "AWS::Cloud9::EnvironmentEC2", ["InstanceType"];
    Ec2: "AWS::EC2::CapacityReservation", ["InstanceType"];
    Ec2: "AWS::EC2::CapacityReservationFleet", ["InstanceTypeSpecifications/*/InstanceType"];
    Ec2: "AWS::EC2::EC2Fleet", ["LaunchTemplateConfigs/*/Overrides/*/InstanceType"];
    Ec2: "AWS::EC2::Instance", ["InstanceType"];
    Ec2: "AWS::EC2::LaunchTemplate", ["LaunchTemplateData/InstanceType"];
    Ec2: "AWS::EC2::SpotFleet", [
        "SpotFleetRequestConfigData/LaunchSpecifications/*/InstanceType",
        "SpotFleetRequestConfigData/LaunchTemplateConfigs/*/Overrides/*/InstanceType",
    ];
    Ec2: "AWS::EKS::Nodegroup", ["InstanceTypes/*"];
    Ec2: "AWS::GameLift::GameServerGroup", ["InstanceDefinitions/*/InstanceType"];
    Ec2: "AWS::ImageBuilder::InfrastructureConfiguration", ["InstanceTypes/*"];
    ElastiCache: "AWS::ElastiCache::CacheCluster", ["CacheNodeType"];
    ElastiCache: "AWS::ElastiCache::ReplicationGroup", ["CacheNodeType"];
    Elasticsearch: "AWS::Elasticsearch::Domain", [
        "ElasticsearchClusterConfig/InstanceType",
        "ElasticsearchClusterConfig/DedicatedMasterType",
    ];
    Emr: "AWS::EMR::Cluster", [
        "Instances/CoreInstanceFleet/InstanceTypeConfigs/*/InstanceType",
        "Instances/CoreInstanceGroup/InstanceType",
        "Instances/MasterInstanceFleet/InstanceTypeConfigs/*/InstanceType",
        "Instances/MasterInstanceGroup/InstanceType",
        "Instances/TaskInstanceFleets/*/InstanceTypeConfigs/*/InstanceType",
        "Instances/TaskInstanceGroups/*/InstanceType",
    ];
    Emr: "AWS::EMR::InstanceFleetConfig", ["InstanceTypeConfigs/*/InstanceType"];
    Emr: "AWS::EMR::InstanceGroupConfig", ["InstanceType"];
    GameLift: "AWS::GameLift::Fleet", ["EC2InstanceType"];
    ManagedBlockchain: "AWS::ManagedBlockchain::Node", ["NodeConfiguration/InstanceType"];
    Mq: "AWS::AmazonMQ::Broker", ["HostInstanceType"];
    Neptune: "AWS::Neptune::DBInstance", ["DBInstanceClass"];
    OpenSearch: "AWS::OpenSearchService::Domain", ["ClusterConfig/InstanceType", "ClusterConfig/DedicatedMasterType"];
    RdsCluster: "AWS::RDS::DBCluster", ["DBClusterInstanceClass"];
    RdsInstance: "AWS::RDS::DBInstance", ["DBInstanceClass"];
    Redshift: "AWS::Redshift::Cluster", ["NodeType"];
    SageMakerCluster: "AWS::SageMaker::Cluster", [
        "InstanceGroups/*/InstanceType",
        "RestrictedInstanceGroups/*/InstanceType",
    ];
    SageMakerHosting: "AWS::SageMaker::EndpointConfig", ["ProductionVariants/*/InstanceType"];
    SageMakerHosting: "AWS::SageMaker::InferenceExperiment", [
        "ModelVariants/*/InfrastructureConfig/RealTimeInferenceConfig/InstanceType",
    ];
    SageMakerProcessing: "AWS::SageMaker::DataQualityJobDefinition", MONITORING_JOB;
    SageMakerProcessing: "AWS::SageMaker::ModelBiasJobDefinition", MONITORING_JOB;
    SageMakerProcessing: "AWS::SageMaker::ModelExplainabilityJobDefinition", MONITORING_JOB;
    SageMakerProcessing: "AWS::SageMaker::ModelQualityJobDefinition", MONITORING_JOB;
    SageMakerProcessing: "AWS::SageMaker::MonitoringSchedule", [
        "MonitoringScheduleConfig/MonitoringJobDefinition/MonitoringResources/ClusterConfig/InstanceType",
    ];
    SageMakerTransform: "AWS::SageMaker::ModelPackage", [
        "ValidationSpecification/ValidationProfiles/*/TransformJobDefinition/TransformResources/InstanceType",
    ];
}
