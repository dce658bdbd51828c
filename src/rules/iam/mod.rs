//! The policy language, wherever a policy stands, and IAM's own resources.

mod dialect;
mod visit;

pub use dialect::Kind;
pub use visit::{PolicyDocument, one_or_many, policies};

use super::{check, document};

check!(Resource, [], [document::JSON_SYNTAX], |cx, resource| {
    for (written, _) in visit::written_policies(resource) {
        document::read_checked(cx, written);
    }
});
