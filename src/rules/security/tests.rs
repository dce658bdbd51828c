use crate::testing::{check, report};

const OPEN_SHELL: &str = "
        Resources:
          Shell:
            Type: AWS::EC2::SecurityGroupIngress
            Properties: {GroupId: sg-0123456789abcdef0, IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 0.0.0.0/0}";

fn secured(template: &str) -> String {
    format!("{}\n        === request.yaml\n        pack: security", template.trim_end())
}

#[test]
fn the_baseline_runs_none_of_them_and_a_pack_chooses_the_ports() {
    let is_found = |fixture: &str| report(fixture).findings.iter().any(|finding| finding.rule == "admin-port-open");
    let with_ports = |ports| {
        let pack = format!("rules: {{admin-port-open: {{options: {{ports: {ports}}}}}}}");
        format!("{OPEN_SHELL}\n        === pack.yaml\n        {pack}")
    };
    assert!(!is_found(OPEN_SHELL));
    assert!(is_found(&secured(OPEN_SHELL)));
    assert!(is_found(&with_ports("[22]")));
    assert!(!is_found(&with_ports("[8080]")));
}

#[test]
fn a_range_opens_the_ports_within_it_and_a_default_only_warns() {
    check(&secured(
        "
        Parameters:
          From: {Type: String, Default: 0.0.0.0/0} #~ warning admin-port-open: port `3389`
        Resources:
          Web:
            Type: AWS::EC2::SecurityGroup
            Properties:
              GroupDescription: Web
              SecurityGroupIngress:
                - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}
                - {IpProtocol: icmp, FromPort: 3, ToPort: 22, CidrIp: 0.0.0.0/0}
                - {IpProtocol: tcp, FromPort: 20, ToPort: 25, CidrIpv6: '::/0'} #~ error admin-port-open: `22` and `23`
                - {IpProtocol: tcp, FromPort: 3389, ToPort: 3389, CidrIp: !Ref From}
        ",
    ));
}

#[test]
fn only_a_condition_on_the_caller_closes_a_policy() {
    check(&secured(
        "
        Resources:
          News: {Type: AWS::SNS::Topic}
          Publish:
            Type: AWS::SNS::TopicPolicy
            Properties:
              Topics: [!Ref News]
              PolicyDocument:
                Statement:
                  - Sid: Own
                    Effect: Allow
                    Principal: '*'
                    Action: sns:Publish
                    Resource: !Ref News
                    Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
                  - Effect: Allow
                    Principal: {AWS: ['*']} #~ error public-queue-or-topic: `Publish`
                    Action: sns:Subscribe
                    Resource: !Ref News
                    Condition: {Bool: {aws:SecureTransport: true}}
                  - Sid: Tls
                    Effect: Deny
                    Principal: '*'
                    Action: sns:Publish
                    Resource: !Ref News
                    Condition: {Bool: {aws:SecureTransport: false}}
        ",
    ));
}

#[test]
fn what_aws_encrypts_by_default_or_nobody_knows_passes() {
    check(&secured(
        "
        Resources:
          Files: {Type: AWS::S3::Bucket}
          Jobs: {Type: AWS::SQS::Queue, DeletionPolicy: Delete, UpdateReplacePolicy: Delete}
          Shared:
            Type: AWS::EFS::FileSystem
            DeletionPolicy: Retain
            UpdateReplacePolicy: Retain
            Properties: {Encrypted: !ImportValue encrypted}
          Scratch: {Type: AWS::EFS::FileSystem} #~ warning unencrypted-disk: left out #~ warning stateful-without-policy
        ",
    ));
}

#[test]
fn a_secret_is_found_but_never_shown_and_its_address_is_no_secret() {
    let fixture = secured(
        "
        Parameters:
          RotatePassword: {Type: String, AllowedValues: [always, never], Default: never}
        Resources:
          Task:
            Type: AWS::ECS::TaskDefinition
            Properties:
              ContainerDefinitions:
                - Name: web
                  Image: nginx
                  Memory: 512
                  Environment:
                    - {Name: STRIPE_API_KEY, Value: sk-4242abcd} #~ error secret-in-environment: `STRIPE_API_KEY`
                    - {Name: SMTP_PASSWORD, Value: !Sub x4242abcd} #~ error secret-in-environment
                    - {Name: DB_PASSWORD, Value: /orders/password}
                    - {Name: REQUIRE_PASSWORD, Value: 'true'}
                    - {Name: PASSWORD_POLICY, Value: !Ref RotatePassword}
        ",
    );
    check(&fixture);
    assert!(!serde_json::to_string(&report(&fixture)).unwrap().contains("4242abcd"));
}

#[test]
fn a_condition_hides_neither_a_secret_nor_an_open_policy() {
    check(&secured(
        r#"
        Conditions: {Live: !Equals [!Ref "AWS::AccountId", "111122223333"]}
        Resources:
          Task:
            Type: AWS::ECS::TaskDefinition
            Properties:
              ContainerDefinitions:
                - Name: app
                  Image: app
                  Memory: 512
                  Environment:
                    - {Name: !If [Live, DB_PASSWORD, TEST_PASSWORD], Value: hunter2-one} #~ error secret-in-environment
                    - {Name: !If [Live, API_TOKEN, API_HOST], Value: hunter2-two} #~ warning secret-in-environment
                    - {Name: !If [Live, JWT_SECRET, JWT_MODE], Value: !If [Live, !ImportValue jwt, unsigned]}
          Senders:
            Type: AWS::SQS::QueuePolicy
            Properties:
              Queues: [!ImportValue queue]
              PolicyDocument:
                Statement: !If
                  - Live
                  - {Effect: Deny, Principal: "*", Action: "sqs:*", Condition: {StringNotEquals: {"aws:SourceVpc": vpc-1}}}
                  - {Effect: Allow, Principal: "*", Action: "sqs:SendMessage"} #~ error public-queue-or-topic
        "#,
    ));
}

#[test]
fn a_variable_of_a_document_is_no_secret() {
    let fixture = secured(
        "
        Resources:
          Join:
            Type: AWS::SSM::Document
            Properties: {Content: {mainSteps: [{inputs: {Password: '{{ Password }}'}}]}}
          Flow:
            Type: AWS::StepFunctions::StateMachine
            Properties: {Definition: {States: {Call: {Parameters: {Password: '${Password}'}}}}}
          Operator:
            Type: AWS::IAM::User
            Properties: {LoginProfile: {Password: '${Password}'}}
        ",
    );
    let findings = report(&fixture).findings;
    let found = findings.iter().filter(|finding| finding.rule == "plain-text-password");
    assert_eq!(found.map(|finding| finding.location.line).collect::<Vec<_>>(), [10]);
}
