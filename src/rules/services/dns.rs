//! Domain names, as Route 53, CloudFront and ACM compare them.

use crate::eval::{Part, Value};

/// A name in lower case and without a last dot, with `${Name}` for each unknown part. Two that are equal are
/// surely the same name.
pub fn canonical(name: Value) -> Option<String> {
    let is_named = |part| !matches!(part, Part::Hole(unknown) if unknown.label().is_none());
    let is_comparable =
        name.parts().next().is_some() && name.parts().all(is_named) && name.is_same(&name) && !name.is("");
    is_comparable.then(|| name.render().trim_end_matches('.').to_ascii_lowercase())
}

/// Whether a name is surely neither the domain nor below it.
pub fn is_outside(name: Value, domain: Value) -> bool {
    match (name.text().and(canonical(name)), domain.text().and(canonical(domain))) {
        (Some(name), Some(domain)) => !name.strip_suffix(&domain).is_some_and(|it| it.is_empty() || it.ends_with('.')),
        _ => false,
    }
}

/// Whether a certificate for one canonical name is good for another. A `*` stands for one label.
pub fn covers(certified: &str, name: &str) -> bool {
    certified == name
        || certified.strip_prefix("*.").is_some_and(|rest| name.split_once('.').is_some_and(|it| it.1 == rest))
}
