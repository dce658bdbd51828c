use crate::testing::check;

#[test]
fn an_alias_needs_a_certificate_that_covers_it() {
    check(
        "
        Resources:
          Certificate:
            Type: AWS::CertificateManager::Certificate
            Properties: {DomainName: '*.example.com'}
          Files:
            Type: AWS::S3::Bucket
          Site:
            Type: AWS::CloudFront::Distribution
            Properties:
              DistributionConfig:
                Enabled: true
                Aliases:
                  - www.example.com
                  - example.com #~ error cloudfront-alias: only for `*.example.com`
                ViewerCertificate: {AcmCertificateArn: !Ref Certificate, SslSupportMethod: sni-only}
                Origins:
                  - {Id: !Ref Files, DomainName: !Ref Files, S3OriginConfig: {}} #~ error cloudfront-origin: domain name
                  - {Id: www, DomainName: !GetAtt Files.WebsiteURL, S3OriginConfig: {}} #~ error cloudfront-origin: is a URL
                DefaultCacheBehavior: {TargetOriginId: any, ViewerProtocolPolicy: https-only, ForwardedValues: {QueryString: false}}
        ",
    );
}

#[test]
fn what_one_condition_switches_together_is_right() {
    check(
        "
        Parameters:
          Domain: {Type: String, Default: ''}
          Arn: {Type: String}
        Conditions:
          HasDomain: !Not [!Equals [!Ref Domain, '']]
        Resources:
          Site:
            Type: AWS::CloudFront::Distribution
            Properties:
              DistributionConfig:
                Enabled: true
                Aliases: !If [HasDomain, [!Ref Domain], !Ref AWS::NoValue]
                ViewerCertificate: !If [HasDomain, {AcmCertificateArn: !Ref Arn, SslSupportMethod: sni-only}, !Ref AWS::NoValue]
                Origins:
                  - {Id: a, DomainName: a.example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}
                  - !If [HasDomain, {Id: b, DomainName: b.example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}, !Ref AWS::NoValue]
                DefaultCacheBehavior:
                  TargetOriginId: !If [HasDomain, b, a]
                  ViewerProtocolPolicy: https-only
                  ForwardedValues: {QueryString: false}
        ",
    );
}

#[test]
fn a_tenant_may_fill_in_an_origin() {
    check(
        "
        Resources:
          Sites:
            Type: AWS::CloudFront::Distribution
            Properties:
              DistributionConfig:
                Enabled: true
                ConnectionMode: tenant-only
                Origins:
                  - {Id: own, DomainName: '{{bucket}}', OriginPath: '{{folder}}', S3OriginConfig: {}}
                  - {Id: shared, DomainName: shared.s3.eusc-de-east-1.amazonaws.eu, S3OriginConfig: {}}
                DefaultCacheBehavior:
                  TargetOriginId: own
                  ViewerProtocolPolicy: https-only
                  CachePolicyId: 658327ea-f89d-4fab-a63d-7e88639e58f6
        ",
    );
}

#[test]
fn only_get_and_head_are_allowed_by_default() {
    check(
        "
        Parameters:
          Encryption: {Type: String}
        Resources:
          Site:
            Type: AWS::CloudFront::Distribution
            Properties:
              DistributionConfig:
                Enabled: true
                Origins: [{Id: a, DomainName: a.example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}]
                DefaultCacheBehavior:
                  TargetOriginId: a
                  ViewerProtocolPolicy: https-only
                  ForwardedValues: {QueryString: false}
                  FieldLevelEncryptionId: !Ref Encryption
                  CachedMethods: [GET, HEAD, OPTIONS] #~ error cloudfront-cache-behavior: `AllowedMethods` lacks
        ",
    );
}

#[test]
fn only_the_function_that_a_version_publishes_runs_at_the_edge() {
    check(
        "
        Parameters:
          Stage: {Type: String}
        Conditions:
          IsLive: !Equals [!Ref Stage, live]
        Resources:
          Quick:
            Type: AWS::Lambda::Function
            Properties: {Role: !ImportValue role, Runtime: python3.13, Handler: index.main, Code: {ZipFile: pass}}
          Slow:
            Type: AWS::Lambda::Function
            Properties: {Role: !ImportValue role, Runtime: python3.13, Handler: index.main, Code: {ZipFile: pass}, Timeout: 60}
          Published:
            Type: AWS::Lambda::Version
            Properties: {FunctionName: !If [IsLive, !Ref Quick, !Ref Slow]}
          Site:
            Type: AWS::CloudFront::Distribution
            Condition: IsLive
            Properties:
              DistributionConfig:
                Enabled: true
                Origins: [{Id: www, DomainName: example.com, CustomOriginConfig: {OriginProtocolPolicy: https-only}}]
                DefaultCacheBehavior:
                  TargetOriginId: www
                  ViewerProtocolPolicy: https-only
                  ForwardedValues: {QueryString: false}
                  LambdaFunctionAssociations: [{EventType: origin-request, LambdaFunctionARN: !Ref Published}]
        ",
    );
}
