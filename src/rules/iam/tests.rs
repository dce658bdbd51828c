use crate::testing::check;

/// Checks statements, given as YAML list items, in a policy that the head leads up to.
#[track_caller]
fn check_statements(head: &str, statements: &str) {
    let head: String = head.lines().map(|line| format!("{}\n", line.get(8..).unwrap_or_default())).collect();
    let margin = head.trim_end().lines().last().map_or(0, |line| line.len() - line.trim_start().len());
    let items: String = statements.lines().map(|line| format!("{:margin$}{line}\n", "")).collect();
    check(&format!("{}\n{items}", head.trim_end()));
}

const MANAGED: &str = r#"
        Parameters:
          Given: {Type: String}
          Many: {Type: CommaDelimitedList}
        Conditions:
          Wide: !Equals [!Ref Given, !Select [0, !Ref Many]]
        Resources:
          Jobs: {Type: "AWS::SQS::Queue"}
          Read:
            Type: AWS::IAM::ManagedPolicy
            Properties:
              Description: !If [Wide, wide, narrow]
              PolicyDocument:
                Version: "2012-10-17"
                Statement:"#;

const TRUST: &str = r#"
        Resources:
          Caller:
            Type: AWS::IAM::Role
            Properties:
              Path: /ci/
              AssumeRolePolicyDocument:
                Statement: {Effect: Allow, Action: "sts:AssumeRole", Principal: {AWS: !Ref "AWS::AccountId"}}
          Runner:
            Type: AWS::IAM::Role
            Properties:
              AssumeRolePolicyDocument:
                Statement:"#;

const BUCKET: &str = r#"
        Resources:
          Archive: {Type: "AWS::S3::Bucket"}
          Other: {Type: "AWS::S3::Bucket"}
          Access:
            Type: AWS::S3::BucketPolicy
            Properties:
              Bucket: !Ref Archive
              PolicyDocument:
                Statement:"#;

#[test]
fn odd_but_valid_statements_draw_nothing() {
    check_statements(
        MANAGED,
        r#"
        - Sid: ""
          Effect: !If [Wide, Allow, Deny]
          Action: [S3:getobject, "ec2:Describe*", !Ref Given, !If [Wide, "sqs:*", !Ref "AWS::NoValue"]]
          Resource:
            - !Ref Given
            - !Sub "${Jobs.Arn}:*"
            - !Sub "arn:${Given}:iam::${Given}:role/x"
            - arn:aws:iam::*:*
            - arn:aws:iam::${aws:PrincipalAccount}:user/${aws:username}
            - arn:aws:s3:eu-west-1:111122223333:accesspoint/shop
            - arn:aws:logs:*:*:*
        - Sid: ""
          Effect: Allow
          Action: !If [Wide, "*", !Ref "AWS::NoValue"]
          NotAction: !If [Wide, !Ref "AWS::NoValue", "iam:*"]
          Resource: !Ref Many
          Condition:
            ForAllValues:StringLikeIfExists: {"aws:TagKeys": !Ref Many}
            Bool: {"aws:SecureTransport": true}
            DateLessThan: {"aws:CurrentTime": 2027-01-31T00:00:00Z}
            IpAddress: {"aws:SourceIp": [203.0.113.7, "2001:db8::/32"]}
        - !If [Wide, {Sid: One, Effect: Allow, Action: "*", Resource: "*"}, {Sid: One, Effect: Deny, Action: "*", Resource: "*"}]
        "#,
    );
}

