//! Evaluates expressions as far as the files allow. Anything else is unknown.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use hcl_edit::expr::{Expression, ForExpr, Object, ObjectKey};
use hcl_edit::template::Template;
use hcl_edit::{Decorated, Ident};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hcl::{Fault, Parser, span_of};
use super::module::{Declaration, Instance};
use super::value::{Data, Member, Members, Value, parse_number};
use crate::budget::Budget;
use crate::diagnostic::Sink;
use crate::inputs::Discovery;
use crate::inputs::text::TracedText;
use crate::source::{FileId, Files, Span};

/// Instances of one block with `count` or `for_each` that are checked.
const MOST_REPETITIONS: usize = 25;

/// What all of a request's Terraform shares.
pub struct Interpreter<'e> {
    pub files: &'e Files<'e>,
    pub sink: &'e Sink,
    pub budget: &'e Budget,
    pub parser: Parser,
    /// Each file that `templatefile()` was given.
    pub parsed_templates: RefCell<FxHashMap<FileId, Result<Rc<Template>, Fault>>>,
    pub read_files: RefCell<FxHashSet<FileId>>,
    /// Where secrets are written.
    pub masked: RefCell<BTreeSet<Span>>,
    bytes_left: Cell<usize>,
    depth: Cell<usize>,
    /// Of the expression that is being attempted.
    outcome: Cell<Outcome>,
    /// Terraform would pass over a failure here: within `try` or `can`, or in a branch that is not taken.
    is_forgiving: Cell<bool>,
}

/// Whether Terraform can evaluate an expression. The worst of its parts counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    #[default]
    Succeeds,
    /// Some part is unknown, and so may fail.
    Doubtful,
    Fails(Span),
}

impl<'e> Interpreter<'e> {
    pub fn new<'a: 'e, 'r: 'e>(discovery: &Discovery<'a, 'r>) -> Self {
        let Discovery { files, sink, budget, .. } = *discovery;
        let (parsed_templates, read_files, masked, depth, outcome, is_forgiving) = Default::default();
        let bytes_left = Cell::new(budget.limits.evaluation_bytes);
        let parser = Parser::new(budget);
        Self {
            files,
            sink,
            budget,
            parser,
            parsed_templates,
            read_files,
            masked,
            bytes_left,
            depth,
            outcome,
            is_forgiving,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.bytes_left.get() == 0 || self.budget.is_stopped()
    }
}

/// Names that `for`, `count`, `for_each` or `templatefile()` bring into scope.
pub type Bindings = Members;

#[derive(Clone, Copy)]
pub struct Scope<'s, 'e> {
    pub interpreter: &'s Interpreter<'e>,
    pub instance: &'s Instance<'e>,
    pub file: FileId,
    /// Within a file that is being filled in, the values for it. The module's own names are then out of sight.
    pub vars: Option<&'s Value>,
    bindings: Option<(&'s Bindings, &'s Scope<'s, 'e>)>,
}

impl<'s, 'e> Scope<'s, 'e> {
    pub fn new(interpreter: &'s Interpreter<'e>, instance: &'s Instance<'e>, file: FileId) -> Self {
        Self { interpreter, instance, file, vars: None, bindings: None }
    }

    pub fn with<'b>(&'b self, bindings: &'b Bindings) -> Scope<'b, 'e> {
        Scope { bindings: Some((bindings, self)), ..*self }
    }

    /// The module's own scope, within another of its files.
    pub fn in_file(&self, file: FileId) -> Self {
        Self::new(self.interpreter, self.instance, file)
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
        let Interpreter { bytes_left, sink, .. } = self.interpreter;
        let before = bytes_left.replace(bytes_left.get().saturating_sub(bytes));
        if before > 0 && bytes_left.get() == 0 {
            sink.unchecked(
                span,
                "Terraform's values grow past the limit `evaluation_bytes` here; the rest are unknown",
            );
        }
        !self.interpreter.is_spent()
    }

    /// Whether so much work would leave room for as much again.
    pub fn can_afford(&self, bytes: usize) -> bool {
        bytes <= self.interpreter.bytes_left.get() / 2
    }

    pub fn note(&self, outcome: Outcome) {
        self.interpreter.outcome.update(|so_far| so_far.max(outcome));
    }

    /// The value of an expression on which Terraform is sure to fail.
    pub fn fail(&self, span: Span) -> Value {
        self.note(Outcome::Fails(span));
        Data::Unknown.at(span)
    }

    pub fn is_forgiving(&self) -> bool {
        self.interpreter.is_forgiving.get()
    }

