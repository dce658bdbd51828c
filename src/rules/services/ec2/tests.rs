use crate::testing::check;

#[test]
fn a_subnet_may_lie_in_an_added_or_unknown_range() {
    check(
        "
        Parameters:
          Pool: {Type: String}
        Resources:
          Main: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
          Extra: {Type: AWS::EC2::VPCCidrBlock, Properties: {VpcId: !Ref Main, CidrBlock: 10.1.0.0/16}}
          Pooled: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
          More:
            Type: AWS::EC2::VPCCidrBlock
            Properties: {VpcId: !Ref Pooled, Ipv4IpamPoolId: !Ref Pool, Ipv4NetmaskLength: 20}
          A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Main, CidrBlock: 10.1.0.0/24}}
          B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Pooled, CidrBlock: 10.1.0.0/24}}
          C: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Main, CidrBlock: 10.2.0.0/24}} #~ error ec2-subnet-outside-vpc: 10.2.0.0/24
          D: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Main, Ipv4IpamPoolId: !Ref Pool}} #~ warning ec2-subnet-addressing: Ipv4NetmaskLength
        ",
    );
}

#[test]
fn a_range_that_covers_several_subnets_is_one_mistake() {
    check(
        "
        Parameters:
          Vpc: {Type: AWS::EC2::VPC::Id}
        Resources:
          Wide: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/16}} #~ error ec2-subnet-overlap: `A` and `B`
          A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24}}
          B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.2.0/24}}
        ",
    );
}

#[test]
fn resources_that_never_exist_together_do_not_clash() {
    check(
        "
        Parameters:
          Table: {Type: String}
          Nat: {Type: String}
          Hub: {Type: String}
        Conditions:
          HasNat: !Not [!Equals [!Ref Nat, '']]
          HasNoNat: !Not [!Condition HasNat]
        Resources:
          ByNat:
            Type: AWS::EC2::Route
            Condition: HasNat
            Properties: {RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: !Ref Nat}
          ByHub:
            Type: AWS::EC2::Route
            Condition: HasNoNat
            Properties: {RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, TransitGatewayId: !Ref Hub}
          ByEither:
            Type: AWS::EC2::Route
            Properties:
              RouteTableId: !Ref Table
              DestinationCidrBlock: 10.0.0.0/8
              NatGatewayId: !If [HasNat, !Ref Nat, !Ref AWS::NoValue]
              TransitGatewayId: !If [HasNat, !Ref AWS::NoValue, !Ref Hub]
        ",
    );
}

#[test]
fn ports_are_judged_by_their_protocol() {
    check(
        "
        Resources:
          Group:
            Type: AWS::EC2::SecurityGroup
            Properties:
              GroupName: !Sub 's${AWS::StackName}'
              GroupDescription: all kinds
              SecurityGroupIngress:
                - {IpProtocol: icmp, FromPort: 252, ToPort: 86, CidrIp: 255.255.255.255/32}
                - {IpProtocol: icmp, FromPort: 8, ToPort: -1, CidrIp: 10.0.0.0/8}
                - {IpProtocol: icmpv6, CidrIpv6: '::/0'}
                - {IpProtocol: -1, FromPort: 0, ToPort: 65535, CidrIp: 10.0.0.0/8}
                - {IpProtocol: TCP, FromPort: 22, CidrIp: 10.0.0.0/8} #~ error ec2-security-group-ports: ToPort
                - {IpProtocol: icmp, FromPort: -1, ToPort: 0, CidrIp: 10.0.0.0/8} #~ error ec2-security-group-ports: ToPort
                - {IpProtocol: https, FromPort: 443, ToPort: 443, CidrIp: 10.0.0.0/8} #~ error ec2-security-group-ports: https
        ",
    );
}

#[test]
fn an_image_may_come_from_a_launch_template() {
    check(
        "
        Parameters:
          Elsewhere: {Type: String}
        Resources:
          Bare: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {InstanceType: t3.micro}}}
          Unknown:
            Type: AWS::EC2::Instance
            Properties:
              LaunchTemplate: {LaunchTemplateId: !Ref Elsewhere, Version: '1'}
              SecurityGroupIds: []
              NetworkInterfaces: [{DeviceIndex: '0'}]
          Lacking:
            Type: AWS::EC2::Instance
            Properties: #~ error ec2-instance-image: in its `LaunchTemplate`
              LaunchTemplate: {LaunchTemplateId: !Ref Bare, Version: '1'}
        ",
    );
}