#[test]
fn each_mistake_in_an_identity_policy_is_one_error() {
    check_statements(
        MANAGED,
        r#"
        - Effect: Allow
          Actions: sqs:SendMessage #~ error policy-structure: Did you mean `Action`
          Resource: "*"
        - Sid: Send
          Effect: Allow
          Principal: "*" #~ error policy-structure: cannot have `Principal`
          Action:
            - sqs: SendMessage #~ error policy-structure: space after its colon
            - "sqs:Sned*" #~ warning policy-unknown-action
            - "*:Get*" #~ error policy-action
          Resource:
            - !Ref Jobs #~ error policy-resource: Jobs.Arn
            - arn:aws:s3::archive #~ error policy-resource: too few colons
            - arn:aws:s3:archive/* #~ error policy-resource: too few colons
            - arn:aws:s3:*
            - !Sub arn:aws:s3:${AWS::Region}::archive #~ error policy-resource: has a region
            - arn:aws:sqs:${AWS::Region}:*:jobs #~ error policy-resource: !Sub #~ warning sub-needed
            - arn:aws:iam::111122223333:worker #~ error policy-resource: what kind
        - Sid: Send #~ error policy-sid: two statements
          Effect: Allow
          Action: [] #~ error policy-structure: empty
          Resource: [!If [Wide, "*", !Ref "AWS::NoValue"]] #~ warning policy-structure: empty
          Condition:
            NullIfExists: {"aws:TagKeys": true} #~ error policy-condition: takes no `IfExists`
            ForAnyValues:StringLike: {"aws:TagKeys": a} #~ error policy-condition: ForAnyValue
            DateLessThan: {"aws:CurrentTime": tomorrow} #~ error policy-condition-value: a date
        "#,
    );
}

#[test]
fn a_statement_whose_actions_fit_no_resource_draws_a_note() {
    let statements = r#"
        - {Effect: Allow, Action: "sns:Publish", Resource: !GetAtt Jobs.Arn} #~ info policy-statement-matches-nothing: sns:Publish
        "#;
    check_statements(MANAGED, statements);
}

#[test]
fn principals_must_be_whole_and_real() {
    check_statements(
        TRUST,
        r#"
        - Effect: Allow
          Action: ["sts:AssumeRole*", "sts:TagSession"]
          Resource: "*" #~ error policy-structure: trust policy
          Principal:
            Service:
              - !Sub ec2.${AWS::URLSuffix}
              - logs.eu-west-1.amazonaws.com
              - lamda.amazonaws.com #~ error policy-principal: lambda.amazonaws.com
              - ecs-tasks #~ error policy-principal: ecs-tasks.amazonaws.com
            AWS:
              - 111122223333
              - arn:aws:sts::111122223333:assumed-role/ci/run
              - !Ref Caller #~ error policy-principal: Caller.Arn
              - !Sub arn:aws:iam::${AWS::AccountId}:role/${Caller} #~ error iam-role-path-left-out: /ci/
              - arn:aws:iam::111122223333:group/staff #~ error policy-principal
              - arn:aws:iam::*:root #~ error policy-principal: wildcard
        - Effect: Allow
          Action: sts:AssumeRoleWithWebIdentity
          Principal: {Federated: cognito-identity.amazonaws.com} #~ error iam-trust-needs-condition: aud
        "#,
    );
}

#[test]
fn a_bucket_policy_keeps_to_its_bucket() {
    check_statements(
        BUCKET,
        r#"
        - Effect: Deny
          Principal: "*"
          Action: [s3:GetObject, s3:ListBucket]
          Resource: [!GetAtt Archive.Arn, !Sub "arn:${AWS::Partition}:s3:::${Archive}/*"]
        - Effect: Deny
          Principal: "*"
          Action:
            - s3:GetObject #~ error s3-policy-action-mismatch: only the bucket
            - s3:ListObjects #~ error policy-action-not-taken
          Resource: !Sub arn:aws:s3:::${Archive}
        - Effect: Deny
          Principal: "*"
          Action: s3:GetObject
          Resource:
            - !Sub ${Other.Arn}/* #~ error s3-policy-other-resource: Archive
            - arn:aws:s3:::archive/* #~ error s3-policy-other-resource
          Condition:
            StringLike: {"s3:prefix": home/} #~ error s3-policy-action-mismatch: listing
        "#,
    );
}

#[test]
fn a_finding_inside_a_json_string_stands_on_its_own_line() {
    check(
        r#"
        Parameters:
          Extra: {Type: String}
        Resources:
          Jobs: {Type: "AWS::SQS::Queue"}
          Built:
            Type: AWS::IAM::ManagedPolicy
            Properties:
              PolicyDocument: !Sub |
                {
                  "Version": "2012-10-17",
                  "Statement": [
                    {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "${Jobs.Arn}"},
                    ${Extra},
                    { #~ error policy-structure: no `Action`
                      "Effect": "deny", #~ error policy-effect: Deny
                      "Resource": "${Jobs}" #~ error policy-resource: Jobs.Arn
                    }
                  ]
                }
          Escaped:
            Type: AWS::IAM::ManagedPolicy
            Properties:
              PolicyDocument: "{\"Version\": \"2012-10-17\", \"Statement\": {\"Action\": \"*\",
                \"Effect\": \"allow\", \"Resource\": \"*\"}}" #~ error policy-effect
        "#,
    );
}

#[test]
fn inline_policies_count_together_wherever_they_are_declared() {
    let policy = format!(
        r#"{{Statement: {{Effect: Allow, Action: "s3:GetObject", Resource: "arn:aws:s3:::a/{}"}}}}"#,
        "k".repeat(1_000)
    );
    check(&format!(
        "
        Resources:
          Reader:
            Type: AWS::IAM::User
            Properties:
              Policies: [{{PolicyName: one, PolicyDocument: {policy}}}]
          More:
            Type: AWS::IAM::Policy
            Properties:
              PolicyName: two
              Users: [!Ref Reader]
              PolicyDocument: {policy} #~ error policy-size: 2048
        "
    ));
}

#[test]
fn attachments_take_names_and_managed_policies_arns() {
    check(
        r#"
        Resources:
          Runner:
            Type: AWS::IAM::Role
            Properties:
              Path: /team #~ error iam-name: end with `/`
              AssumeRolePolicyDocument:
                Statement: {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}
              ManagedPolicyArns:
                - !Sub arn:${AWS::Partition}:iam::aws:policy/AWSLambdaBasicExecutionRole #~ error iam-managed-policy-arn: service-role/
              PermissionsBoundary: limits-for-all-developers #~ error iam-managed-policy-arn: limits
          Inline:
            Type: AWS::IAM::Policy
            Properties:
              PolicyName: list
              Groups: [] #~ error iam-attachments: attached to no
              PolicyDocument: {Statement: {Effect: Allow, Action: "sqs:ListQueues", Resource: "*"}}
          Host:
            Type: AWS::IAM::InstanceProfile
            Properties:
              Roles: [!GetAtt Runner.Arn] #~ error iam-name: !Ref Runner
        "#,
    );
}

#[test]
fn a_condition_value_is_an_error_only_where_iam_is_known_to_read_it() {
    check(
        "
        Resources:
          Runner:
            Type: AWS::IAM::Role
            Properties:
              AssumeRolePolicyDocument:
                Statement:
                  Effect: Allow
                  Action: sts:AssumeRole
                  Principal: {Service: events.amazonaws.com}
                  Condition: {ArnLike: {'aws:SourceArn': nightly}} #~ warning policy-condition-value
              Policies:
                - PolicyName: run
                  PolicyDocument:
                    Statement:
                      Effect: Allow
                      Action: ecs:RunTask
                      Resource: '*'
                      Condition:
                        ArnEquals: {'ecs:cluster': main} #~ error policy-condition-value
                        NumericLessThan: {'aws:MultiFactorAuthAge': 1h} #~ error policy-condition-value
        ",
    );
}

#[test]
fn a_logs_policy_may_be_long() {
    let statement = r#"{"Effect":"Allow","Principal":{"Service":"es.amazonaws.com"},"Action":"logs:PutLogEvents"}"#;
    let statements = [statement; 100].join(",");
    check(&format!(
        r#"
        Resources:
          Writers:
            Type: AWS::Logs::ResourcePolicy
            Properties:
              PolicyName: writers
              PolicyDocument: '{{"Statement": [{statements}]}}'
        "#
    ));
}

#[test]
fn the_case_of_an_effect_is_refused_in_an_identity_policy_but_not_in_a_trust_policy() {
    check(
        "
        Resources:
          Worker:
            Type: AWS::IAM::Role
            Properties:
              AssumeRolePolicyDocument:
                Version: '2012-10-17'
                Statement:
                  - Effect: ALLOW #~ warning policy-effect
                    Principal: {Service: lambda.amazonaws.com}
                    Action: sts:AssumeRole
              Policies:
                - PolicyName: work
                  PolicyDocument:
                    Version: '2012-10-17'
                    Statement:
                      - Effect: allow #~ error policy-effect
                        Action: sqs:SendMessage
                        Resource: '*'
        ",
    );
}

const WIDE: &str = "Conditions: {Wide: !Equals [!Ref 'AWS::AccountId', '111122223333']}";

#[test]
fn a_mistake_on_one_side_of_a_condition_is_found() {
    check(&format!(
        r#"
        {WIDE}
        Resources:
          Deploy:
            Type: AWS::IAM::Role
            Properties:
              AssumeRolePolicyDocument:
                Statement:
                  Effect: Allow
                  Action: sts:AssumeRoleWithWebIdentity
                  Principal:
                    Federated: arn:aws:iam::111122223333:oidc-provider/token.actions.githubusercontent.com #~ warning iam-trust-needs-condition
                  Condition:
                    StringLike:
                      token.actions.githubusercontent.com:sub: !If [Wide, "*", "repo:team/app:*"]
          Key:
            Type: AWS::KMS::Key
            Properties:
              KeyPolicy: #~ warning kms-policy-lockout
                Statement:
                  Effect: Allow
                  Principal: {{AWS: "111122223333"}}
                  Action: !If [Wide, "kms:*", "kms:Decrypt"]
                  Resource: "*"
          Senders:
            Type: AWS::SQS::QueuePolicy
            Properties:
              Queues: [!ImportValue queue]
              PolicyDocument:
                Statement:
                  - Effect: Allow
                    Principal: {{AWS: "111122223333"}}
                    Action: sqs:SendMessage
                    Resource: [!If [Wide, "arn:aws:sqs:*:*:b", !Ref "AWS::NoValue"], "arn:aws:sqs:*:*:c"] #~ warning sqs-policy-one-resource
                  - Effect: Allow
                    Principal: {{AWS: "111122223333"}}
                    Action: sqs:SendMessage
                    Resource: [!If [Wide, "arn:aws:sqs:*:*:a", !Ref "AWS::NoValue"], !If [Wide, !Ref "AWS::NoValue", "arn:aws:sqs:*:*:b"]]
        "#
    ));
}

#[test]
fn a_policy_that_is_too_long_on_one_side_of_a_condition_warns() {
    let long =
        format!("{{Effect: Allow, Action: 's3:GetObject', Resource: 'arn:aws:s3:::site/{}'}}", "a".repeat(4_000));
    let fixture = |second: &str, marker: &str| {
        format!(
            "
            {WIDE}
            Resources:
              Read:
                Type: AWS::IAM::ManagedPolicy
                Properties:
                  PolicyDocument: {marker}
                    Version: '2012-10-17'
                    Statement:
                      - !If [Wide, {long}, !Ref 'AWS::NoValue']
                      - {second}
                      - {{Effect: Allow, Action: 'sqs:ListQueues', Resource: '*'}}"
        )
    };
    check(&fixture(&long, "#~ warning policy-size"));
    check(&fixture(&format!("!If [Wide, !Ref 'AWS::NoValue', {long}]"), ""));
}

#[test]
fn an_arn_pattern_may_be_built() {
    check_statements(
        MANAGED,
        r#"
        - Effect: Allow
          Action: sqs:SendMessage
          Resource: "*"
          Condition:
            ArnLike:
              aws:SourceArn:
                - !Sub "*:${AWS::AccountId}:*"
                - !Sub "${!aws:PrincipalArn}/${Given}"
                - !Sub "jobs-${Given}" #~ error policy-condition-value: needs an ARN
        "#,
    );
}

#[test]
fn a_principal_of_an_unknown_kind_may_manage_a_key() {
    check(
        r#"
        Parameters:
          Kind: {Type: String}
        Resources:
          Key:
            Type: AWS::KMS::Key
            Properties:
              KeyPolicy: !Sub |
                {"Statement": {"Effect": "Allow", "Action": "kms:*", "Resource": "*", "Principal": {"${Kind}": "111122223333"}}}
        "#,
    );
}
