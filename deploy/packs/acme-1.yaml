# yaml-language-server: $schema=../schemas/pack.schema.json
format: 1
name: acme
version: 1
description: An example of a team's pack. It will deploy, and its logs expire.
extends: [baseline@1]

guard: [rules/logs.guard]
schemas: [schemas]

rules:
  # The second of two equal keys wins in silence, and hides the first from a reviewer.
  duplicate-key: error
  unknown-property: {locked: true}

tests:
  - template: examples/good.yaml
    parameters: {Retention: 365}
  - template: examples/good.yaml
    parameters: {Retention: 3653}
    expect: [logs_expire]
  - template: examples/mutable-images.yaml
