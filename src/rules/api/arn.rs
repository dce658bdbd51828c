//! The fields of an ARN, as far as they are known.

use smallvec::SmallVec;

use crate::eval::{Part, Value};
use crate::registry::{Piece, Shape};

/// `arn`, partition, service, region, account and resource.
const FIELDS: usize = 6;

/// A string as known and unknown pieces. Each policy variable is an unknown one.
pub struct Outline<'a> {
    pieces: SmallVec<[Piece<'a>; 8]>,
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

/// One field of an ARN while it is read.
#[derive(Clone, Copy, Default)]
struct Field<'a> {
    start: &'a str,
    has_more: bool,
}

impl<'a> Field<'a> {
    fn push(&mut self, text: &'a str) {
        if self.start.is_empty() && !self.has_more {
            self.start = text;
        } else {
            self.has_more |= !text.is_empty();
        }
    }
}

impl<'a> Outline<'a> {
    /// None unless the value is surely a string.
    pub fn of(value: Value<'a>) -> Option<Self> {
        if let Some(text) = value.text() {
            return Some(Self::of_text(text));
        }
        let opens_unknown = matches!(value.parts().next(), Some(Part::Hole(_)));
        if value.shape() == Shape::Scalar { Some(Self::of_pieces(value.pieces(), opens_unknown)) } else { None }
    }

    pub fn of_text(text: &'a str) -> Self {
        Self::of_pieces([Piece::Known(text)], false)
    }

    fn of_pieces(given: impl IntoIterator<Item = Piece<'a>>, opens_unknown: bool) -> Self {
        let mut pieces = SmallVec::new();
        for mut piece in given {
            // The colon in `${aws:username}` divides no fields.
            while let Piece::Known(text) = piece
                && let Some((before, after)) = around_variable(text)
            {
                pieces.extend([Piece::Known(before), Piece::Word]);
                piece = Piece::Known(after);
            }
            pieces.push(piece);
        }
        Self { pieces, opens_unknown }
    }

    /// None if an unknown part decides it. The prefix holds a colon, which no word does.
    pub fn starts_with(&self, mut prefix: &str) -> Option<bool> {
        for piece in &self.pieces {
            match *piece {
                Piece::Known(text) if text.starts_with(prefix) => return Some(true),
                Piece::Known(text) if prefix.starts_with(text) => prefix = &prefix[text.len()..],
                Piece::Known(_) | Piece::Word => break,
                Piece::Any => return None,
            }
        }
        Some(false)
    }

    /// Whether it starts like an ARN but surely has fewer than six fields.
    pub fn lacks_fields(&self) -> bool {
        let is_closed = self.pieces.iter().all(|piece| !matches!(piece, Piece::Any));
        self.starts_with("arn:") == Some(true) && is_closed && !self.has_all_fields()
    }

    fn has_all_fields(&self) -> bool {
        let known =
            self.pieces.iter().filter_map(|piece| if let Piece::Known(text) = piece { Some(text) } else { None });
        known.flat_map(|text| text.matches(':')).nth(FIELDS - 2).is_some()
    }

    /// None unless it surely starts with `arn:`.
    pub fn arn(&self) -> Option<Arn<'a>> {
        self.starts_with("arn:").filter(|&is_arn| is_arn)?;
        let (mut fields, mut last) = ([Field::default(); FIELDS], 0);
        // Where all the colons are written out, no unknown part is taken to hold another.
        let may_hide_colons = self.opens_unknown || !self.has_all_fields();
        for piece in &self.pieces {
            if let Piece::Known(text) = *piece {
                for (index, text) in (last..).zip(text.splitn(FIELDS - last, ':')) {
                    fields[index].push(text);
                    last = index;
                }
                continue;
            }
            fields[last].has_more = true;
            if may_hide_colons && matches!(piece, Piece::Any) {
                break;
            }
        }
        let [_, partition, service, region, account, resource] = std::array::from_fn(|index| {
            if index <= last && !fields[index].has_more { Some(fields[index].start) } else { None }
        });
        Some(Arn { partition, service, region, account, resource, resource_start: fields[FIELDS - 1].start })
    }
}

impl Arn<'_> {
    /// False only if its resource surely does not start so.
    pub fn resource_may_start_with(&self, prefix: &str) -> bool {
        self.resource_start.starts_with(prefix) || (self.resource.is_none() && prefix.starts_with(self.resource_start))
    }

    /// Its partition, if that is surely not the region's. With no region, if it is none of AWS's.
    pub fn foreign_partition(&self, own: Option<&str>) -> Option<&str> {
        self.partition.filter(|partition| !has_wildcard(partition)).filter(|&partition| match own {
            Some(own) => partition != own,
            None => partition != "aws" && !partition.starts_with("aws-"),
        })
    }
}

/// False only if it is surely a string that does not start with `arn:`.
pub fn may_be_arn(value: Value) -> bool {
    Outline::of(value).is_none_or(|outline| outline.starts_with("arn:") != Some(false))
}

/// The service of a value that is surely an ARN: written out, built, or read from a resource.
pub fn arn_service<'a>(value: &Value<'a>) -> Option<&'a str> {
    Outline::of(*value)?.arn()?.service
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

/// The text before the first `${…}`, and that after it.
fn around_variable(text: &str) -> Option<(&str, &str)> {
    let range = crate::source::variables(text).next()?.range;
    Some((&text[..range.start], &text[range.end..]))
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