    /// Does some work apart, so that its outcome is not that of the expression around it.
    pub fn attempt<T>(&self, is_forgiving: bool, work: impl FnOnce() -> T) -> (T, Outcome) {
        let interpreter = self.interpreter;
        let (outer, was_forgiving) = (interpreter.outcome.take(), interpreter.is_forgiving.replace(is_forgiving));
        let result = work();
        interpreter.is_forgiving.set(was_forgiving);
        (result, interpreter.outcome.replace(outer))
    }

    /// An argument of a block, in whichever file it is written.
    pub fn setting(&self, declaration: &Declaration, name: &str) -> Option<Value> {
        let &(file, expression) = declaration.attributes.get(name)?;
        Some(Self { file, ..*self }.eval(expression))
    }

    /// An argument of a stack resource, unless it is null. If Terraform would fail on it, the report says so.
    pub fn stack_setting(&self, resource: &Declaration, name: &str) -> Option<Value> {
        let (value, outcome) = self.attempt(false, || self.setting(resource, name));
        if let Outcome::Fails(span) = outcome {
            let reason = format!("with the values seen here, Terraform fails on this part of `{name}`");
            self.interpreter.sink.unchecked(span, reason);
        }
        value.filter(|value| !value.is_null()).map(|value| self.paid(value))
    }

    pub fn eval(&self, expression: &Expression) -> Value {
        let span = self.span(expression);
        let (depth, deepest) = (&self.interpreter.depth, self.interpreter.budget.limits.nesting);
        let mut value = Data::Unknown.at(span);
        if depth.get() < deepest && self.spend(size_of::<Value>(), span) {
            depth.update(|depth| depth + 1);
            let computed = self.compute(expression, span);
            depth.update(|depth| depth - 1);
            if computed.depth < deepest {
                value = computed;
            }
        }
        if !value.is_known {
            self.note(Outcome::Doubtful);
        }
        value
    }

    fn compute(&self, expression: &Expression, span: Span) -> Value {
        let data = match expression {
            Expression::Null(_) => Data::Null,
            Expression::Bool(truth) => Data::Bool(*truth.value()),
            // The parser's own number may have lost digits.
            Expression::Number(_) => Data::number(parse_number(self.interpreter.files.text(span))),
            Expression::String(text) if self.spend(span.range().len(), span) => {
                return self
                    .paid(Data::Text(Rc::new(TracedText::unquoted(text, span, self.interpreter.files))).at(span));
            }
            Expression::String(_) => Data::Unknown,
            Expression::Array(items) if self.spend(items.len(), span) => {
                Data::List(items.iter().map(|item| self.eval(item)).collect())
            }
            Expression::Array(_) => Data::UnknownList,
            Expression::Object(object) => return self.object(object, span),
            Expression::StringTemplate(template) => return self.quoted(template, span),
            Expression::HeredocTemplate(heredoc) => self.heredoc(heredoc, span),
            Expression::Parenthesis(inner) => return self.eval(inner.inner()),
            Expression::Variable(name) => return self.name(name.as_str(), span),
            Expression::Traversal(traversal) => return self.traversal(traversal, span),
            Expression::Conditional(conditional) => return self.conditional(conditional, span),
            Expression::FuncCall(call) => return self.call(call, span),
            Expression::UnaryOp(operation) => return self.unary(operation, span),
            Expression::BinaryOp(operation) => return self.binary(operation, span),
            Expression::ForExpr(comprehension) => match self.comprehension(comprehension, span) {
                Some(value) => return value,
                None if comprehension.key_expr.is_some() => Data::unknown_map(),
                None => Data::UnknownList,
            },
        };
        data.at(span)
    }

    /// The value, if there is room to walk it.
    pub fn paid(&self, value: Value) -> Value {
        if self.spend(value.weight, value.span) { value } else { value.blurred().at(value.span) }
    }

    /// A map with a secret key is secret as a whole.
    fn keyed(&self, map: Value, has_secret_key: bool) -> Value {
        if has_secret_key { self.paid(map).concealed_if(true) } else { map }
    }

    fn object(&self, object: &Object, span: Span) -> Value {
        let (mut members, mut is_open, mut has_secret_key) = (Vec::new(), false, false);
        for (key, item) in object.iter() {
            let name = match key {
                ObjectKey::Ident(name) => Some(name.as_str().to_owned()),
                // A bare keyword is a name too.
                ObjectKey::Expression(Expression::Null(_)) => Some("null".to_owned()),
                ObjectKey::Expression(key) => {
                    let key = self.eval(key);
                    has_secret_key |= key.holds_secret;
                    key.text().map(String::from)
                }
            };
            let member =
                Member { key_span: self.span(key), written: self.span(item.expr()), value: self.eval(item.expr()) };
            match name.filter(|name| self.spend(name.len() + size_of::<Member>(), member.key_span)) {
                Some(name) => members.push((name, member)),
                None => is_open = true,
            }
        }
        let members = Rc::new(members.into_iter().collect());
        self.keyed(if is_open { Data::OpenMap(members) } else { Data::Map(members) }.at(span), has_secret_key)
    }

