# Inputs of our own, model-labelled from the report or the document that each names. None was deployed by us.
# Names that begin with ok- must draw no error.
- name: mapping-key-chosen-by-if
  area: conditions
  why: "Without the language extensions, `Fn::If` cannot give a key of `Fn::FindInMap`."
  source: https://github.com/cloudtools/troposphere/issues/479
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Mappings:
        Sizes: {dev: {Delay: 1}, prod: {Delay: 5}}
      Conditions:
        IsProd: !Equals [!Ref Stage, prod]
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !FindInMap [Sizes, !If [IsProd, prod, dev], Delay]
  errors:
    - file: template.yaml
      at: ["!FindInMap"]
      says: ["Fn::If", "AWS::LanguageExtensions"]
      aws_error: "every Fn::FindInMap object requires three parameters"
      fix: true

- name: mapping-key-built-by-join
  area: conditions
  why: "Nor can `Fn::Join`."
  source: https://github.com/aws-cloudformation/cloudformation-coverage-roadmap/issues/2034
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Mappings:
        Sizes: {dev: {Delay: 1}, prod: {Delay: 5}}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !FindInMap [Sizes, !Join ["", [!Ref Stage, ""]], Delay]
  errors:
    - file: template.yaml
      at: ["!FindInMap"]
      says: ["Fn::Join"]
      aws_error: "every Fn::FindInMap object requires three parameters"
      fix: true

- name: ok-mapping-key-picked-by-select
  area: conditions
  why: "`Fn::Select` deploys as a key, though the guide does not list it."
  source: https://github.com/awslabs/aws-solutions-constructs
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Mappings:
        Sizes: {dev: {Delay: 1}, prod: {Delay: 5}}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !FindInMap [Sizes, !Select [0, !Split ["-", !Ref Stage]], Delay]
  errors: []

- name: regions-as-second-keys
  area: conditions
  why: "A second-level key takes no hyphen, and a whole mapping laid out that way is one mistake."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/mappings-section-structure.html
  files:
    template.yaml: |
      Mappings:
        A: {a: {us-east-1: 1, eu-west-1: 2}, b: {us-east-1: 1, eu-west-1: 2}}
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["us-east-1"]
      says: ["us-east-1"]
      aws_error: "must contain only alphanumeric characters"

- name: rule-uses-a-condition
  area: parameters
  why: "`Rules` cannot use a condition."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/3630
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Rules:
        Guard:
          RuleCondition: !Condition IsProd
          Assertions:
            - Assert: !Equals [!Ref "AWS::Region", us-east-1]
      Conditions:
        IsProd: !Equals [!Ref Stage, prod]
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["!Condition"]
      says: ["Guard", "Condition"]
      aws_error: "not supported in the Rules block of the template: [Condition]"

- name: rule-uses-sub
  area: parameters
  why: "Nor a string function."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/intrinsic-function-reference-rules.html
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Rules:
        A: {Assertions: [{Assert: !Equals [!Sub "${Stage}", a]}]}
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["!Sub"]
      says: ["Fn::Sub"]
      aws_error: "not supported in the Rules block"

- name: empty-number-default-left-in-place
  area: parameters
  why: "An empty default is no number, once a deployment relies on it."
  source: https://github.com/vatertime/minecraft-spot-pricing/pull/15
  files:
    template.yaml: |
      Parameters:
        A: {Type: Number, Default: ""}
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  request: {"parameter_sets": [{"name": "prod", "template": "template.yaml", "parameters": {}}]}
  errors:
    - file: template.yaml
      at: ["Default"]
      says: ["number"]
      aws_error: "must be a number"

- name: default-with-no-value
  area: parameters
  why: "`Default:` alone is null, not an empty string."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/parameters-section-structure.html
  files:
    template.yaml: |
      Parameters:
        A: {Type: String, Default: }
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["Default"]
      says: ["Default"]
      aws_error: "'null' values are not allowed"

- name: sub-variable-is-novalue
  area: types
  why: "A variable of `Fn::Sub` must be a string."
  source: https://github.com/localstack/localstack/pull/13000
  files:
    template.yaml: |
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !Sub ["a${x}", {x: !Ref "AWS::NoValue"}]
  errors:
    - file: template.yaml
      at: ["!Sub"]
      says: ["AWS::NoValue"]
      aws_error: "every value of the context object"

