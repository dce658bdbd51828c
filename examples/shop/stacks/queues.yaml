AWSTemplateFormatVersion: "2010-09-09"
Description: Orders that wait for a worker.

Parameters:
  VisibilitySeconds:
    Type: Number

Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: !Ref VisibilitySeconds
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt FailedOrders.Arn
        maxReceiveCount: 5

  FailedOrders:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600

Outputs:
  QueueUrl:
    Value: !Ref Orders
