format: 1
pack: baseline
version: 1
summary: Everything that tells whether a deployment will succeed.
add:
  - not-well-formed