- name: equals-on-list-parameter
  area: types
  why: "`Fn::Equals` compares strings only."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/1639
  files:
    template.yaml: |
      Parameters:
        Teams: {Type: CommaDelimitedList}
      Conditions:
        A: !Equals [!Ref Teams, ""]
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["!Equals"]
      says: ["Teams", "Fn::Join"]
      aws_error: "every Fn::Equals object requires a list of 2 string parameters"
      fix: true

- name: equals-on-two-lists
  area: types
  why: "Comparing two lists is one mistake."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/1639
  files:
    template.yaml: |
      Parameters:
        Teams: {Type: CommaDelimitedList}
      Conditions:
        A: !Equals [!Ref Teams, [""]]
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["!Equals"]
      says: ["Teams"]
      aws_error: "every Fn::Equals object"

- name: join-delimiter-from-parameter
  area: types
  why: "The delimiter must be written out."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/intrinsic-function-reference-join.html
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !Join [!Ref Stage, [a, b]]
  errors:
    - file: template.yaml
      at: ["!Join"]
      says: ["delimiter"]
      aws_error: "every Fn::Join object requires two parameters"

- name: policy-name-for-its-arn
  area: types
  why: "`ManagedPolicyArns` takes ARNs."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-iam-group.html
  files:
    template.yaml: |
      Resources:
        Thing:
          Type: AWS::IAM::Group
          Properties: {ManagedPolicyArns: [ReadOnlyAccess]}
  errors:
    - file: template.yaml
      at: ["ManagedPolicyArns"]
      says: ["must be an ARN", "arn:aws:iam::aws:policy/ReadOnlyAccess"]

- name: capitals-in-bucket-name
  area: types
  why: "The message names the fault, not the pattern."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-s3-bucket.html
  files:
    template.yaml: |
      Resources:
        Thing:
          Type: AWS::S3::Bucket
          Properties: {BucketName: My_Bucket}
  errors:
    - file: template.yaml
      at: ["BucketName"]
      says: ["capital letters"]

- name: list-parameter-for-string-property
  area: types
  why: "A list never becomes a string."
  source: https://github.com/aws/aws-cli/issues/2255
  files:
    template.yaml: |
      Parameters:
        Teams: {Type: CommaDelimitedList}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !Ref Teams
  errors:
    - file: template.yaml
      at: ["!Ref Teams"]
      says: ["Teams", "Fn::Join"]
      aws_error: "expected type: String, found: JSONArray"
      fix: true

- name: ok-cache-readers-as-list
  area: types
  why: "The documented attribute has a dot that the schema lacks."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-elasticache-replicationgroup.html
  files:
    template.yaml: |
      Resources:
        Thing:
          Type: AWS::ElastiCache::ReplicationGroup
          Properties: {ReplicationGroupDescription: a, Engine: redis, CacheNodeType: cache.t3.micro, NumCacheClusters: 2}
      Outputs:
        Readers: {Value: !Join [",", !GetAtt Thing.ReadEndPoint.Addresses.List]}
  errors: []

- name: import-in-condition
  area: conditions
  why: "A condition cannot use an import."
  source: https://github.com/aws/aws-cdk/issues/32238
  files:
    template.yaml: |
      Conditions:
        A: !Equals [!ImportValue x, y]
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["!ImportValue"]
      says: ["Fn::ImportValue"]
      aws_error: "Cannot use Fn::ImportValue in Conditions"

- name: ok-deletion-policy-chosen-by-if
  area: conditions
  why: "Functions work in the deletion policies without a transform."
  source: https://github.com/aws-cloudformation/cfn-lint/pull/2784
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Conditions:
        IsProd: !Equals [!Ref Stage, prod]
      Resources:
        Archive:
          Type: AWS::S3::Bucket
          DeletionPolicy: !If [IsProd, Retain, Delete]
  errors: []

- name: two-outputs-one-export-name
  area: stacks
  why: "Within one template, the refusal has words of its own."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/outputs-section-structure.html
  files:
    template.yaml: |
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
      Outputs:
        A: {Value: a, Export: {Name: shop}}
        B: {Value: b, Export: {Name: shop}}
  errors:
    - file: template.yaml
      at: ["Value: b"]
      says: ["shop"]
      aws_error: "duplicate Export names: [shop]"

