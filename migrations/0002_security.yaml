format: 1
pack: security
version: 1
summary: The baseline, and what deploys but exposes something.
extends: baseline@1
add:
  - ec2-security-group-ports-ignored
