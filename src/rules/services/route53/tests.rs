use crate::testing::check;

#[test]
fn names_are_compared_by_their_known_and_unknown_parts() {
    check(
        "
        Parameters:
          Domain: {Type: String}
          Host: {Type: String}
        Resources:
          Records:
            Type: AWS::Route53::RecordSetGroup
            Properties:
              HostedZoneName: !Sub '${Domain}.'
              RecordSets:
                - {Name: !Ref Host, Type: CNAME, TTL: 60, ResourceRecords: [a.example.org]}
                - {Name: !Ref Domain, Type: CNAME, TTL: 60, ResourceRecords: [a.example.org]} #~ error route53-record-zone: own name
                - {Name: !Sub 'www.${Domain}', Type: CNAME, TTL: 60, ResourceRecords: [a.example.org]}
                - {Name: !Sub 'WWW.${Domain}.', Type: A, TTL: 60, ResourceRecords: [192.0.2.1]} #~ error route53-record-conflict: stand alone
        ",
    );
}

#[test]
fn values_follow_their_type() {
    check(
        r#"
        Parameters:
          Token: {Type: String}
        Resources:
          Records:
            Type: AWS::Route53::RecordSetGroup
            Properties:
              HostedZoneName: example.com.
              RecordSets:
                - {Name: example.com, Type: TXT, TTL: 60, ResourceRecords: ['"a" "b"', !Ref Token, !Sub '"${Token}"']}
                - {Name: example.com, Type: CAA, TTL: 60, ResourceRecords: ['0 issue "amazon.com; a=b"']}
                - {Name: example.com, Type: MX, TTL: 60, ResourceRecords: [mail.example.com]} #~ error route53-record-value: priority
                - {Name: !Sub '${Token}.com', Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}
                - {Name: !Sub '${Token}.example.org', Type: A, TTL: 60, ResourceRecords: [192.0.2.1]} #~ error route53-record-zone: not in the zone
                - {Name: a.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.1], Weight: 1, SetIdentifier: a}
                - {Name: a.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.2], Weight: 1, SetIdentifier: b}
        "#,
    );
}

#[test]
fn only_a_private_health_check_reaches_a_private_address() {
    check(
        "
        Resources:
          Inside:
            Type: AWS::Route53::HealthCheck
            Properties:
              HealthCheckConfig: {Type: HTTP, IPAddress: 10.0.0.5, EndpointType: PRIVATE, HealthCheckSourceId: !ImportValue source}
          Outside:
            Type: AWS::Route53::HealthCheck
            Properties:
              HealthCheckConfig: {Type: HTTP, IPAddress: 10.0.0.5} #~ error route53-health-check: cannot reach
        ",
    );
}

#[test]
fn a_quoted_field_may_hold_a_space() {
    check(
        r#"
        Resources:
          Records:
            Type: AWS::Route53::RecordSetGroup
            Properties:
              HostedZoneName: example.com.
              RecordSets:
                - {Name: example.com, Type: NAPTR, TTL: 60, ResourceRecords: ['1 1 "U" "E2U+sip" "!^a b$!sip:\"x y!" .']}
                - {Name: example.com, Type: HTTPS, TTL: 60, ResourceRecords: ['1 . alpn="h2,h3" no-default-alpn ohttp']}
                - {Name: example.com, Type: CAA, TTL: 60, ResourceRecords: ['128 contactemail "a@example.com"']}
                - {Name: example.com, Type: SVCB, TTL: 60, ResourceRecords: [1 . port]} #~ error route53-record-value: key=value
        "#,
    );
}

#[test]
fn siblings_may_change_together_under_a_condition() {
    check(
        "
        Parameters:
          Stage: {Type: String}
        Conditions:
          IsLive: !Equals [!Ref Stage, live]
        Resources:
          Records:
            Type: AWS::Route53::RecordSetGroup
            Properties:
              HostedZoneName: example.com.
              RecordSets:
                - {Name: example.com, Type: A, TTL: !If [IsLive, 60, 5], ResourceRecords: [192.0.2.1], Weight: 1, SetIdentifier: a}
                - {Name: example.com, Type: A, TTL: !If [IsLive, 60, 5], ResourceRecords: [192.0.2.2], Weight: 1, SetIdentifier: b}
                - !If
                  - IsLive
                  - {Name: a.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.1], Region: eu-west-1, SetIdentifier: a}
                  - {Name: a.example.com, Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}
        ",
    );
}