- name: stored-image-id-passed-as-its-key
  area: stacks
  why: "The parent passes the stored id, and the child takes it for an entry's name."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/cloudformation-supplied-parameter-types.html
  files:
    template.yaml: |
      Parameters:
        A: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /aws/x}
      Resources:
        Thing:
          Type: AWS::CloudFormation::Stack
          Properties: {TemplateURL: ./c.yaml, Parameters: {A: !Ref A}}
    c.yaml: |
      Parameters:
        A: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"}
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: template.yaml
      at: ["Parameters: {A"]
      says: ["Parameter Store"]
      aws_error: "Unable to fetch parameters"

- name: terraform-transform-without-auto-expand
  area: terraform
  why: "Terraform creates the stack without a change set."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/APIReference/API_CreateStack.html
  files:
    main.tf: |
      resource "aws_cloudformation_stack" "a" {
       name = "a"
       template_body = file("t.yaml")
      }
    t.yaml: |
      Transform: AWS::LanguageExtensions
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors:
    - file: t.yaml
      at: ["Transform"]
      says: ["CAPABILITY_AUTO_EXPAND"]
      aws_error: "Requires capabilities : [CAPABILITY_AUTO_EXPAND]"

- name: ok-repository-seeded-from-local-folder
  area: structure
  why: "Packaging uploads the folder."
  source: https://docs.aws.amazon.com/cli/latest/reference/cloudformation/package.html
  files:
    template.yaml: |
      Resources:
        Thing:
          Type: AWS::CodeCommit::Repository
          Properties: {RepositoryName: a, Code: {S3: ./code}}
  errors: []

- name: function-as-a-key
  area: yaml
  why: "A key cannot be built by a function."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/template-formats.html
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: a
            Tags:
              !Sub "${Stage}-team": data
  errors:
    - file: template.yaml
      at: ["!Sub"]
      says: ["key"]
      aws_error: "map keys must be strings; received a map instead"

- name: secure-string-in-function-environment
  area: transforms
  why: "Only some password properties take `ssm-secure`."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide/dynamic-references.html
  files:
    template.yaml: |
      Resources:
        Worker:
          Type: AWS::Lambda::Function
          Properties:
            Role: !ImportValue worker-role
            PackageType: Image
            Code: {ImageUri: !ImportValue worker-image}
            Environment:
              Variables:
                TOKEN: "{{resolve:ssm-secure:/shop/token}}"
  errors:
    - file: template.yaml
      at: ["TOKEN"]
      says: ["ssm-secure"]
      aws_error: "[AWS::Lambda::Function/Properties/Environment/Variables/TOKEN]"

- name: loop-body-not-indented
  area: transforms
  why: "The dash before the name hides that `Type` stands level with it."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/3888
  files:
    template.yaml: |
      Transform: AWS::LanguageExtensions
      Resources:
        Fn::ForEach::Queues:
          - Name
          - [a, b]
          - Queue${Name}:
            Type: AWS::SQS::Queue
  errors:
    - file: template.yaml
      at: ["Type:"]
      says: ["Type", "indented"]

- name: loop-in-a-list
  area: transforms
  why: "A loop makes keys, not items, so each turn makes the same ones."
  source: https://github.com/aws-cloudformation/cfn-language-discussion/issues/118
  files:
    template.yaml: |
      Transform: AWS::LanguageExtensions
      Resources:
        Thing:
          Type: AWS::SQS::Queue
          Properties: {Tags: [{"Fn::ForEach::T": [N, [a, b], {Key: !Ref N, Value: x}]}]}
  errors:
    - file: template.yaml
      at: ["Fn::ForEach"]
      says: ["Key"]
      aws_error: "Duplicate key 'Key'"

- name: loop-over-string-parameter
  area: transforms
  why: "A collection must be a list."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/intrinsic-function-reference-foreach.html
  files:
    template.yaml: |
      Transform: AWS::LanguageExtensions
      Parameters:
        Stage: {Type: String}
      Resources:
        Fn::ForEach::A: [N, !Ref Stage, {"Q${N}": {Type: "AWS::SQS::Queue"}}]
  errors:
    - file: template.yaml
      at: ["Fn::ForEach"]
      says: ["Stage", "list"]
      aws_error: "Could not find a collection"

