AWSTemplateFormatVersion: "2010-09-09"
Description: A shop's orders, with a queue that feeds them to a worker and a table that keeps them.

Parameters:
  Stage:
    Type: String
    AllowedValues: [dev, prod]
  VisibilitySeconds:
    Description: How long a worker may take over one order.
    Type: Number
  LogDays:
    Type: Number
    Default: 7

Resources:
  Queues:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: !Sub https://shop-templates-${AWS::AccountId}.s3.${AWS::URLSuffix}/stacks/queues.yaml
      Parameters:
        VisibilitySeconds: !Ref VisibilitySeconds

  Storage:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: !Sub https://shop-templates-${AWS::AccountId}.s3.${AWS::URLSuffix}/stacks/storage.yaml
      Parameters:
        Stage: !Ref Stage
        LogDays: !Ref LogDays

Outputs:
  QueueUrl:
    Value: !GetAtt Queues.Outputs.QueueUrl
  TableName:
    Value: !GetAtt Storage.Outputs.TableName