    /// The bindings for each turn of a `for`.
    pub fn turns(
        &self,
        key_name: Option<&Decorated<Ident>>,
        value_name: &Decorated<Ident>,
        collection: &Expression,
    ) -> Option<Vec<Bindings>> {
        let (collection, span) = (self.eval(collection), self.span(collection));
        let pairs = self.paid(collection).pairs()?;
        let bind = |name: &Decorated<Ident>, value| (name.as_str().to_owned(), Member::new(span, value));
        let turn =
            |(key, value)| key_name.map(|name| bind(name, key)).into_iter().chain([bind(value_name, value)]).collect();
        let each = size_of::<[Member; 4]>() + value_name.len() + key_name.map_or(0, |name| name.len());
        if !self.spend(pairs.len().saturating_mul(each), span) {
            return None;
        }
        Some(pairs.into_iter().map(turn).collect())
    }

    fn comprehension(&self, comprehension: &ForExpr, span: Span) -> Option<Value> {
        let ForExpr { intro, key_expr, value_expr, cond, grouping, .. } = comprehension;
        let (mut items, mut has_secret_key) = (Vec::new(), false);
        let mut groups = BTreeMap::<String, (Span, Vec<Value>)>::new();
        let turns = self.turns(intro.key_var.as_ref(), &intro.value_var, &intro.collection_expr)?;
        if turns.is_empty() && cond.is_some() {
            // Terraform tries the condition even then.
            self.note(Outcome::Doubtful);
        }
        for bindings in turns {
            let scope = self.with(&bindings);
            if !cond.as_ref().map_or(Some(true), |cond| scope.eval(&cond.expr).truth())? {
                continue;
            }
            let value = scope.eval(value_expr);
            let Some(key) = key_expr.as_ref().map(|key| scope.eval(key)) else {
                items.push(value);
                continue;
            };
            has_secret_key |= key.holds_secret;
            let name = key.text().filter(|name| self.spend(name.len() + size_of::<Member>(), key.span))?;
            let (_, group) = groups.entry(name.into()).or_insert((key.span, Vec::with_capacity(1)));
            group.push(value);
            if group.len() > 1 && !grouping {
                return Some(self.fail(span));
            }
        }
        if key_expr.is_none() {
            return Some(Data::List(items.into()).at(span));
        }
        let written = self.span(value_expr);
        let members = groups.into_iter().filter_map(|(name, (key_span, mut group))| {
            let value = if *grouping { Data::List(group.into()).at(written) } else { group.pop()? };
            Some((name, Member { key_span, written, value }))
        });
        Some(self.keyed(Data::map(members).at(span), has_secret_key))
    }

    /// The instances of a block: what each adds to the address, and its `count` or `each`.
    /// An unknown number of them is one, of which nothing is known.
    pub fn repetitions(&self, block: &Declaration) -> Vec<(String, Bindings)> {
        let count = self.setting(block, "count");
        let is_counted = count.is_some();
        let Some(given) = count.or_else(|| self.setting(block, "for_each")) else {
            return vec![Default::default()];
        };
        let span = block.header;
        let named = |name: &str, value: Value| (name.to_owned(), Member::new(span, value));
        let object = |name, members: Vec<_>| Bindings::from_iter([named(name, Data::map(members).at(span))]);
        let known: Option<Vec<_>> = if is_counted {
            let instance = |index: u32| {
                (format!("[{index}]"), object("count", vec![named("index", Data::Number(index.into()).at(given.span))]))
            };
            given.index().map(|count| (0..).take(count.min(MOST_REPETITIONS + 1)).map(instance).collect())
        } else {
            let instance = |(key, value): (Value, Value)| {
                let label = key.public_text().map_or("[sensitive]".to_owned(), |key| format!("[{key:?}]"));
                (label, object("each", vec![named("key", key), named("value", value)]))
            };
            self.paid(given).pairs().map(|pairs| pairs.into_iter().take(MOST_REPETITIONS + 1).map(instance).collect())
        };
        let mut known = known.unwrap_or_else(|| vec![Default::default()]);
        if known.len() > MOST_REPETITIONS {
            known.truncate(MOST_REPETITIONS);
            self.interpreter.sink.unchecked(span, format!("only the first {MOST_REPETITIONS} instances were checked"));
        }
        known
    }
}
