//! The ways in which one resource names another: by ARN, by name or by URL. Many schemas take any string
//! for these, and `Ref` gives a different one for each type.

use super::{Cx, schema};
use crate::eval::{Draft, Value};
use crate::registry::Piece;
use crate::report::Rule;
use crate::report::words::any_of;

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// An ARN of one of these services, as ARNs spell them. With none, of any service.
    Arn(&'static [&'static str]),
    /// A name or an id: neither an ARN nor a URL.
    Name,
    Url,
}

/// What a value is known to be.
enum Found<'a> {
    Arn { service: Option<&'a str> },
    Name,
    Url,
}

impl<'a> Found<'a> {
    fn of(value: &Value<'a>) -> Option<Self> {
        match value.pieces()[..] {
            [Piece::Known(start), ..] if start.starts_with("http://") || start.starts_with("https://") => {
                Some(Self::Url)
            }
            [Piece::Known(start), ref rest @ ..] if start.starts_with("arn:") => {
                Some(Self::Arn { service: service_field(start, rest) })
            }
            [Piece::Known(start), _, ..] if ["arn:", "https://", "http://"].iter().any(|it| it.starts_with(start)) => {
                None
            }
            [Piece::Known(""), ..] | [Piece::Any, ..] | [] => None,
            _ => Some(Self::Name),
        }
    }
}

/// The third field of an ARN, which is known even where the partition before it is not.
fn service_field<'a>(start: &'a str, rest: &[Piece<'a>]) -> Option<&'a str> {
    let fields = match (start.strip_prefix("arn:")?.split_once(':'), rest) {
        (Some((_, fields)), _) => fields,
        (None, [Piece::Word, Piece::Known(":"), Piece::Known(service), Piece::Known(":"), ..]) => return Some(service),
        (None, [Piece::Word, Piece::Known(fields), ..]) => fields.strip_prefix(':')?,
        _ => return None,
    };
    fields.split_once(':').map(|(service, _)| service)
}

/// The service of a value that is surely an ARN: written out, built, or read from a resource.
pub fn arn_service<'a>(value: &Value<'a>) -> Option<&'a str> {
    match Found::of(value)? {
        Found::Arn { service } => service,
        Found::Name | Found::Url => None,
    }
}

impl Kind {
    fn admits(self, found: &Found) -> bool {
        match (self, found) {
            (Self::Arn(services), Found::Arn { service }) => {
                services.is_empty() || service.is_none_or(|service| services.contains(&service))
            }
            (Self::Name, Found::Name) | (Self::Url, Found::Url) => true,
            _ => false,
        }
    }

    /// Reports a value that is surely of another kind. The finding has a help only if the resource that the
    /// value is read from gives the right kind too.
    pub fn check<'c, 'a>(self, cx: &'c Cx<'a>, rule: &'static Rule, value: Value) -> Option<Draft<'c, 'a>> {
        let found = Found::of(&value).filter(|found| !self.admits(found))?;
        let (is, wanted) = (self.describe(&found), self.wanted());
        let message = format!("`{}` takes {wanted}, but {} is {is}", value.name, value.shown());
        let mut finding = cx.report(rule, value, message);
        schema::suggest_attribute(cx, &mut finding, value, |other| {
            Found::of(&other).is_some_and(|other| self.admits(&other))
        });
        Some(finding)
    }

    fn wanted(self) -> String {
        match self {
            Self::Arn([]) => "an ARN".to_owned(),
            Self::Arn(services) => format!("an ARN of the service {}", any_of(services)),
            Self::Name => "a name or id".to_owned(),
            Self::Url => "a URL".to_owned(),
        }
    }

    fn describe(self, found: &Found) -> String {
        match (self, found) {
            (Self::Arn(_), Found::Arn { service: Some(service) }) => format!("one of {}", any_of([service])),
            (_, Found::Arn { .. }) => "an ARN".to_owned(),
            (_, Found::Url) => "a URL".to_owned(),
            (Self::Url, Found::Name) => "no URL".to_owned(),
            (_, Found::Name) => "no ARN".to_owned(),
        }
    }
}