#[test]
fn a_small_gp3_volume_has_its_baseline() {
    check(
        "
        Parameters:
          Zone: {Type: AWS::EC2::AvailabilityZone::Name}
        Resources:
          Small:
            Type: AWS::EC2::Volume
            Properties: {AvailabilityZone: !Ref Zone, VolumeType: gp3, Size: 1, Iops: 3000, Throughput: 750}
          Fast:
            Type: AWS::EC2::Volume
            Properties: {AvailabilityZone: !Ref Zone, VolumeType: gp3, Size: 1, Throughput: 1000} #~ error ebs-volume-limits: at most 750
        ",
    );
}

#[test]
fn an_instance_needs_a_profile_and_a_subnet_beside_its_group() {
    check(
        "
        Parameters:
          Image: {Type: AWS::EC2::Image::Id}
        Resources:
          Network: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
          Own: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: own, VpcId: !Ref Network}}
          Default: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: default}}
          Role:
            Type: AWS::IAM::Role
            Properties:
              AssumeRolePolicyDocument:
                Version: '2012-10-17'
                Statement: [{Effect: Allow, Action: 'sts:AssumeRole', Principal: {Service: ec2.amazonaws.com}}]
          ByName: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image, SecurityGroups: [!Ref Default]}}
          Astray:
            Type: AWS::EC2::Instance
            Properties: #~ error ec2-vpc-mismatch: `SubnetId`
              ImageId: !Ref Image
              SecurityGroupIds: [!Ref Own]
              IamInstanceProfile: !Ref Role #~ error ec2-wrong-reference: is a role
        ",
    );
}

#[test]
fn a_cfn_lint_id_silences_only_its_own_port_check() {
    check(
        "
        Resources:
          Web:
            Type: AWS::EC2::SecurityGroup
            Metadata:
              cfn-lint: {config: {ignore_checks: [E3687]}}
            Properties:
              GroupDescription: web
              SecurityGroupIngress:
                - {IpProtocol: tcp, CidrIp: 10.0.0.0/8}
                - {IpProtocol: icmp, FromPort: -1, ToPort: 3, CidrIp: 10.0.0.0/8} #~ error ec2-security-group-ports
                - {IpProtocol: https, FromPort: 1, ToPort: 1, CidrIp: 10.0.0.0/8} #~ error ec2-security-group-ports
        ",
    );
}

#[test]
fn only_a_g_after_the_generation_means_graviton() {
    for (kind, marker) in [("g4dn.xlarge", ""), ("m7i-flex.large", ""), ("g5g.xlarge", "#~ error ec2-instance-image")] {
        check(&format!(
            "
            Resources:
              Server:
                Type: AWS::EC2::Instance
                Properties:
                  ImageId: '{{{{resolve:ssm:/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64}}}}'
                  InstanceType: {kind} {marker}
            "
        ));
    }
}

#[test]
fn the_default_image_of_another_architecture_only_warns() {
    check(
        "
        Parameters:
          Image:
            Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
            Default: /aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64
          Kind: {Type: String, AllowedValues: [t3.micro, t4g.micro]}
        Resources:
          Chosen:
            Type: AWS::EC2::Instance
            Properties: {ImageId: !Ref Image, InstanceType: !Ref Kind}
          Fixed:
            Type: AWS::EC2::Instance
            Properties: {ImageId: !Ref Image, InstanceType: t4g.micro} #~ warning ec2-instance-image: x86
        ",
    );
}

#[test]
fn a_live_subnet_may_have_its_ipv6_range_from_another_resource() {
    check(
        "
        Resources:
          Private:
            Type: AWS::EC2::Subnet
            Properties:
              VpcId: !ImportValue vpc
              CidrBlock: 10.0.0.0/24
              AssignIpv6AddressOnCreation: true #~ warning ec2-subnet-addressing
              EnableDns64: true
          Range:
            Type: AWS::EC2::SubnetCidrBlock
            Properties: {SubnetId: !Ref Private, Ipv6CidrBlock: !ImportValue range}
        ",
    );
}

#[test]
fn the_interfaces_of_a_launch_template_may_be_in_several_vpcs() {
    check(
        "
        Resources:
          Front: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
          Back: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.1.0.0/16}}
          A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Front, CidrBlock: 10.0.0.0/24}}
          B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Back, CidrBlock: 10.1.0.0/24}}
          Launch:
            Type: AWS::EC2::LaunchTemplate
            Properties:
              LaunchTemplateData:
                NetworkInterfaces:
                  - {DeviceIndex: 0, SubnetId: !Ref A}
                  - {DeviceIndex: 1, SubnetId: !Ref B} #~ warning ec2-vpc-mismatch: spans two VPCs
        ",
    );
}
