# yaml-language-server: $schema=schemas/config.schema.json
format: 1

packs: [packs]
default_pack: acme@1
lock: stackvet.lock

server:
  listen: 127.0.0.1:8080
