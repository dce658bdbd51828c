//! What Lambda's event filters and SNS's filter policies have in common.

use crate::eval::{Data, Value};
use crate::report::Rule;
use crate::report::words::quote;
use crate::rules::Cx;

/// Reports each field that holds neither a further object nor a list of values to match.
pub fn check_fields(cx: &Cx, rule: &'static Rule, pattern: Value) {
    let mut pending = vec![pattern];
    while let Some(object) = pending.pop().filter(|_| cx.session.charge(1)) {
        for field in object.members().unwrap_or_default().iter().flat_map(Value::each) {
            let fault = match field.data {
                Data::Map { .. } => {
                    pending.push(field);
                    continue;
                }
                Data::Scalar(_) | Data::Built(_) => format!("is {}, but must be a list of values", field.shown()),
                Data::List([]) => "is an empty list, which can match nothing".to_owned(),
                _ => continue,
            };
            let message = format!("in `{}`, {} {fault}", pattern.name, quote(field.name));
            cx.report_use(rule, field, message).help(rule.cure);
        }
    }
}
