//! How the states of a definition, or of one branch, lead to each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Layout;
use super::rules::{STATE_NAME, TRANSITION, UNREACHABLE};
use super::{Language, Machine};
use crate::eval::{Data, Value};
use crate::report::words::quote;
use crate::rules::names::Names;

const LONGEST_NAME: usize = 80;
const EXITS: [&str; 4] = ["Next", "Default", "Choices/*/Next", "Catch/*/Next"];

fn may_end(state: &Value) -> bool {
    let is_terminal = |name| name == "Succeed" || name == "Fail";
    state.get("Type").text().is_none_or(is_terminal)
        || state.at("End").iter().any(|end| !end.is_absent() && end.boolean() != Some(false))
}

impl<'v> Machine<'v, '_> {
    pub(super) fn check_flow(&mut self, flow: Value<'v>, layout: &Layout, language: Language) {
        // Only a graph that is wholly known and otherwise right says what cannot be reached.
        let mut is_sound = self.check_fields(flow, layout, language);
        let declared = flow.get("States");
        let Data::Map { is_open, .. } = declared.data else { return };
        let (states, names) = (declared.at("*"), Names::of_keys(self.cx, [declared]));
        let starts = self.targets(&names, flow.at("StartAt"), &mut is_sound);
        let mut exits = FxHashMap::<&str, Vec<&str>>::default();
        for &state in &states {
            self.check_name(state);
            is_sound &= self.check_state(state, language);
            let targets = self.targets(&names, EXITS.iter().flat_map(|path| state.at(path)), &mut is_sound);
            exits.entry(state.name).or_default().extend(targets);
        }
        if is_sound && !is_open && self.check_reached(&states, starts, &exits) && !states.iter().any(may_end) {
            self.report(&TRANSITION, declared, "none of these `States` ends the run".to_owned())
                .aws_nth(1, &[])
                .help("Give the last state `End: true`, or lead to a `Succeed` state.");
        }
    }

    fn targets(&self, names: &Names, exits: impl IntoIterator<Item = Value<'v>>, is_sound: &mut bool) -> Vec<&'v str> {
        let mut targets = Vec::new();
        for exit in exits.into_iter().filter(|exit| !exit.is_absent()) {
            let Some(name) = exit.text() else {
                *is_sound = false;
                continue;
            };
            let message = || format!("`{}` is {}, but no state here has that name", exit.name, quote(name));
            if let Some(mut finding) = names.require(self.cx, &TRANSITION, (exit, name), message) {
                finding.aws(&[name]);
                *is_sound = false;
            }
            targets.push(name);
        }
        targets
    }

    /// Of a run of states that nothing leads to, only the first is at fault.
    fn check_reached(&self, states: &[Value], starts: Vec<&'v str>, exits: &FxHashMap<&str, Vec<&'v str>>) -> bool {
        let mut reached = FxHashSet::default();
        let spread = |reached: &mut FxHashSet<&'v str>, mut pending: Vec<&'v str>| {
            while let Some(name) = pending.pop() {
                if reached.insert(name) {
                    pending.extend(exits.get(name).into_iter().flatten());
                }
            }
        };
        spread(&mut reached, starts);
        let led_to: FxHashSet<_> = exits.values().flatten().copied().collect();
        let (inner, heads): (Vec<&Value>, Vec<&Value>) = states.iter().partition(|state| led_to.contains(state.name));
        let mut is_whole = true;
        for state in heads.into_iter().chain(inner) {
            if !reached.contains(state.name) {
                let message = format!("nothing leads to the state {}", quote(state.name));
                self.report(&UNREACHABLE, state.key(), message).aws(&[state.name]);
                spread(&mut reached, exits.get(state.name).cloned().unwrap_or_default());
                is_whole = false;
            }
        }
        is_whole
    }

    fn check_name(&mut self, state: Value<'v>) {
        let (name, length) = (state.name, state.name.chars().count());
        if length > LONGEST_NAME {
            let message =
                format!("the state name {} has {length} characters, but may have {LONGEST_NAME}", quote(name));
            self.report(&STATE_NAME, state.key(), message);
        } else if let Some(earlier) = self.states.insert(name, state) {
            let message = format!("another state of this definition is named {} too", quote(name));
            self.report(&STATE_NAME, state.key(), message).given(earlier.key()).aws(&[name]);
        }
    }
}
