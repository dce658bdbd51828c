use crate::testing::check;

#[test]
fn a_timeout_may_equal_the_interval_only_below_http() {
    check(
        "
        Parameters:
          Vpc: {Type: AWS::EC2::VPC::Id}
        Resources:
          Tcp:
            Type: AWS::ElasticLoadBalancingV2::TargetGroup
            Properties: {VpcId: !Ref Vpc, Port: 80, Protocol: TCP, HealthCheckIntervalSeconds: 10, HealthCheckTimeoutSeconds: 10}
          Http:
            Type: AWS::ElasticLoadBalancingV2::TargetGroup
            Properties: {VpcId: !Ref Vpc, Port: 80, Protocol: HTTP, HealthCheckIntervalSeconds: 5} #~ error elb-health-check: 5 by default
        ",
    );
}

#[test]
fn one_subnet_is_enough_for_a_network_load_balancer() {
    check(
        "
        Parameters:
          Subnet: {Type: AWS::EC2::Subnet::Id}
          Pool: {Type: String}
        Resources:
          Balancer:
            Type: AWS::ElasticLoadBalancingV2::LoadBalancer
            Properties: {Type: network, Name: !Sub '${AWS::StackName}-nlb', Subnets: [!Ref Subnet]}
          Web:
            Type: AWS::ElasticLoadBalancingV2::Listener
            Properties:
              LoadBalancerArn: !Ref Balancer
              Port: 80
              Protocol: HTTP #~ error elb-listener-protocol: `network` in its `LoadBalancer`
              DefaultActions: [{Type: forward, TargetGroupArn: !Ref Pool}]
        ",
    );
}

#[test]
fn optional_condition_values_are_not_counted() {
    check(
        "
        Parameters:
          Listener: {Type: String}
          Host: {Type: String}
        Conditions:
          HasHost: !Not [!Equals [!Ref Host, '']]
        Resources:
          Rule:
            Type: AWS::ElasticLoadBalancingV2::ListenerRule
            Properties:
              ListenerArn: !Ref Listener
              Priority: 1
              Actions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: '404'}}]
              Conditions:
                - !If
                  - HasHost
                  - {Field: path-pattern, PathPatternConfig: {Values: [/a, /b, /c]}}
                  - {Field: path-pattern, PathPatternConfig: {Values: [/d, /e, /f]}}
        ",
    );
}
