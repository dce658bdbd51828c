use crate::testing::check;

#[test]
fn comments_annotations_and_unknown_parts_of_cedar_are_let_be() {
    check(
        r#"
        Parameters:
          Clause: {Type: String}
        Resources:
          Noted:
            Type: AWS::BedrockAgentCore::Policy
            Properties:
              Name: noted
              PolicyEngineId: !ImportValue engine
              Definition:
                Cedar:
                  Statement: |
                    // Small refunds (under 100) only.
                    @id("refunds") permit (principal, action, resource is AgentCore::Gateway)
                    when { context.input.amount < 100 };
          Remarked:
            Type: AWS::BedrockAgentCore::Policy
            Properties:
              Name: remarked
              PolicyEngineId: !ImportValue engine
              Definition:
                Cedar:
                  Statement: |
                    @id("closed") // Until the audit is over.
                    forbid (principal, action, resource is AgentCore::Gateway);
          Built:
            Type: AWS::BedrockAgentCore::Policy
            Properties:
              Name: built
              PolicyEngineId: !ImportValue engine
              Definition:
                Cedar: {Statement: !Sub "permit(principal, action, resource is AgentCore::Gateway) ${Clause};"}
          Given:
            Type: AWS::BedrockAgentCore::Policy
            Properties: {Name: own, PolicyEngineId: !ImportValue engine, Definition: {Cedar: {Statement: !Ref Clause}}}
        "#,
    );
}

#[test]
fn only_a_datasets_name_ignores_case() {
    check(
        "
        Resources:
          One: {Type: AWS::BedrockAgentCore::Dataset, Properties: {DatasetName: questions}}
          Two: {Type: AWS::BedrockAgentCore::Dataset, Properties: {DatasetName: Questions}} #~ error agentcore-name
          Live: {Type: AWS::BedrockAgentCore::HarnessEndpoint, Properties: {HarnessId: a-a1b2c3d4e5, EndpointName: eu}}
          Loud: {Type: AWS::BedrockAgentCore::HarnessEndpoint, Properties: {HarnessId: a-a1b2c3d4e5, EndpointName: EU}}
        ",
    );
}
