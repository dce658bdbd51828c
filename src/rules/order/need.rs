//! One row of the tables on order, and the search for the resources that fit it.

use super::require_first;
use crate::catalogue::Constraint;
use crate::eval::{Part, Resource, Value};
use crate::rules::{Cx, StackCx};
use crate::template::Pseudo;

/// A type without its `AWS::`, and a path in its properties.
pub type Place = (&'static str, &'static str);

/// The `user` needs the `provider` whose value stands for the same thing as its own.
#[derive(Clone, Copy)]
pub struct Need {
    pub broken: &'static Constraint,
    pub user: Place,
    pub provider: Place,
    /// A property that both have, and that must agree too.
    pub shared: Option<&'static str>,
    /// The service that a provider's `Principal` must be.
    pub principal: Option<&'static str>,
}

pub const fn need(broken: &'static Constraint, user: Place, provider: Place) -> Need {
    Need { broken, user, provider, shared: None, principal: None }
}

impl Need {
    pub const fn sharing(self, property: &'static str) -> Self {
        Self { shared: Some(property), ..self }
    }

    pub const fn to(self, principal: &'static str) -> Self {
        Self { principal: Some(principal), ..self }
    }

    /// The providers that a setting of a user needs, each with its own value.
    pub fn providers<'a>(
        &self,
        cx: &Cx,
        (user, setting): (&Resource, Value),
        candidates: &[&'a Resource<'a>],
    ) -> Vec<(&'a Resource<'a>, Value<'a>)> {
        let agrees = |other: &Resource, key| {
            user.present(key).iter().any(|own| other.present(key).iter().any(|theirs| own.is_same(theirs)))
        };
        let admits = |other: &Resource, service| other.at("Principal").iter().any(|it| it.may_start_with(service));
        let fitting = candidates.iter().copied().take_while(|_| cx.session.charge(1)).filter(|other| {
            other.index != user.index
                && self.shared.is_none_or(|key| agrees(other, key))
                && self.principal.is_none_or(|service| admits(other, service))
        });
        let values = fitting.flat_map(|other| other.present(self.provider.1).into_iter().map(move |it| (other, it)));
        values.filter(|&(other, value)| stands_for(cx, setting, other, value)).collect()
    }
}

/// Calls `visit` for each setting that a row concerns, with the stack's resources of the provider's type.
pub fn each_setting<'a>(
    cx: &StackCx<'a>,
    needs: &[Need],
    mut visit: impl FnMut(&Need, (&'a Resource<'a>, Value<'a>), &[&'a Resource<'a>]),
) {
    // Few stacks have both types of a row.
    let mut types: Vec<_> = cx.template.resources.iter().filter_map(|it| it.type_name.strip_prefix("AWS::")).collect();
    types.sort_unstable();
    types.dedup();
    let of_type = |name| cx.stack.resources_of(&format!("AWS::{name}")).collect::<Vec<_>>();
    for need in needs.iter().filter(|need| types.contains(&need.user.0) && types.contains(&need.provider.0)) {
        let (users, candidates) = (of_type(need.user.0), &of_type(need.provider.0));
        if candidates.is_empty() {
            continue;
        }
        for user in users {
            user.present(need.user.1).into_iter().for_each(|setting| visit(need, (user, setting), candidates));
        }
    }
}

pub fn check_needs(cx: &StackCx, needs: &[Need], purpose: &str) {
    each_setting(cx, needs, |need, used, candidates| {
        require_first(cx, need.broken, used, &need.providers(cx, used, candidates), purpose);
    });
}

/// Whether a setting is the provider's value, a reference to the same resource, or an ARN that is built from it.
fn stands_for(cx: &Cx, setting: Value, provider: &Resource, value: Value) -> bool {
    match cx.target(setting).zip(cx.target(value)) {
        Some((own, theirs)) => own.index == theirs.index,
        None => !value.is("") && (setting.is_same(&value) || is_arn_of(cx, setting, provider, value)),
    }
}

/// Another account or region may have a namesake, so one that is written out must be known to be the stack's.
fn is_arn_of(cx: &Cx, arn: Value, provider: &Resource, name: Value) -> bool {
    let is_nameless = |part| matches!(part, Part::Hole(unknown) if unknown.label().is_none());
    let ends_otherwise = matches!(name.parts().last(), Some(Part::Known(end)) if !arn.may_end_with(end));
    if ends_otherwise || !arn.known_start().starts_with("arn:") || name.parts().any(is_nameless) {
        return false;
    }
    let service = provider.type_name.split("::").nth(1).unwrap_or_default().to_ascii_lowercase();
    let own = |pseudo: Pseudo| cx.pseudo(pseudo).map_or(format!("${{{}}}", pseudo.name()), str::to_owned);
    let (text, account) = (arn.render(), own(Pseudo::AccountId));
    [own(Pseudo::Region), String::new()].iter().any(|region| text.contains(&format!(":{service}:{region}:{account}:")))
        && text.strip_suffix(&name.render()).is_some_and(|start| start.ends_with([':', '/']))
}

#[cfg(test)]
pub fn assert_places_exist(needs: &[Need]) {
    for (name, path) in needs.iter().flat_map(|need| [need.user, need.provider]) {
        let facts = crate::Registry::embedded().resource_type(&format!("AWS::{name}"), None).expect(name);
        assert!(facts.schema.property(path.split('/').next().unwrap()).is_some(), "{name} has no {path}");
    }
}
