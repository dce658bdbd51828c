use crate::testing::check;

#[test]
fn crossed_sizes_are_one_mistake_and_a_default_only_warns() {
    check(
        "
        Parameters:
          Fleet: {Type: String}
          Size: {Type: Number, Default: 9} #~ warning autoscaling-sizes: at most `MaxSize`
        Resources:
          Crossed:
            Type: AWS::AutoScaling::ScheduledAction
            Properties: {AutoScalingGroupName: !Ref Fleet, Recurrence: 0 9 * * MON-FRI, MinSize: 4, DesiredCapacity: 4, MaxSize: 2} #~ error autoscaling-sizes: `MinSize` is 4
          ByDefault:
            Type: AWS::AutoScaling::ScheduledAction
            Properties: {AutoScalingGroupName: !Ref Fleet, Recurrence: '*/5 * * * *', DesiredCapacity: !Ref Size, MaxSize: 2}
        ",
    );
}

#[test]
fn steps_may_come_in_any_order_but_must_end_open() {
    check(
        "
        Parameters:
          Target: {Type: String}
        Resources:
          Shrink:
            Type: AWS::ApplicationAutoScaling::ScalingPolicy
            Properties:
              PolicyName: shrink
              PolicyType: StepScaling
              ScalingTargetId: !Ref Target
              StepScalingPolicyConfiguration:
                AdjustmentType: ChangeInCapacity
                StepAdjustments:
                  - {MetricIntervalLowerBound: -10, MetricIntervalUpperBound: 0, ScalingAdjustment: -1}
                  - {MetricIntervalUpperBound: -10, ScalingAdjustment: -2}
          Grow:
            Type: AWS::ApplicationAutoScaling::ScalingPolicy
            Properties:
              PolicyName: grow
              PolicyType: StepScaling
              ScalingTargetId: !Ref Target
              StepScalingPolicyConfiguration:
                AdjustmentType: ChangeInCapacity
                StepAdjustments:
                  - {MetricIntervalLowerBound: 0, MetricIntervalUpperBound: 10, ScalingAdjustment: 1} #~ error autoscaling-steps: beyond
        ",
    );
}

#[test]
fn a_service_is_scaled_by_its_name() {
    check(
        "
        Parameters:
          Task: {Type: String}
        Resources:
          Web: {Type: AWS::ECS::Service, Properties: {TaskDefinition: !Ref Task}}
          ByName:
            Type: AWS::ApplicationAutoScaling::ScalableTarget
            Properties:
              {ServiceNamespace: ecs, ScalableDimension: 'ecs:service:DesiredCount', MinCapacity: 1, MaxCapacity: 2,
               ResourceId: !Sub 'service/default/${Web.Name}'}
          ByArn:
            Type: AWS::ApplicationAutoScaling::ScalableTarget
            Properties:
              {ServiceNamespace: ecs, ScalableDimension: 'ecs:service:DesiredCount', MinCapacity: 1, MaxCapacity: 2,
               ResourceId: !Sub 'service/default/${Web}'} #~ error autoscaling-scalable-target: `Name` attribute
        ",
    );
}
