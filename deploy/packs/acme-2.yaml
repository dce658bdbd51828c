# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
name: acme
version: 2
description: Adds the security rules, rules for container images, and limits on regions and types.
extends: [acme@1, security@1]

guard: [rules/images.guard]

regions: [eu-central-1, eu-west-*]
resource_types:
  deny: [AWS::IAM::User, AWS::IAM::AccessKey]

rules:
  images_are_immutable: {locked: true}
  images_are_scanned: warning

ignore:
  - rule: images_are_immutable
    file: legacy/**
    resource: Builds
    reason: The old build farm pushes `latest` until it is retired.
    expires: 2027-06-30

tests:
  - template: examples/good.yaml
    parameters: {Retention: 365}
    region: eu-west-1
  - template: examples/good.yaml
    parameters: {Retention: 365}
    region: us-east-1
    expect: [region-not-allowed]
  - template: examples/mutable-images.yaml
    region: eu-west-1
    expect: [images_are_immutable, images_are_scanned]
