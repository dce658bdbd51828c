//! The types that a parameter may have.

use std::sync::LazyLock;

use crate::registry::{Attribute, Form, Shape};

/// A parameter type whose values CloudFormation looks up in the account.
#[derive(Debug)]
pub struct AwsType {
    pub name: &'static str,
    /// For a message: "a subnet id".
    pub noun: &'static str,
    /// What its ids start with. Empty for names.
    pub prefix: &'static str,
    pub facts: Attribute,
}

impl AwsType {
    /// The resource type under which an inventory lists such values.
    pub fn resource_type(&self) -> &'static str {
        self.name.rsplit_once("::").map_or(self.name, |(resource_type, _)| resource_type)
    }

    pub fn is_zone(&self) -> bool {
        self.name == "AWS::EC2::AvailabilityZone::Name"
    }
}

static AWS_TYPES: LazyLock<[AwsType; 10]> = LazyLock::new(|| {
    [
        ("AWS::EC2::AvailabilityZone::Name", "an availability zone", "", ""),
        ("AWS::EC2::Image::Id", "an AMI id", "ami-", "AWS::EC2::Image.Id"),
        ("AWS::EC2::Instance::Id", "an instance id", "i-", ""),
        ("AWS::EC2::KeyPair::KeyName", "a key pair's name", "", ""),
        ("AWS::EC2::SecurityGroup::GroupName", "a security group's name", "", ""),
        ("AWS::EC2::SecurityGroup::Id", "a security group id", "sg-", "AWS::EC2::SecurityGroup.Id"),
        ("AWS::EC2::Subnet::Id", "a subnet id", "subnet-", "AWS::EC2::Subnet.Id"),
        ("AWS::EC2::Volume::Id", "a volume id", "vol-", ""),
        ("AWS::EC2::VPC::Id", "a VPC id", "vpc-", "AWS::EC2::VPC.Id"),
        ("AWS::Route53::HostedZone::Id", "a hosted zone id", "", ""),
    ]
    .map(|(name, noun, prefix, kind): (_, _, &str, &str)| {
        let form = if prefix.is_empty() { Form::Any } else { Form::Prefixed(prefix.to_owned()) };
        let kinds = [kind].into_iter().filter(|kind| !kind.is_empty()).map(str::to_owned).collect();
        AwsType {
            name,
            noun,
            prefix,
            facts: Attribute { name: name.to_owned(), shape: Shape::Scalar, kinds, form, is_not_text: false },
        }
    })
});

#[derive(Clone, Copy, Debug, Default)]
pub struct ParameterType {
    /// `Any` where the type has been reported.
    pub shape: Shape,
    pub is_number: bool,
    pub aws: Option<&'static AwsType>,
    /// The caller gives a key in Parameter Store, and `Ref` gives what is stored there.
    pub is_stored: bool,
    /// CloudFormation takes it, though no guide lists it.
    pub is_undocumented: bool,
}

impl ParameterType {
    pub fn parse(name: &str) -> Option<Self> {
        match within(name, "AWS::SSM::Parameter::Value<") {
            Some(stored) => {
                let unlisted = Self { shape: Shape::Any, is_undocumented: true, ..Self::default() };
                Some(Self { is_stored: true, ..Self::parse_plain(stored).unwrap_or(unlisted) })
            }
            None => Self::parse_plain(name),
        }
    }

    fn parse_plain(name: &str) -> Option<Self> {
        let list = Self { shape: Shape::List, ..Self::default() };
        match within(name, "List<") {
            Some(member) if member.starts_with("AWS::SSM::Parameter::Value<") => None,
            Some(member) => Some(
                Self::parse_scalar(member)
                    .map_or(Self { is_undocumented: true, ..list }, |member| Self { shape: Shape::List, ..member }),
            ),
            None if name == "CommaDelimitedList" => Some(list),
            None => Self::parse_scalar(name),
        }
    }

    fn parse_scalar(name: &str) -> Option<Self> {
        let scalar = Self { shape: Shape::Scalar, ..Self::default() };
        match name {
            "String" | "AWS::SSM::Parameter::Name" => Some(scalar),
            "Number" => Some(Self { is_number: true, ..scalar }),
            _ => AWS_TYPES.iter().find(|aws| aws.name == name).map(|aws| Self { aws: Some(aws), ..scalar }),
        }
    }

    /// The names to offer for one that is wrong.
    pub fn common_names() -> impl Iterator<Item = &'static str> {
        let basic = [
            "String",
            "Number",
            "CommaDelimitedList",
            "List<Number>",
            "AWS::SSM::Parameter::Name",
            "AWS::SSM::Parameter::Value<String>",
        ];
        basic.into_iter().chain(AWS_TYPES.iter().map(|aws| aws.name))
    }

    /// Whether the text that a caller gives is split at commas.
    pub fn takes_list(self) -> bool {
        self.shape == Shape::List && !self.is_stored
    }

    /// The members of a list, or else the text itself.
    pub fn members(self, text: &str) -> Vec<&str> {
        if self.takes_list() { text.split(',').map(str::trim).collect() } else { vec![text] }
    }
}

fn within<'a>(name: &'a str, opening: &str) -> Option<&'a str> {
    name.strip_prefix(opening)?.strip_suffix('>')
}
