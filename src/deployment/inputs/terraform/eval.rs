//! Evaluates expressions as far as the files allow. Anything else is unknown.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bumpalo::Bump;
use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, Object, ObjectKey, UnaryOperator};
use hcl_edit::structure::Block;
use hcl_edit::template::Template;
use hcl_edit::{Decorated, Ident};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hcl::span_of;
use super::module::Instance;
use super::value::{Data, Member, Members, Value};
use crate::budget::Budget;
use crate::deployment::inputs::Inputs;
use crate::deployment::inputs::text::TracedText;
use crate::report::Sink;
use crate::source::{FileId, Files, Span};

/// Instances of one block with `count` or `for_each` that are checked.
const MOST_REPETITIONS: usize = 25;

/// What all of a request's Terraform shares.
pub struct Evaluator<'e> {
    pub arena: &'e Bump,
    pub files: &'e Files<'e>,
    pub sink: &'e Sink,
    pub budget: &'e Budget,
    /// Each file that `templatefile()` was given. None if it does not parse.
    pub parsed_templates: RefCell<FxHashMap<FileId, Option<Rc<Template>>>>,
    pub read_files: RefCell<FxHashSet<FileId>>,
    bytes_left: Cell<usize>,
    depth: Cell<usize>,
}

impl<'e> Evaluator<'e> {
    pub fn new<'a: 'e, 'r: 'e>(inputs: &Inputs<'a, 'r>) -> Self {
        let Inputs { arena, files, sink, budget, .. } = *inputs;
        let (parsed_templates, read_files, depth) = Default::default();
        let bytes_left = Cell::new(budget.limits.evaluation_bytes);
        Self { arena, files, sink, budget, parsed_templates, read_files, bytes_left, depth }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes_left.get() == 0 || self.budget.is_stopped()
    }
}

/// Names that `for`, `count`, `for_each` or `templatefile()` bring into scope.
pub type Bindings = Members;

#[derive(Clone, Copy)]
pub struct Scope<'s, 'e> {
    pub evaluator: &'s Evaluator<'e>,
    pub instance: &'s Instance<'e>,
    pub file: FileId,
    /// Within a file that is being filled in, the values for it. The module's own names are then out of sight.
    pub vars: Option<&'s Value>,
    bindings: Option<(&'s Bindings, &'s Scope<'s, 'e>)>,
}

impl<'s, 'e> Scope<'s, 'e> {
    pub fn new(evaluator: &'s Evaluator<'e>, instance: &'s Instance<'e>, file: FileId) -> Self {
        Self { evaluator, instance, file, vars: None, bindings: None }
    }

