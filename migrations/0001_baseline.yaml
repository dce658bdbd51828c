format: 1
pack: baseline
version: 1
summary: Everything that tells whether a deployment will succeed.
add:
  - not-well-formed
  - not-a-template
  - duplicate-key
  - lenient-json
  - yaml-alias
  - key-not-a-string
  - leading-zero
  - unknown-tag
  - extra-document
  - malformed-transform
  - unknown-transform
  - transform-order
  - nested-include
  - loop-without-transform
  - malformed-loop
  - loop-key
  - hosted-rotation-without-transform
  - loop-identifier-outside-sub
  - malformed-parameter-file
  - parameter-given-twice
  - terraform-list-as-parameter
  - terraform-not-well-formed
  - terraform-unescaped-variable
