use crate::testing::check;

#[test]
fn an_optional_index_needs_its_attribute_under_the_same_condition() {
    check(
        "
        Parameters:
          Indexed: {Type: String}
          Key: {Type: String}
        Conditions:
          HasIndex: !Equals [!Ref Indexed, 'true']
        Resources:
          Paired:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              ProvisionedThroughput: {ReadCapacityUnits: 0, WriteCapacityUnits: 0}
              KeySchema: [{AttributeName: id, KeyType: HASH}]
              AttributeDefinitions:
                - {AttributeName: id, AttributeType: S}
                - !If [HasIndex, {AttributeName: day, AttributeType: S}, !Ref AWS::NoValue]
              GlobalSecondaryIndexes: !If
                - HasIndex
                - [{IndexName: by-day, KeySchema: [{AttributeName: day, KeyType: HASH}], Projection: {ProjectionType: ALL}}]
                - !Ref AWS::NoValue
          Unpaired:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              KeySchema: [{AttributeName: id, KeyType: HASH}]
              AttributeDefinitions:
                - {AttributeName: id, AttributeType: S}
                - {AttributeName: day, AttributeType: S} #~ warning dynamodb-key-attributes: no `KeySchema` uses
              GlobalSecondaryIndexes: !If
                - HasIndex
                - [{IndexName: by-day, KeySchema: [{AttributeName: day, KeyType: HASH}], Projection: {ProjectionType: ALL}}]
                - !Ref AWS::NoValue
          Unknown:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              KeySchema: [{AttributeName: !Ref Key, KeyType: HASH}]
              AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
        ",
    );
}

#[test]
fn a_misspelt_key_is_one_mistake() {
    check(
        "
        Resources:
          Ledger:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              KeySchema: [{AttributeName: orderID, KeyType: HASH}] #~ error dynamodb-key-attributes: `orderId`
              AttributeDefinitions: [{AttributeName: orderId, AttributeType: S}]
        ",
    );
}

#[test]
fn a_global_table_needs_a_replica_in_the_stacks_region() {
    check(
        "
        Resources:
          Ledger:
            Type: AWS::DynamoDB::GlobalTable
            Properties:
              BillingMode: PAY_PER_REQUEST
              KeySchema: [{AttributeName: id, KeyType: HASH}]
              AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
              Replicas: [{Region: us-east-1}] #~ error dynamodb-replicas: eu-west-1
        === request.yaml
        regions: [eu-west-1]
        ",
    );
}

#[test]
fn a_cfn_lint_id_silences_only_its_own_billing_check() {
    check(
        "
        Metadata:
          cfn-lint: {config: {ignore_checks: [E3638]}}
        Resources:
          OnDemand:
            Type: AWS::DynamoDB::Table
            Properties:
              AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
              KeySchema: [{AttributeName: id, KeyType: HASH}]
              BillingMode: PAY_PER_REQUEST
              ProvisionedThroughput: {ReadCapacityUnits: 1, WriteCapacityUnits: 1}
          Provisioned:
            Type: AWS::DynamoDB::Table
            Properties: #~ error dynamodb-billing-mode: needs `ProvisionedThroughput`
              AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
              KeySchema: [{AttributeName: id, KeyType: HASH}]
        ",
    );
}

#[test]
fn an_index_counts_once_however_its_projection_type_is_chosen() {
    let names = (0..20).map(|number| format!("a{number}")).collect::<Vec<_>>().join(", ");
    let index = |number| {
        format!(
            "{{IndexName: by-{number}, KeySchema: [{{AttributeName: id, KeyType: HASH}}], \
             Projection: {{ProjectionType: !If [IsLive, INCLUDE, INCLUDE], NonKeyAttributes: [{names}]}}}}"
        )
    };
    let indexes = (0..3).map(index).collect::<Vec<_>>().join(", ");
    check(&format!(
        "
        Parameters:
          Stage: {{Type: String}}
        Conditions:
          IsLive: !Equals [!Ref Stage, live]
        Resources:
          Orders:
            Type: AWS::DynamoDB::Table
            Properties:
              BillingMode: PAY_PER_REQUEST
              KeySchema: [{{AttributeName: id, KeyType: HASH}}]
              AttributeDefinitions: [{{AttributeName: id, AttributeType: S}}]
              GlobalSecondaryIndexes: [{indexes}]
        "
    ));
}
