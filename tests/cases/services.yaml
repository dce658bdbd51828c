# Mistakes that only the service refuses, and their valid neighbours. Model-labelled; none was deployed by us.
- name: layer-named-twice
  area: services
  why: A function takes one version of each layer.
  source: https://github.com/DataDog/serverless-plugin-datadog/issues/195
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::Lambda::Function
          Properties:
            Role: arn:aws:iam::123456789012:role/r
            Runtime: python3.13
            Handler: index.h
            Code:
              ZipFile: x
            Layers:
            - arn:aws:lambda:us-east-1:123456789012:layer:a1:1
            - arn:aws:lambda:us-east-1:123456789012:layer:a1:1
  errors:
    - file: template.yaml
      at: ["layer:a1"]
      says: ["Layers", "twice"]

- name: two-versions-of-a-layer
  area: services
  why: A function takes one version of each layer.
  source: https://github.com/DataDog/serverless-plugin-datadog/issues/195
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::Lambda::Function
          Properties:
            Role: arn:aws:iam::123456789012:role/r
            Runtime: python3.13
            Handler: index.h
            Code:
              ZipFile: x
            Layers:
            - arn:aws:lambda:us-east-1:123456789012:layer:a:1
            - arn:aws:lambda:us-east-1:123456789012:layer:a:2
  errors:
    - file: template.yaml
      at: ["layer:a:2"]
      says: ["Layers", "twice"]

- name: ok-two-layers-of-one-version
  area: services
  why: Only versions of the same layer clash.
  source: https://github.com/DataDog/serverless-plugin-datadog/issues/195
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::Lambda::Function
          Properties:
            Role: arn:aws:iam::123456789012:role/r
            Runtime: python3.13
            Handler: index.h
            Code:
              ZipFile: x
            Layers:
            - arn:aws:lambda:us-east-1:123456789012:layer:a1:1
            - arn:aws:lambda:us-east-1:123456789012:layer:a2:1
  errors: []

- name: role-tags-differ-in-case
  area: iam
  why: IAM ignores the case of a role's tag keys.
  source: https://github.com/aws/aws-cdk/issues/26253
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Version: '2012-10-17'
              Statement:
              - Effect: Allow
                Principal:
                  Service: ec2.amazonaws.com
                Action: sts:AssumeRole
            Tags:
            - Key: a
              Value: b
            - Key: A
              Value: c
  errors:
    - file: template.yaml
      at: ["Key: A"]
      says: ["twice", "case"]

- name: bucket-tag-with-comma
  area: services
  why: S3 takes little punctuation in a tag.
  source: https://github.com/pulumi/pulumi-aws/issues/6597
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::S3::Bucket
          Properties:
            Tags:
            - Key: a
              Value: a,b
  errors:
    - file: template.yaml
      at: ["a,b"]
      says: ["Value", "a,b"]

- name: ok-bucket-tags-with-accents-and-case
  area: services
  why: S3 takes any letter and some punctuation, and tells keys apart by case.
  source: https://github.com/pulumi/pulumi-aws-native/issues/435
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::S3::Bucket
          Properties:
            Tags:
            - Key: team
              Value: Équipe a/b@c
            - Key: Team
              Value: ''
  errors: []

- name: parameter-tag-with-comma
  area: services
  why: SSM takes little punctuation in a tag.
  source: botocore's SSM model, TagValue
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::SSM::Parameter
          Properties:
            Type: String
            Value: a
            Tags:
              a: a,b
  errors:
    - file: template.yaml
      at: ["a,b"]
      says: ["Tags", "a,b"]

- name: inline-policy-name-with-space
  area: iam
  why: An inline policy's name has no spaces.
  source: botocore's IAM model, PutRolePolicy
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::IAM::Role
          Properties:
            AssumeRolePolicyDocument:
              Version: '2012-10-17'
              Statement:
              - Effect: Allow
                Principal:
                  Service: ec2.amazonaws.com
                Action: sts:AssumeRole
            Policies:
            - PolicyName: a b
              PolicyDocument:
                Version: '2012-10-17'
                Statement:
                - Effect: Allow
                  Action: s3:GetObject
                  Resource: '*'
  errors:
    - file: template.yaml
      at: ["PolicyName"]
      says: ["PolicyName", "a b"]

- name: security-header-as-custom-header
  area: services
  why: CloudFront takes security headers only under SecurityHeadersConfig.
  source: CloudFront's error as quoted in public code, "is a security header and cannot be set as custom header"
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::CloudFront::ResponseHeadersPolicy
          Properties:
            ResponseHeadersPolicyConfig:
              Name: a
              CustomHeadersConfig:
                Items:
                - Header: Content-Security-Policy
                  Value: a
                  Override: true
  errors:
    - file: template.yaml
      at: ["Content-Security-Policy"]
      says: ["Content-Security-Policy", "SecurityHeadersConfig"]

- name: source-ip-stickiness-over-http
  area: services
  why: Stickiness by address is for Network Load Balancers.
  source: botocore's ELBv2 model, TargetGroupAttribute
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            Protocol: HTTP
            Port: 80
            VpcId: vpc-12345678
            TargetGroupAttributes:
            - Key: stickiness.enabled
              Value: 'true'
            - Key: stickiness.type
              Value: source_ip
  errors:
    - file: template.yaml
      at: ["source_ip"]
      says: ["source_ip", "stickiness.type"]

- name: network-attribute-over-http
  area: services
  why: Only a Network Load Balancer preserves the client's address.
  source: botocore's ELBv2 model, TargetGroupAttribute
  files:
    template.yaml: |
      Resources:
        R:
          Type: AWS::ElasticLoadBalancingV2::TargetGroup
          Properties:
            Protocol: HTTP
            Port: 80
            VpcId: vpc-12345678
            TargetGroupAttributes:
            - Key: preserve_client_ip.enabled
              Value: 'true'
  errors:
    - file: template.yaml
      at: ["preserve_client_ip"]
      says: ["preserve_client_ip.enabled", "HTTP"]
