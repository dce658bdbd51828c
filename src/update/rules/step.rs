//! One resource that is changed in place, for the rules on what its service will not do.

use super::Judge;
use crate::catalogue::Constraint;
use crate::diagnostic::Filing;
use crate::eval::{Data, Guard, Guards, Resource, Value};
use crate::update::fate::Fate;
use crate::update::when::When;

pub struct Step<'j, 'a> {
    pub judge: &'j Judge<'j, 'a>,
    pub fate: &'j Fate<'a>,
    pub old: &'a Resource<'a>,
    pub new: &'a Resource<'a>,
    /// It is on both sides, and surely not replaced.
    pub in_place: Guard,
}

/// A value as it is deployed, what it becomes, and when that is so.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub old: Value<'a>,
    pub new: Value<'a>,
    pub when: When,
}

impl<'j, 'a> Step<'j, 'a> {
    pub fn of(judge: &'j Judge<'j, 'a>, fate: &'j Fate<'a>) -> Option<Self> {
        let in_place = judge.comparison.guards().without(fate.kept, fate.replaced.possibly);
        if !fate.sent.is_possible() || !in_place.is_possible() {
            return None;
        }
        Some(Self { judge, fate, old: fate.old?, new: fate.new?, in_place })
    }

    pub fn guards(&self) -> &'a Guards<'a> {
        self.judge.comparison.guards()
    }

    /// Of two sets of alternatives, the first pair that the test holds for. It stands for all such pairs.
    fn find_among(
        &self,
        were: &[Value<'a>],
        are: &[Value<'a>],
        test: impl Fn(Value<'a>, Value<'a>, Guard) -> When,
    ) -> Option<Edit<'a>> {
        let pairs = are.iter().flat_map(|&new| were.iter().map(move |&old| (old, new)));
        let edits = pairs.filter_map(|(old, new)| {
            let both = self.guards().all([self.in_place, old.guard, new.guard]);
            let when = if both.is_possible() { test(old, new, both) } else { When::NEVER };
            if when.is_possible() { Some(Edit { old, new, when }) } else { None }
        });
        edits.reduce(|first, next| Edit { when: first.when.or(self.guards(), next.when), ..first })
    }

    /// Where the value at a path goes from one to another for which the test holds.
    pub fn find(&self, path: &'a str, test: impl Fn(Value<'a>, Value<'a>) -> bool) -> Option<Edit<'a>> {
        let when = |old, new, both| if test(old, new) { When::surely(both) } else { When::NEVER };
        self.find_among(&self.old.at(path), &self.new.at(path), when)
    }

    pub fn shrinks(&self, path: &'a str) -> Option<Edit<'a>> {
        self.find(path, |old, new| old.number().zip(new.number()).is_some_and(|(was, is)| is < was))
    }

    /// Where a property changes. Leaving it out stands for its default, if that is known.
    pub fn changes(&self, path: &'a str, default: Option<&'a str>) -> Option<Edit<'a>> {
        self.changes_between(&self.old.properties, &self.new.properties, path, default)
    }

    /// Likewise within two parts that stand for each other, such as an index.
    pub fn changes_between(
        &self,
        old: &Value<'a>,
        new: &Value<'a>,
        path: &'a str,
        default: Option<&'a str>,
    ) -> Option<Edit<'a>> {
        let filled = |value: Value<'a>| match default {
            Some(default) if value.is_absent() => value.with(Data::string(default)),
            _ => value,
        };
        self.find_among(&old.at(path), &new.at(path), |was, is, both| {
            let differences = self.judge.comparison.differences(filled(was).into(), filled(is).into(), both);
            When::any(
                self.guards(),
                differences.iter().map(|it| if it.is_cosmetic { it.when.unsure() } else { it.when }),
            )
        })
    }

    /// The edit where the new side meets a test too. None if it never does.
    pub fn given(&self, edit: Edit<'a>, path: &'a str, test: impl Fn(&Value<'a>) -> bool) -> Option<Edit<'a>> {
        let holds = self.guards().any(self.new.at(path).iter().filter(|it| test(it)).map(|it| it.guard));
        let when = edit.when.within(self.guards(), holds);
        if when.is_possible() { Some(Edit { when, ..edit }) } else { None }
    }

    /// Reports on the value that was changed.
    pub fn refuse(&self, broken: &'static Constraint, edit: Edit<'a>, message: String) -> Filing<'j> {
        let span = self.judge.comparison.cause(edit.old, edit.new);
        let reach = self.guards().and(self.in_place, edit.new.reach);
        let mut finding = self.judge.report(broken, (self.fate, span), (edit.when, reach), message);
        if !edit.new.is_absent() && span != edit.new.key_span {
            finding.related(edit.new.span, format!("used here, for `{}`", edit.new.name));
        }
        finding
    }

    /// For a property that cannot change at all.
    pub fn refuse_change(&self, broken: &'static Constraint, edit: Edit<'a>, property: &str) -> Filing<'j> {
        self.refuse(broken, edit, format!("`{property}` of `{}` cannot be changed once it exists", self.new.name))
    }

    /// For a number or a version that cannot go this way.
    pub fn refuse_move(&self, broken: &'static Constraint, edit: Edit<'a>, verb: &str) -> Filing<'j> {
        let (property, was, is) = (edit.new.name, edit.old.shown(), edit.new.shown());
        self.refuse(broken, edit, format!("`{property}` of `{}` cannot {verb} from {was} to {is}", self.new.name))
    }
}

/// Whether the new version is an earlier one. `17` is no earlier than `17.9`.
pub fn goes_back(old: Value, new: Value) -> bool {
    let Some((was, is)) = old.text().zip(new.text()) else { return false };
    let first_difference = was.split(['.', '_']).zip(is.split(['.', '_'])).find(|(was, is)| was != is);
    first_difference
        .is_some_and(|(was, is)| matches!((was.parse::<u32>(), is.parse::<u32>()), (Ok(was), Ok(is)) if is < was))
}