- name: include-by-https
  area: transforms
  why: "`AWS::Include` reads an `s3://` address only."
  source: https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/transform-aws-include.html
  files:
    template.yaml: |
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !Transform {Name: "AWS::Include", Parameters: {Location: "https://a.s3.amazonaws.com/b"}}
  errors:
    - file: template.yaml
      at: ["Location"]
      says: ["S3 URI"]

- name: sam-cors-without-inner-quotes
  area: transforms
  why: "API Gateway reads a bare value as a mapping expression."
  source: https://github.com/awsdocs/aws-sam-developer-guide/pull/55
  files:
    template.yaml: |
      Transform: AWS::Serverless-2016-10-31
      Globals:
        Api:
          Cors:
            AllowMethods: "GET,POST"
            AllowOrigin: "*"
      Resources:
        Worker:
          Type: AWS::Serverless::Function
          Properties:
            Handler: app.run
            Runtime: python3.13
            CodeUri: src/
            Events:
              Browse: {Type: Api, Properties: {Path: /links, Method: get}}
  errors:
    - file: template.yaml
      at: ["AllowOrigin"]
      says: ["single quotes"]
      aws_error: "Invalid mapping expression specified"
      fix: true

- name: sam-bucket-event-on-parameter
  area: transforms
  why: "SAM edits the bucket, so it must be in the template."
  source: https://github.com/aws/serverless-application-model
  files:
    template.yaml: |
      Transform: AWS::Serverless-2016-10-31
      Parameters:
        Stage: {Type: String}
      Resources:
        Thing:
          Type: AWS::Serverless::Function
          Properties: {Handler: index.handler, Runtime: python3.13, CodeUri: src/, Events: {A: {Type: S3, Properties: {Bucket: !Ref Stage, Events: "s3:ObjectCreated:*"}}}}
  errors:
    - file: template.yaml
      at: ["Bucket"]
      says: ["Bucket"]
      aws_error: "S3 events must reference an S3 bucket in the same template"

- name: sam-policies-in-globals
  area: transforms
  why: "`Policies` cannot be shared."
  source: https://github.com/aws/serverless-application-model
  files:
    template.yaml: |
      Transform: AWS::Serverless-2016-10-31
      Globals: {Function: {Policies: [a]}}
      Resources:
        Thing:
          Type: AWS::Serverless::Function
          Properties: {Handler: index.handler, Runtime: python3.13, CodeUri: src/}
  errors:
    - file: template.yaml
      at: ["Globals"]
      says: ["Policies"]
      aws_error: "'Globals' section is invalid. 'Policies' is not a supported property of 'Function'"

- name: key-that-no-account-has
  area: conditions
  why: "Whichever account deploys it, the key is missing."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/3451
  files:
    template.yaml: |
      Mappings:
        Acc: {"111111111111": {Name: a}, "222222222222": {Name: b}}
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: !FindInMap [Acc, !Ref "AWS::AccountId", Nome]
  errors:
    - file: template.yaml
      at: ["!FindInMap"]
      says: ["Nome"]
      aws_error: "Unable to get mapping"

- name: ok-condition-that-names-another
  area: conditions
  why: "A condition may be just another condition."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/1245
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Conditions:
        IsProd: !Equals [!Ref Stage, prod]
        A: !Condition IsProd
      Resources:
        Jobs: {Type: "AWS::SQS::Queue"}
  errors: []

- name: ok-dynamic-reference-joined-from-parts
  area: transforms
  why: "The reference is resolved after the join."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/836
  files:
    template.yaml: |
      Parameters:
        Stage: {Type: String}
      Resources:
        Thing:
          Type: AWS::S3::Bucket
          Properties: {BucketName: !Join ["", ["{", "{", "resolve:", "ssm:", !Ref Stage, "}}"]]}
  errors: []

- name: ok-include-as-text-of-sub
  area: transforms
  why: "The macro runs before `Fn::Sub` is read."
  source: https://github.com/aws-cloudformation/cfn-lint/issues/2587
  files:
    template.yaml: |
      Resources:
        Setting:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: {"Fn::Sub": [{"Fn::Transform": {Name: "AWS::Include", Parameters: {Location: "s3://a/b"}}}, {a: b}]}
  errors: []
