//! The fields of an ARN, as far as they are known.

use std::borrow::Cow;

use crate::eval::{Part, Value};
use crate::registry::{Piece, Region, Shape};

/// In an outline, some text with no colon in it.
const WORD: char = '\u{1}';
/// In an outline, any text at all.
const ANY: char = '\u{2}';

/// A string in which each unknown part, and each policy variable, is one stand-in character.
pub struct Outline<'a> {
    text: Cow<'a, str>,
    /// It opens with an unknown, such as another ARN, which hides how many colons it has.
    opens_unknown: bool,
}

/// Each field is None where it is not wholly known.
#[derive(Clone, Copy, Debug)]
pub struct Arn<'t> {
    pub partition: Option<&'t str>,
    pub service: Option<&'t str>,
    pub region: Option<&'t str>,
    pub account: Option<&'t str>,
    pub resource: Option<&'t str>,
    /// The resource up to its first unknown part.
    pub resource_start: &'t str,
}

impl<'a> Outline<'a> {
    /// None unless the value is surely a string.
    pub fn of(value: Value<'a>) -> Option<Self> {
        if let Some(text) = value.text() {
            return Some(Self::of_text(text));
        }
        (value.shape() == Shape::Scalar).then(|| {
            let mut text = String::with_capacity(64);
            for piece in value.pieces() {
                match piece {
                    Piece::Known(known) => text.push_str(&without_variables(known)),
                    Piece::Word => text.push(WORD),
                    Piece::Any => text.push(ANY),
                }
            }
            Self { text: text.into(), opens_unknown: matches!(value.parts().next(), Some(Part::Hole(_))) }
        })
    }

    pub fn of_text(text: &'a str) -> Self {
        Self { text: without_variables(text), opens_unknown: false }
    }

    /// False only if it surely does not start with `arn:`.
    pub fn may_be_arn(&self) -> bool {
        self.text.starts_with("arn:") || self.text.split_once(ANY).is_some_and(|(start, _)| "arn:".starts_with(start))
    }

    /// Whether it starts like an ARN but surely has fewer than six fields.
    pub fn lacks_fields(&self) -> bool {
        self.text.starts_with("arn:") && !self.text.contains(ANY) && !self.has_all_fields()
    }

    fn has_all_fields(&self) -> bool {
        self.text.bytes().filter(|&byte| byte == b':').nth(4).is_some()
    }

    /// None unless it starts with `arn:`.
    pub fn arn(&self) -> Option<Arn<'_>> {
        let mut rest = self.text.strip_prefix("arn:")?;
        // Where all the colons are written out, no unknown part is taken to hold another.
        if let Some(at) = rest.find(ANY).filter(|_| self.opens_unknown || !self.has_all_fields()) {
            rest = &rest[..at + ANY.len_utf8()];
        }
        let mut fields = rest.splitn(5, ':');
        let [partition, service, region, account, resource] = std::array::from_fn(|_| fields.next());
        let [partition, service, region, account, whole] = [partition, service, region, account, resource]
            .map(|field| field.filter(|field| !field.contains([WORD, ANY])));
        let resource_start = resource.and_then(|resource| resource.split([WORD, ANY]).next()).unwrap_or_default();
        Some(Arn { partition, service, region, account, resource: whole, resource_start })
    }
}

impl Arn<'_> {
    /// False only if its resource surely does not start so.
    pub fn resource_may_start_with(&self, prefix: &str) -> bool {
        self.resource_start.starts_with(prefix) || (self.resource.is_none() && prefix.starts_with(self.resource_start))
    }

    /// Its partition, if that is surely not the region's. With no region, if it is none of AWS's.
    pub fn foreign_partition(&self, region: Option<Region>) -> Option<&str> {
        self.partition.filter(|partition| !has_wildcard(partition)).filter(|&partition| match region {
            Some(region) => partition != region.partition(),
            None => partition != "aws" && !partition.starts_with("aws-"),
        })
    }
}

/// Whether an ARN's partition, region or account is the very text `${AWS::…}`, for want of an `Fn::Sub`.
pub fn has_unfilled_field(value: Value) -> bool {
    let before = value.text().filter(|text| text.contains('$')).and_then(|text| text.split_once("${AWS::"));
    before.is_some_and(|(before, _)| before.starts_with("arn:") && before.matches(':').count() < 5)
}

pub fn has_wildcard(text: &str) -> bool {
    text.bytes().any(|byte| byte == b'*' || byte == b'?')
}

pub fn is_account_id(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The colon in `${aws:username}` divides no fields.
fn without_variables(text: &str) -> Cow<'_, str> {
    if !text.contains('$') {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, (_, after))) =
        rest.split_once("${").and_then(|(before, inside)| Some((before, inside.split_once('}')?)))
    {
        plain.push_str(before);
        plain.push(WORD);
        rest = after;
    }
    (plain + rest).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_variable_is_one_unknown_part() {
        let outline = Outline::of_text("arn:aws:iam::${aws:PrincipalAccount}:user/${aws:username}");
        let arn = outline.arn().unwrap();
        assert_eq!((arn.service, arn.region, arn.account), (Some("iam"), Some(""), None));
        assert_eq!((arn.resource, arn.resource_start), (None, "user/"));
        assert!(Outline::of_text("arn:aws:s3::${aws:username}").lacks_fields());
    }
}
