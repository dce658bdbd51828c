//! Redshift Serverless's namespaces and workgroups.

use super::{SETTING, port_in_bands};
use crate::catalogue::coded;
use crate::diagnostic::REGIONS;
use crate::eval::{Resource, Value};
use crate::registry::Shape;
use crate::rules::services::ec2::placement::zones;
use crate::rules::{Cx, check, constraints};
use crate::words::count;

const NAMESPACE: &str = "AWS::RedshiftServerless::Namespace";
const WORKGROUP: &str = "AWS::RedshiftServerless::Workgroup";

constraints!(
    [NAMESPACE],
    SETTING,
    [forbids(&["AdminUserPassword"])
        .when(Is("ManageAdminPassword", &["true"]))
        .help("Take the password out.")
        .named("one-admin-password", preflight("pf-redshiftserverless-admin-password-exclusive"))]
);

check!(Resource, [WORKGROUP], [SETTING], |cx, workgroup| {
    let is_offered = |units: f64| units == 4.0 || (units % 8.0 == 0.0 && units <= 1024.0);
    for (capacity, units) in workgroup.numbers("BaseCapacity").filter(|&(_, units)| !is_offered(units)) {
        let message = format!("`BaseCapacity` is {units}, but must be 4, or a multiple of 8 up to 1024");
        cx.report(&SETTING, capacity, message).help("Round it to a multiple of 8.");
    }
});

#[rustfmt::skip]
constraints!([NAMESPACE], SETTING, [
    forbids(&["AdminPasswordSecretKmsKeyId"]).when(IsOrUnset("ManageAdminPassword", FALSE))
        .help("Set `ManageAdminPassword: true`, or take the key out.")
        .named("admin-key-needs-managed-password", preflight("pf-redshiftserverless-admin-secret-kms-requires-manage")),
]);

coded!(DEFAULT_ROLE {
    rule: SETTING,
    name: "default-role-is-listed",
    evidence: preflight("pf-redshiftserverless-default-iam-role-in-iam-roles")
        .says(&["The IAM roles list isnt specified or it doesnt contain a default IAM Role"]),
    help: "List it in `IamRoles` too.",
    example: "
          Type: AWS::RedshiftServerless::Namespace
          Properties:
        >   DefaultIamRoleArn: arn:aws:iam::111122223333:role/load
        +   IamRoles: ['arn:aws:iam::111122223333:role/load']
    ",
});

coded!(COPY_REGION {
    rule: SETTING,
    name: "copy-leaves-region",
    evidence: preflight("pf-redshiftserverless-snapshot-copy-destination-region-self"),
    help: "Copy the snapshots to another region.",
    example: "
          Type: AWS::RedshiftServerless::Namespace
        - Properties: {SnapshotCopyConfigurations: [{DestinationRegion: eu-west-1}]}
        + Properties: {SnapshotCopyConfigurations: [{DestinationRegion: eu-west-2}]}
          === request.yaml
          regions: [eu-west-1]
    ",
});

check!(Resource, [NAMESPACE], [SETTING], |cx, namespace| {
    check_default_role(cx, namespace);
    let is_own = |name: &str| cx.region().is_some_and(|own| own.name() == name);
    for (region, _) in namespace.texts("SnapshotCopyConfigurations/*/DestinationRegion").filter(|(_, it)| is_own(it)) {
        cx.report(&COPY_REGION, region, format!("`DestinationRegion` is {REGIONS}, where the namespace itself is"));
    }
});

fn check_default_role(cx: &Cx, namespace: &Resource) {
    let created = |role| cx.target(role).filter(|it| it.type_name == "AWS::IAM::Role").map(|it| it.index);
    let roles = namespace.at("IamRoles/*");
    for default in namespace.present("DefaultIamRoleArn").into_iter().filter(|role| !role.is("")) {
        let listed = roles.iter().filter(|&&role| {
            let are_two_made = created(default).zip(created(role)).is_some_and(|(a, b)| a != b);
            let are_two_written = default.text().zip(role.text()).is_some_and(|(a, b)| a != b);
            !are_two_made && !are_two_written
        });
        let unlisted = cx.guards().without(default.guard, cx.guards().any(listed.map(|role| role.guard)));
        let message = format!("`DefaultIamRoleArn` is {}, which `IamRoles` lacks", default.shown());
        cx.report_use(&DEFAULT_ROLE, default, message).only_if(unlisted);
    }
}

#[rustfmt::skip]
constraints!([WORKGROUP], SETTING, [
    at_most("BaseCapacity", "MaxCapacity").when(Above("MaxCapacity", 0.0)).help("Raise `MaxCapacity`.")
        .named("base-within-max", preflight("pf-redshiftserverless-max-capacity-ge-base")),
    port_in_bands().named("workgroup-port", preflight("pf-redshiftserverless-port-range")
        .says(&["Amazon Redshift Serverless doesn't support ports outside of the range (5431-5455) and (8191-8215)"])),
    one_of("PricePerformanceTarget/Level", &["1", "25", "50", "75", "100"])
        .named("price-performance-level", preflight("pf-redshiftserverless-price-performance-level-enum")
            .says(&["The specified pricePerformanceTargetLevel is invalid."])),
]);

coded!(THREE_ZONES {
    rule: SETTING,
    name: "enhanced-routing-needs-three-zones",
    evidence: preflight("pf-redshiftserverless-workgroup-subnet-az-count")
        .says(&["Each subnet should be in a different Availability Zone."]),
    help: "Add a subnet in a third zone.",
    example: "
          Type: AWS::RedshiftServerless::Workgroup
          Properties:
            EnhancedVpcRouting: true
        -   SubnetIds: [!ImportValue one, !ImportValue two]
        +   SubnetIds: [!ImportValue one, !ImportValue two, !ImportValue three]
    ",
});

check!(Resource, [WORKGROUP], [SETTING], |cx, workgroup| {
    for (routing, _) in workgroup.booleans_or("EnhancedVpcRouting", false).filter(|&(_, is_on)| is_on) {
        for list in workgroup.present("SubnetIds") {
            if let Some(covered @ 1..) = zones_below_three(cx, list) {
                let message =
                    format!("`SubnetIds` covers {}, but `EnhancedVpcRouting` needs 3", count(covered, "zone"));
                cx.report_use(&THREE_ZONES, list, message).given(routing);
            }
        }
    }
});

/// The most zones that a list of subnets can cover, if that is surely less than three.
fn zones_below_three<'a>(cx: &'a Cx, list: Value<'a>) -> Option<usize> {
    list.items()?;
    let mut distinct: Vec<Value> = Vec::new();
    for zone in list.at("*").into_iter().flat_map(|subnet| zones(cx, subnet)) {
        if !distinct.iter().any(|earlier| earlier.is_same(&zone)) {
            distinct.push(zone);
        }
        if distinct.len() == 3 || zone.shape() == Shape::List {
            return None;
        }
    }
    Some(distinct.len())
}
