Parameters:
  Zones:
    Type: List<AWS::EC2::AvailabilityZone::Name>
Resources:
  Network:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: https://example.s3.amazonaws.com/network.yaml
      Parameters:
        Zones: !Ref Zones
