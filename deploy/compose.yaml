# One replica on this machine's loopback. See docs/operations.md.
name: stackvet

services:
  stackvet:
    build: ..
    image: stackvet:0.1.0
    ports:
      - 127.0.0.1:8080:8080
    environment:
      STACKVET_CONFIG: /etc/stackvet/stackvet.yaml
      # Each is passed on from your shell if it is set there. The service needs one of the first two.
      STACKVET_TOKENS:
      STACKVET_ALLOW_ANONYMOUS:
      STACKVET_SLACK_SIGNING_SECRET:
    volumes:
      # The folder, as a file that is mounted alone goes stale when an editor replaces it.
      - .:/etc/stackvet:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    cpus: 2
    mem_limit: 768m
    stop_grace_period: 60s
    restart: unless-stopped
