//! Inputs that several tests share.

/// A valid template with no properties.
pub const MINIMAL: &str = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n";
/// It does not parse, for the indentation of line 4.
pub const BROKEN: &str = "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n   Properties: {}\n";
pub const VALID: &str =
    "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: 5 # short\n";
/// [`VALID`] with a slip on line 5 that has a safe fix.
pub const SLIPPED: &str =
    "Resources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySecond: 5 # short\n";
pub const WITH_DELAY: &str = "Parameters:\n  Delay:\n    Type: Number\nResources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: !Ref Delay\n";

/// A parameter file for [`WITH_DELAY`].
pub fn delay(value: &str) -> String {
    format!(r#"[{{"ParameterKey": "Delay", "ParameterValue": "{value}"}}]"#)
}
