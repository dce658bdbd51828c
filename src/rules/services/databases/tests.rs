use crate::testing::{check, report};

#[test]
fn windows_may_touch_and_may_cross_midnight() {
    for (backup, maintenance, marker) in [
        ("03:00-04:00", "Sun:04:00-Sun:05:00", ""),
        ("23:30-00:30", "sun:00:30-sun:01:00", ""),
        ("23:30-00:30", "mon:00:00-mon:01:00", "#~ error database-windows-overlap"),
        ("00:00-00:30", "sun:23:30-mon:01:00", "#~ error database-windows-overlap"),
        ("03:00-04:00", "sun:05:00-sun:05:29", "#~ error database-window: 30 minutes"),
        ("03:00-04:00", "sun:05:00-sun:4294967295:00", "#~ error database-window: form"),
    ] {
        check(&format!(
            "
            Resources:
              Graph:
                Type: AWS::Neptune::DBCluster
                Properties:
                  PreferredBackupWindow: {backup}
                  PreferredMaintenanceWindow: {maintenance} {marker}
            "
        ));
    }
}

#[test]
fn a_secret_password_is_judged_and_not_shown() {
    let report = report(
        "
        Parameters:
          Password: {Type: String, NoEcho: true}
        Resources:
          Store:
            Type: AWS::RDS::DBCluster
            Properties: {Engine: aurora-mysql, MasterUsername: admin, MasterUserPassword: !Ref Password}
        === request.yaml
        parameter_sets:
          - {name: prod, template: template.yaml, parameters: {Password: hunter@two}}
        ",
    );
    assert!(report.findings.iter().any(|finding| finding.rule == "database-password"));
    assert!(!serde_json::to_string(&report).unwrap().contains("hunter"));
}

#[test]
fn subnets_that_select_the_same_zone_cover_one() {
    for (second, marker) in [(0, "#~ error database-subnet-group-zones"), (1, "")] {
        check(&format!(
            "
            Resources:
              A:
                Type: AWS::EC2::Subnet
                Properties: {{VpcId: !ImportValue vpc, CidrBlock: 10.0.0.0/24, AvailabilityZone: !Select [0, !GetAZs '']}}
              B:
                Type: AWS::EC2::Subnet
                Properties:
                  VpcId: !ImportValue vpc
                  CidrBlock: 10.0.1.0/24
                  AvailabilityZone: !Select [{second}, !GetAZs '']
              Placement:
                Type: AWS::RDS::DBSubnetGroup
                Properties:
                  DBSubnetGroupDescription: private
                  SubnetIds: [!Ref A, !Ref B] {marker}
            "
        ));
    }
}

#[test]
fn a_parameter_group_is_held_against_the_series_of_the_version() {
    for (engine, version, family, marker) in [
        ("redis", "6.2", "redis6.x", ""),
        ("redis", "7.1", "redis7", ""),
        ("memcached", "1.6.22", "memcached1.6", ""),
        ("redis", "7.1", "redis6.x", "#~ error database-parameter-group: `redis7`"),
        ("redis", "7.1", "redis7.1", "#~ error database-parameter-family"),
    ] {
        check(&format!(
            "
            Resources:
              Tuning:
                Type: AWS::ElastiCache::ParameterGroup
                Properties:
                  Description: tuning
                  CacheParameterGroupFamily: {family} {marker}
              Sessions:
                Type: AWS::ElastiCache::CacheCluster
                Properties:
                  Engine: {engine}
                  EngineVersion: '{version}'
                  CacheNodeType: cache.t4g.micro
                  NumCacheNodes: 1
                  CacheParameterGroupName: !Ref Tuning
            "
        ));
    }
}

#[test]
fn an_endpoint_may_be_chosen_by_the_condition_that_shards_the_group() {
    check(
        "
        Parameters:
          Stage: {Type: String}
        Conditions:
          Large: !Equals [!Ref Stage, prod]
        Resources:
          Sessions:
            Type: AWS::ElastiCache::ReplicationGroup
            Properties:
              ReplicationGroupDescription: sessions
              CacheNodeType: cache.t4g.micro
              NumNodeGroups: !If [Large, 3, 1]
        Outputs:
          Host:
            Value: !If [Large, !GetAtt Sessions.ConfigurationEndPoint.Address, !GetAtt Sessions.PrimaryEndPoint.Address]
          Url:
            Value: !Sub 'redis://${Sessions.PrimaryEndPoint.Address}' #~ warning database-absent-attribute: is on
        ",
    );
}

#[test]
fn zones_count_subnets_and_nodes_only_where_they_are_known() {
    check(
        "
        Parameters:
          Subnets: {Type: 'List<AWS::EC2::Subnet::Id>'}
        Resources:
          Search:
            Type: AWS::OpenSearchService::Domain
            Properties:
              VPCOptions: {SubnetIds: !Ref Subnets}
              ClusterConfig:
                ZoneAwarenessEnabled: true
                InstanceCount: 3 #~ error opensearch-zones: even
        ",
    );
}

#[test]
fn credentials_are_followed_into_the_secret_that_generates_them() {
    check(
        r#"
        Resources:
          Login:
            Type: AWS::SecretsManager::Secret
            Properties:
              GenerateSecretString:
                SecretStringTemplate: '{"username": "admin"}' #~ error database-reserved-word: `admin`
                GenerateStringKey: password
                PasswordLength: 100 #~ error database-password: 8 to 99
                ExcludeCharacters: '"@' #~ warning database-password: `/`
          Store:
            Type: AWS::RDS::DBCluster
            Properties:
              Engine: aurora-postgresql
              MasterUsername: !Join ['', ['{{resolve:secretsmanager:', !Ref Login, ':SecretString:username::}}']]
              MasterUserPassword: !Sub '{{resolve:secretsmanager:${Login}::password}}'
        "#,
    );
}