    pub fn with<'b>(&'b self, bindings: &'b Bindings) -> Scope<'b, 'e> {
        Scope { bindings: Some((bindings, self)), ..*self }
    }

    /// The module's own scope, within another of its files.
    pub fn in_file(&self, file: FileId) -> Self {
        Self::new(self.evaluator, self.instance, file)
    }

    pub fn bound(&self, name: &str) -> Option<&'s Value> {
        let (bindings, outer) = self.bindings?;
        bindings.get(name).map(|member| &member.value).or_else(|| outer.bound(name))
    }

    pub fn span(&self, syntax: &impl hcl_edit::Span) -> Span {
        span_of(self.file, syntax)
    }

    /// Whether there is still room for so much work.
    pub fn spend(&self, bytes: usize, span: Span) -> bool {
        let Evaluator { bytes_left, sink, .. } = self.evaluator;
        let before = bytes_left.replace(bytes_left.get().saturating_sub(bytes));
        if before > 0 && bytes_left.get() == 0 {
            sink.unchecked(
                span,
                "Terraform's values grow past the limit `evaluation_bytes` here; the rest are unknown",
            );
        }
        !self.evaluator.is_spent()
    }

    pub fn eval(&self, expression: &Expression) -> Value {
        let span = self.span(expression);
        let (depth, deepest) = (&self.evaluator.depth, self.evaluator.budget.limits.nesting);
        if depth.get() >= deepest || !self.spend(size_of::<Value>(), span) {
            return Data::Unknown.at(span);
        }
        depth.update(|depth| depth + 1);
        let value = self.compute(expression, span);
        depth.update(|depth| depth - 1);
        if value.depth < deepest { value } else { Data::Unknown.at(span) }
    }

    fn compute(&self, expression: &Expression, span: Span) -> Value {
        let data = match expression {
            Expression::Null(_) => Data::Null,
            Expression::Bool(truth) => Data::Bool(*truth.value()),
            Expression::Number(number) => number_data(number.value().as_f64()),
            Expression::String(text) if self.spend(span.range().len(), span) => {
                Data::Text(Rc::new(TracedText::unquoted(text, span, self.evaluator.files)))
            }
            Expression::String(_) => Data::Unknown,
            Expression::Array(items) => Data::List(items.iter().map(|item| self.eval(item)).collect()),
            Expression::Object(object) => self.object(object),
            Expression::StringTemplate(template) => return self.quoted(template, span),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, span),
            Expression::Parenthesis(inner) => return self.eval(inner.inner()),
            Expression::Variable(name) => return self.name(name.as_str(), span),
            Expression::Traversal(traversal) => return self.traversal(traversal, span),
            Expression::Conditional(conditional) => return self.conditional(conditional, span),
            Expression::FuncCall(call) => return self.call(call, span),
            Expression::UnaryOp(operation) => {
                let operand = self.eval(&operation.expr);
                match operation.operator.value() {
                    UnaryOperator::Neg => number_data(operand.number().map(|number| 0.0 - number)),
                    UnaryOperator::Not => operand.truth().map_or(Data::Unknown, |truth| Data::Bool(!truth)),
                }
            }
            Expression::BinaryOp(operation) => self.binary(operation, span).unwrap_or(Data::Unknown),
            Expression::ForExpr(comprehension) => self.comprehension(comprehension).unwrap_or_else(|| {
                if comprehension.key_expr.is_some() { Data::unknown_map() } else { Data::UnknownList }
            }),
        };
        data.at(span)
    }

    fn object(&self, object: &Object) -> Data {
        let (mut members, mut is_open) = (Members::new(), false);
        for (key, item) in object.iter() {
            let name = match key {
                ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
                ObjectKey::Expression(key) => self.eval(key).text().map(String::from),
            };
            let member =
                Member { key_span: self.span(key), written: self.span(item.expr()), value: self.eval(item.expr()) };
            match name.filter(|name| self.spend(name.len(), member.key_span)) {
                Some(name) => drop(members.insert(name, member)),
                None => is_open = true,
            }
        }
        if is_open { Data::OpenMap(members.into()) } else { Data::Map(members.into()) }
    }

    fn conditional(&self, conditional: &Conditional, span: Span) -> Value {
        match self.eval(&conditional.cond_expr).truth() {
            Some(true) => self.eval(&conditional.true_expr),
            Some(false) => self.eval(&conditional.false_expr),
            None => {
                let sides = [&conditional.true_expr, &conditional.false_expr].map(|side| self.eval(side));
                let is_one_kind = sides.iter().all(Value::is_list) || sides.iter().all(Value::is_map);
                if is_one_kind { sides[0].blurred() } else { Data::Unknown }.at(span)
            }
        }
    }

    fn binary(&self, operation: &BinaryOp, span: Span) -> Option<Data> {
        let (left, right) = (self.eval(&operation.lhs_expr), self.eval(&operation.rhs_expr));
        let is_affordable = |side: &Value| side.depth > 0 || self.spend(side.weight, span);
        if !is_affordable(&left) || !is_affordable(&right) {
            return None;
        }
        let arithmetic = |apply: fn(f64, f64) -> f64| Some(number_data(Some(apply(left.number()?, right.number()?))));
        let truth = match operation.operator.value() {
            BinaryOperator::Eq => left.equals(&right)?,
            BinaryOperator::NotEq => !left.equals(&right)?,
            BinaryOperator::Less => left.number()? < right.number()?,
            BinaryOperator::LessEq => left.number()? <= right.number()?,
            BinaryOperator::Greater => left.number()? > right.number()?,
            BinaryOperator::GreaterEq => left.number()? >= right.number()?,
            BinaryOperator::And => left.truth()? && right.truth()?,
            BinaryOperator::Or => left.truth()? || right.truth()?,
            BinaryOperator::Plus => return arithmetic(|a, b| a + b),
            BinaryOperator::Minus => return arithmetic(|a, b| a - b),
            BinaryOperator::Mul => return arithmetic(|a, b| a * b),
            BinaryOperator::Div => return arithmetic(|a, b| a / b),
            BinaryOperator::Mod => return arithmetic(|a, b| a % b),
        };
        Some(Data::Bool(truth))
    }

    /// The bindings for each turn of a `for`.
    pub fn turns(
        &self,
        key_name: Option<&Decorated<Ident>>,
        value_name: &Decorated<Ident>,
        collection: &Expression,
    ) -> Option<Vec<Bindings>> {
        let (collection, span) = (self.eval(collection), self.span(collection));
        let pairs = self.spend(collection.weight, span).then(|| collection.pairs())??;
        let bind = |name: &Decorated<Ident>, value| (name.as_str().to_owned(), Member::new(span, value));
        let turn =
            |(key, value)| key_name.map(|name| bind(name, key)).into_iter().chain([bind(value_name, value)]).collect();
        self.spend(pairs.len().saturating_mul(size_of::<[Member; 12]>()), span)
            .then(|| pairs.into_iter().map(turn).collect())
    }

    fn comprehension(&self, comprehension: &ForExpr) -> Option<Data> {
        let ForExpr { intro, key_expr, value_expr, cond, grouping, .. } = comprehension;
        let (mut items, mut members) = (Vec::new(), Members::new());
        for bindings in
            self.turns(intro.key_var.as_ref(), &intro.value_var, &intro.collection_expr).filter(|_| !grouping)?
        {
            let scope = self.with(&bindings);
            if !cond.as_ref().map_or(Some(true), |cond| scope.eval(&cond.expr).truth())? {
                continue;
            }
            let value = scope.eval(value_expr);
            match key_expr.as_ref().map(|key| scope.eval(key)) {
                Some(key) => {
                    let name = key.text().filter(|name| self.spend(name.len(), key.span))?;
                    members.insert(name.into(), Member { key_span: key.span, written: self.span(value_expr), value });
                }
                None => items.push(value),
            }
        }
        Some(if key_expr.is_some() { Data::Map(members.into()) } else { Data::List(items.into()) })
    }

    /// The instances of a block: what each adds to the address, and its `count` or `each`.
    /// An unknown number of them is one, of which nothing is known.
    pub fn repetitions(&self, block: &Block) -> Vec<(String, Bindings)> {
        let Some(attribute) = block.body.get_attribute("count").or(block.body.get_attribute("for_each")) else {
            return vec![Default::default()];
        };
        let (given, span) = (self.eval(&attribute.value), self.span(&attribute.value));
        let named = |name: &str, value: Value| (name.to_owned(), Member::new(span, value));
        let object = |name, members: Members| Bindings::from([named(name, Data::Map(members.into()).at(span))]);
        let known: Option<Vec<_>> = if attribute.has_key("count") {
            let instance = |index: u32| {
                (format!("[{index}]"), object("count", [named("index", Data::Number(index.into()).at(span))].into()))
            };
            given.index().map(|count| (0..).take(count.min(MOST_REPETITIONS + 1)).map(instance).collect())
        } else {
            let instance = |(key, value): (Value, Value)| {
                (
                    format!("[{:?}]", key.text().unwrap_or_default()),
                    object("each", [named("key", key), named("value", value)].into()),
                )
            };
            let pairs = self.spend(given.weight, span).then(|| given.pairs()).flatten();
            pairs.map(|pairs| pairs.into_iter().take(MOST_REPETITIONS + 1).map(instance).collect())
        };
        let mut known = known.unwrap_or_else(|| vec![Default::default()]);
        if known.len() > MOST_REPETITIONS {
            known.truncate(MOST_REPETITIONS);
            self.evaluator.sink.unchecked(span, format!("only the first {MOST_REPETITIONS} instances were checked"));
        }
        known
    }
}

/// Terraform's numbers have more digits than ours, so one that may have lost some is unknown.
pub fn number_data(number: Option<f64>) -> Data {
    const MOST_EXACT_DIGITS: usize = 15;
    let is_exact = |number: &f64| number.is_finite() && number.to_string().len() <= MOST_EXACT_DIGITS;
    number.filter(is_exact).map_or(Data::Unknown, Data::Number)
}
