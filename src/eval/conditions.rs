//! Conditions and the assertions of `Rules`, as guards.

use super::expressions::Slot;
use super::{Choice, Data, Guard, Stack, Value};
use crate::catalogue::rule;
use crate::registry::Shape;
use crate::template::{Assertion, EQUALS_ERROR, Expr, Test};

rule!(ASSERTION_FAILS {
    id: "assertion-fails",
    constraint: (
        "assertion-holds",
        documented(
            "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/00342ed8/doc_source/rules-section-structure.md"
        )
    ),
    category: Parameters,
    summary: "The parameter values do not meet an assertion of the template's `Rules`.",
    explanation: "CloudFormation checks the `Rules` section against the given values before it creates or changes anything.",
    cure: "Change the values as the assertion's description says.",
    example: "
          Parameters:
            Stage: {Type: String}
          Rules:
            NotTheLab:
              Assertions:
        >       - Assert: !Not [!Equals [!Ref Stage, lab]]
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
          === request.yaml
        - parameter_sets: [{parameters: {Stage: lab}}]
        + parameter_sets: [{parameters: {Stage: dev}}]
    ",
});

impl<'a> Stack<'a> {
    /// Works out the conditions and the assertions, once the arguments are bound.
    pub fn start(&self) {
        for &index in &self.template.condition_order {
            let condition = &self.template.conditions[index];
            let test = || self.within(condition.name, || self.test(&condition.test));
            // Only what uses a condition on the region depends on the region.
            self.watch().observe(|| self.conditions[index].get_or_init(self.watch(), test));
        }
        for assertion in &self.template.assertions {
            self.assume(assertion);
        }
    }

    /// A condition that is unknown, or part of a cycle, may or may not hold.
    pub fn condition(&self, index: Option<usize>) -> Guard {
        index.and_then(|index| self.conditions[index].get(self.watch())).unwrap_or_else(|| self.undecided())
    }

    fn undecided(&self) -> Guard {
        self.guards().and(self.guard, self.unknown_guard())
    }

    /// It is named after its place, so that both sides of an update take it to come out the same.
    fn unknown_guard(&self) -> Guard {
        let part = self.part.get();
        let number = *self.undecided.borrow_mut().entry(part).and_modify(|count| *count += 1).or_default();
        let name = self.session.arena.alloc_str(&format!("{part}#{number}"));
        self.guards().equals(self.guards().named(self.id, name, false), "true")
    }

    /// An assertion that the values at hand cannot meet is a finding. Any other rules some values out.
    fn assume(&self, assertion: &Assertion<'a>) {
        let (guards, assumed) = (self.guards(), &self.session.assumed);
        let failing = guards.without(self.test(&assertion.applies), self.test(&assertion.test));
        if !guards.implies(guards.and(self.guard, assumed.get()), failing) {
            return assumed.set(guards.without(assumed.get(), failing));
        }
        let mut finding = self.report_at(
            &ASSERTION_FAILS,
            assertion.span,
            self.guard,
            format!("the values fail the rule `{}`", assertion.rule_name),
        );
        finding.help(assertion.description.map_or(ASSERTION_FAILS.rule.explanation.to_owned(), |description| {
            format!("The template says: {description}")
        }));
    }

    /// When the test holds, within the stack's own guard.
    fn test(&self, test: &Test<'a>) -> Guard {
        let guards = self.guards();
        match *test {
            Test::Unknown => self.undecided(),
            Test::Constant(holds) => guards.and(self.guard, Guard::from_bool(holds)),
            Test::Condition(index) => self.condition(Some(index)),
            Test::Not(test) => guards.without(self.guard, self.test(test)),
            Test::And(tests) => guards.all(tests.iter().map(|test| self.test(test))),
            Test::Or(tests) => guards.any(tests.iter().map(|test| self.test(test))),
            Test::Equals(sides) => self.sides_equal(sides),
            Test::Contains([list, text]) => self.contains(
                self.side(list, Shape::List, "what `Fn::Contains` searches"),
                self.side(text, Shape::Scalar, "what it looks for"),
            ),
            Test::EachMemberEquals([list, text]) => {
                let text = self.side(text, Shape::Scalar, "what each member must equal");
                self.each_member(self.side(list, Shape::List, "what `Fn::EachMemberEquals` tests"), |member| {
                    self.equals(member, text)
                })
            }
            Test::EachMemberIn([list, allowed]) => {
                let allowed = self.side(allowed, Shape::List, "what each member must be in");
                self.each_member(self.side(list, Shape::List, "what `Fn::EachMemberIn` tests"), |member| {
                    self.contains(allowed, member)
                })
            }
        }
    }

