use crate::testing::check;

#[test]
fn comments_continued_lines_and_unknown_parts_are_no_keys() {
    check(
        r"
        Parameters:
          More: {Type: String}
        Resources:
          Settings:
            Type: AWS::MSK::Configuration
            Properties:
              Name: events
              ServerProperties: !Sub |
                # broker.id=1
                num.partitions = 3
                log.cleanup.policy=compact,\
                  delete
                custom.advertised.listeners=CLIENT://${More}
                ${More}
        ",
    );
}

#[test]
fn a_policy_may_name_its_clusters_topics() {
    check(
        "
        Resources:
          Share:
            Type: AWS::MSK::ClusterPolicy
            Properties:
              ClusterArn: !Sub arn:${AWS::Partition}:kafka:${AWS::Region}:${AWS::AccountId}:cluster/events/1
              Policy:
                Version: '2012-10-17'
                Statement:
                  Effect: Allow
                  Principal: {Service: firehose.amazonaws.com}
                  Action: kafka-cluster:DescribeTopic
                  Resource:
                    - !Sub arn:${AWS::Partition}:kafka:${AWS::Region}:${AWS::AccountId}:cluster/events/*
                    - !Sub arn:${AWS::Partition}:kafka:${AWS::Region}:${AWS::AccountId}:topic/events/1/orders
                    - !Sub arn:${AWS::Partition}:kafka:${AWS::Region}:${AWS::AccountId}:cluster/orders/2 #~ error msk-cluster-link
        ",
    );
}

#[test]
fn an_arn_that_another_resource_passes_on_may_be_the_same() {
    check(
        "
        Resources:
          Cluster:
            Type: AWS::MSK::ServerlessCluster
            Properties:
              ClusterName: events
              ClientAuthentication: {Sasl: {Iam: {Enabled: true}}}
              VpcConfigs: [{SubnetIds: [!ImportValue left, !ImportValue right]}]
          Secrets: {Type: AWS::MSK::BatchScramSecret, Properties: {ClusterArn: !Ref Cluster}}
          ClusterAccess:
            Type: AWS::MSK::ClusterPolicy
            Properties:
              ClusterArn: !Ref Secrets
              Policy:
                Statement:
                  - {Effect: Allow, Principal: {AWS: '111122223333'}, Action: 'kafka:DescribeCluster', Resource: !Ref Cluster}
          Stream: {Type: AWS::Kinesis::Stream, Properties: {ShardCount: 1}}
          Reader: {Type: AWS::Kinesis::StreamConsumer, Properties: {ConsumerName: reader, StreamARN: !GetAtt Stream.Arn}}
          StreamAccess:
            Type: AWS::Kinesis::ResourcePolicy
            Properties:
              ResourceArn: !GetAtt Stream.Arn
              ResourcePolicy:
                Statement:
                  - Effect: Allow
                    Principal: {AWS: '111122223333'}
                    Action: kinesis:GetRecords
                    Resource:
                      - !GetAtt Reader.StreamARN
                      - !GetAtt Reader.ConsumerARN #~ error kinesis-resource-policy: must equal
        ",
    );
}
