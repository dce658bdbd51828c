//! The region of an ARN, for the services that hold it against another than the stack's.

use crate::eval::Value;
use crate::rules::Cx;
use crate::rules::api::arn::Outline;

/// None where it is unknown, or the ARN has none.
pub fn region_of<'v>(cx: &Cx, arn: Value<'v>) -> Option<&'v str> {
    let written = Outline::of(arn)?.arn()?.region;
    let own = || cx.target(arn).and(cx.region()).map(|region| region.name());
    written.or_else(own).filter(|region| !region.is_empty())
}