#[test]
fn an_alias_target_is_missing_only_if_no_record_may_be_it() {
    check(
        "
        Parameters:
          Domain: {Type: String}
        Resources:
          Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: !Ref Domain}}
          Records:
            Type: AWS::Route53::RecordSetGroup
            Properties:
              HostedZoneId: !Ref Zone
              RecordSets:
                - {Name: !Sub 'app.${Domain}', Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}
                - {Name: !Sub 'a.${Domain}', Type: A, AliasTarget: {HostedZoneId: !Ref Zone, DNSName: !Sub 'APP.${Domain}.'}}
                - {Name: !Sub 'b.${Domain}', Type: A, AliasTarget: {HostedZoneId: !Ref Zone, DNSName: !Sub 'api.${Domain}'}} #~ warning route53-alias-zone: no record
        ",
    );
}

#[test]
fn a_private_zone_may_have_one_label() {
    check(
        "
        Resources:
          Inside:
            Type: AWS::Route53::HostedZone
            Properties: {Name: internal, VPCs: [{VPCId: !ImportValue network, VPCRegion: !Ref AWS::Region}]}
          Outside:
            Type: AWS::Route53::HostedZone
            Properties: {Name: internal.} #~ error route53-hosted-zone: top-level
        ",
    );
}

#[test]
fn no_health_check_reaches_a_reserved_address() {
    for (address, is_reserved) in
        [("203.0.113.9", true), ("100.64.0.1", true), ("fd00::1", true), ("100.20.0.1", false)]
    {
        let marker = if is_reserved { "#~ error route53-health-check: cannot reach" } else { "" };
        check(&format!(
            "
            Resources:
              Up:
                Type: AWS::Route53::HealthCheck
                Properties:
                  HealthCheckConfig: {{Type: HTTP, IPAddress: '{address}'}} {marker}
            "
        ));
    }
}

#[test]
fn a_signing_key_may_come_from_elsewhere() {
    check(
        "
        Resources:
          Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
          Signing: {Type: AWS::Route53::DNSSEC, Properties: {HostedZoneId: !Ref Zone}} #~ warning route53-dnssec: no active
        ",
    );
}

#[test]
fn a_key_or_a_target_that_may_not_be_created_draws_a_warning() {
    check(
        "
        Parameters:
          Stage: {Type: String}
        Conditions:
          IsLive: !Equals [!Ref Stage, live]
        Resources:
          Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
          App:
            Type: AWS::Route53::RecordSet
            Condition: IsLive
            Properties: {HostedZoneId: !Ref Zone, Name: app.example.com, Type: CNAME, TTL: 60, ResourceRecords: [a.example.org]}
          Www:
            Type: AWS::Route53::RecordSet
            Properties:
              HostedZoneId: !Ref Zone
              Name: www.example.com
              Type: A
              AliasTarget: {HostedZoneId: !Ref Zone, DNSName: app.example.com} #~ warning route53-alias-zone: is a CNAME
          Key:
            Type: AWS::Route53::KeySigningKey
            Condition: IsLive
            Properties: {HostedZoneId: !Ref Zone, Name: first, Status: ACTIVE, KeyManagementServiceArn: !ImportValue key}
          Signing: {Type: AWS::Route53::DNSSEC, Properties: {HostedZoneId: !Ref Zone}} #~ warning route53-dnssec: does not wait
          Other: {Type: AWS::Route53::HostedZone, Properties: {Name: example.net}}
          Spare:
            Type: AWS::Route53::KeySigningKey
            Condition: IsLive
            Properties: {HostedZoneId: !Ref Other, Name: spare, Status: INACTIVE, KeyManagementServiceArn: !ImportValue key}
          OtherSigning: {Type: AWS::Route53::DNSSEC, Properties: {HostedZoneId: !Ref Other}} #~ warning route53-dnssec: no active
        ",
    );
}