    fn side(&self, expr: &Expr<'a>, shape: Shape, role: &str) -> Choice<'a> {
        self.operand(self.tested(expr), shape, role, None)
    }

    fn tested(&self, expr: &Expr<'a>) -> Choice<'a> {
        self.evaluate(expr, Slot { name: "", key_span: expr.span, reach: self.guard })
    }

    fn sides_equal(&self, sides: &[Expr<'a>; 2]) -> Guard {
        let string = |side| self.operand(side, Shape::Scalar, "each side of `Fn::Equals`", Some(EQUALS_ERROR));
        let [a, b] = sides.each_ref().map(|side| self.tested(side));
        // Comparing two lists is one mistake.
        let is_list = |side: Choice| side.each().any(|side| side.shape() == Shape::List);
        self.equals(
            string(a),
            if is_list(a) && is_list(b) { b.or_unknown().with(Data::OPAQUE).into() } else { string(b) },
        )
    }

    /// When two strings are equal.
    pub fn equals(&self, a: Choice<'a>, b: Choice<'a>) -> Guard {
        let guards = self.guards();
        let pairs = a.each().flat_map(|a| b.each().map(move |b| (a, b)));
        let equal_pair = |(a, b): (Value<'a>, Value<'a>)| match self.alternatives_equal(a, b) {
            Guard::NEVER => Guard::NEVER,
            equal => guards.all([equal, a.guard, b.guard]),
        };
        guards.any(pairs.map(equal_pair))
    }

    fn alternatives_equal(&self, a: Value<'a>, b: Value<'a>) -> Guard {
        let guards = self.guards();
        if let Some(is_equal) = a.test_text(|a| b.test_text(|b| a == b)).flatten() {
            return Guard::from_bool(is_equal);
        }
        let variable_of = |value: Value<'a>| {
            value.unknown().and_then(|unknown| unknown.variable).or_else(|| self.derive("text", &[value]))
        };
        match (a.text().map(|text| (b, text))).or(b.text().map(|text| (a, text))) {
            Some((other, text)) if other.least_length() > text.chars().count() || !fits_around(other, text) => {
                Guard::NEVER
            }
            Some((other, text)) => {
                variable_of(other).map_or_else(|| self.unknown_guard(), |variable| guards.equals(variable, text))
            }
            None if a.is_same(&b) => Guard::ALWAYS,
            None => self
                .derive("equals", &[a, b])
                .map_or_else(|| self.unknown_guard(), |variable| guards.equals(variable, "true")),
        }
    }

    fn contains(&self, list: Choice<'a>, text: Choice<'a>) -> Guard {
        let is_unequal = self.each_member(list, |member| self.guards().without(self.guard, self.equals(member, text)));
        self.guards().without(self.guard, is_unequal)
    }

    fn each_member(&self, list: Choice<'a>, test: impl Fn(Choice<'a>) -> Guard) -> Guard {
        let guards = self.guards();
        let holds = |list: Value<'a>| match list.items() {
            Some(items) if self.session.charge(items.len()) => guards.all(items.iter().map(|&item| test(item))),
            _ => self.unknown_guard(),
        };
        guards.any(list.each().map(|list| guards.and(list.guard, holds(list))))
    }
}

/// False if the known start or end of a partly known string rules the text out.
fn fits_around(value: Value, text: &str) -> bool {
    let is_at =
        |part, test: fn(&str, &str) -> bool| !matches!(part, Some(super::Part::Known(known)) if !test(text, known));
    is_at(value.parts().next(), |text, known| text.starts_with(known))
        && is_at(value.parts().last(), |text, known| text.ends_with(known))
}
