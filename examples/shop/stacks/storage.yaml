AWSTemplateFormatVersion: "2010-09-09"
Description: Orders that have been taken, and the worker's logs.

Parameters:
  Stage:
    Type: String
  LogDays:
    Type: Number

Conditions:
  IsProd: !Equals [!Ref Stage, prod]

Resources:
  Orders:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      DeletionProtectionEnabled: !If [IsProd, true, false]
      AttributeDefinitions:
        - {AttributeName: id, AttributeType: S}
      KeySchema:
        - {AttributeName: id, KeyType: HASH}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /shop/${Stage}/worker
      RetentionInDays: !Ref LogDays

Outputs:
  TableName:
    Value: !Ref Orders
