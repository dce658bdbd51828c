//! What names refer to: variables, locals, paths, and what other blocks are given.

use std::rc::Rc;

use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, Traversal, TraversalOperator};

use super::eval::{Outcome, Scope};
use super::module::Declaration;
use super::types::Type;
use super::value::{Data, Value};
use crate::inputs::text::TracedText;
use crate::source::{FileId, Span};

/// The first names that mean something in a module, besides resource types.
const KEYWORDS: [&str; 10] =
    ["var", "local", "data", "module", "path", "terraform", "each", "count", "self", "ephemeral"];
pub const S3_OBJECTS: [&str; 2] = ["aws_s3_object", "aws_s3_bucket_object"];

impl Scope<'_, '_> {
    pub fn name(&self, name: &str, span: Span) -> Value {
        let given = || self.vars.map(|vars| vars.get(name, span).unwrap_or_else(|| self.fail(span)));
        self.bound(name).cloned().or_else(given).unwrap_or_else(|| Data::Unknown.at(span))
    }

    /// Whether Terraform is sure to know nothing by this name.
    pub fn lacks(&self, name: &str, has_attribute: bool) -> bool {
        let may_be_resource_type = || name.contains('_') || self.instance.module.resources(name).next().is_some();
        self.bound(name).is_none()
            && match self.vars {
                Some(vars) => vars.members().is_some_and(|vars| vars.get(name).is_none()),
                None => !(KEYWORDS.contains(&name) || (has_attribute && may_be_resource_type())),
            }
    }

    pub fn traversal(&self, traversal: &Traversal, span: Span) -> Value {
        let root =
            traversal.expr.as_variable().filter(|name| self.vars.is_none() && self.bound(name.as_str()).is_none());
        let (start, used) = match root {
            Some(root) => {
                let attributes = traversal.operators.iter().map_while(|operator| match operator.value() {
                    TraversalOperator::GetAttr(name) => Some(name.as_str()),
                    _ => None,
                });
                let names: Vec<_> = [root.as_str()].into_iter().chain(attributes).take(4).collect();
                self.reference(&names, span).unwrap_or_else(|| (Data::Unknown.at(span), 0))
            }
            None => (self.eval(&traversal.expr), 0),
        };
        self.follow(start, &traversal.operators[used..], span)
    }

    fn follow(&self, mut value: Value, operators: &[Decorated<TraversalOperator>], span: Span) -> Value {
        if !self.spend(operators.len(), span) {
            return Data::Unknown.at(span);
        }
        for (index, operator) in operators.iter().enumerate() {
            let found = match operator.value() {
                TraversalOperator::GetAttr(name) => value.get(name.as_str(), span),
                TraversalOperator::LegacyIndex(index) => value.get(&index.value().to_string(), span),
                TraversalOperator::Index(key) => match self.eval(key).text() {
                    Some(key) => value.get(&key, span),
                    None => Some(Data::Unknown.at(span)),
                },
                TraversalOperator::FullSplat(_) | TraversalOperator::AttrSplat(_) => {
                    return self.splat(&value, operator.value(), &operators[index + 1..], span).at(span);
                }
            };
            value = found.unwrap_or_else(|| self.fail(span));
        }
        if !value.is_known {
            self.note(Outcome::Doubtful);
        }
        value
    }

    fn splat(
        &self,
        value: &Value,
        splat: &TraversalOperator,
        rest: &[Decorated<TraversalOperator>],
        span: Span,
    ) -> Data {
        // After the older `.*`, an index picks from the resulting list.
        let is_for_each_item = matches!(splat, TraversalOperator::FullSplat(_))
            || rest.iter().all(|operator| matches!(operator.value(), TraversalOperator::GetAttr(_)));
        match value.items() {
            _ if !is_for_each_item => Data::Unknown,
            Some(items) if self.spend(value.weight, span) => {
                if items.is_empty() && !rest.is_empty() {
                    // Terraform still holds the rest against the type of the items.
                    self.note(Outcome::Doubtful);
                }
                Data::List(items.iter().map(|item| self.follow(item.clone(), rest, span)).collect())
            }
            _ => Data::UnknownList,
        }
    }

    /// The value that a reference starts with, and how many attributes that takes.
    fn reference(&self, names: &[&str], span: Span) -> Option<(Value, usize)> {
        let module = self.instance.module;
        let text = |text| self.paid(Data::text(text, span).at(span));
        // With `count` or `for_each`, what follows a block's name is the key of an instance.
        let single =
            |key| module.find(key).filter(|block| block.attribute("count").or(block.attribute("for_each")).is_none());
        Some(match *names {
            ["var", name, ..] => (self.variable(module.variable(name)?), 1),
            ["local", name, ..] => {
                module.locals.get(name).map(|&(file, expression)| (self.declared(file, expression), 1))?
            }
            ["path", "module", ..] if !self.instance.path.is_empty() => (text(&self.instance.path), 1),
            ["path", "module" | "root", ..] => (text("."), 1),
            ["path", "cwd", ..] => {
                let mut folder = TracedText::computed(".", span);
                folder.is_approximate = true;
                (Data::Text(Rc::new(folder)).at(span), 1)
            }
            ["data", ty, name, attribute] => (self.data_source(ty, single(["data", ty, name])?, attribute, span)?, 3),
            [ty, name, attribute, ..] => {
                let attribute = if S3_OBJECTS.contains(&ty) && attribute == "id" { "key" } else { attribute };
                (self.as_provided(self.argument(single(["resource", ty, name])?, attribute)?), 2)
            }
            _ => return None,
        })
    }

    /// The provider converts an argument to a type of its own, adds to a map, and works out a null.
    fn as_provided(&self, argument: Value) -> Value {
        let data = match &self.paid(argument.clone()).data {
            Data::Map(members) => Data::OpenMap(members.map(|member| self.convert(member, &Type::Unsure))),
            Data::Null => Data::Unknown,
            _ => return self.convert(&argument, &Type::Unsure),
        };
        data.at(argument.span).concealed_if(argument.is_secret)
    }

    fn data_source(&self, ty: &str, source: &Declaration, attribute: &str, span: Span) -> Option<Value> {
        match (ty, attribute) {
            ("local_file", "content") => self.read_file(&self.argument(source, "filename")?, span),
            ("template_file", "rendered") => {
                let file = self.whole_file(&self.argument(source, "template")?)?;
                let vars = self.argument(source, "vars").unwrap_or_else(|| Data::Map(Default::default()).at(span));
                self.fill_file(file, &vars, span)
            }
            _ => None,
        }
    }

    /// What another block of the module is given.
    pub fn argument(&self, declaration: &Declaration, name: &str) -> Option<Value> {
        declaration.attributes.get(name).map(|&(file, expression)| self.declared(file, expression))
    }

    fn declared(&self, file: FileId, expression: &Expression) -> Value {
        let scope = self.in_file(file);
        self.once(scope.span(expression), || scope.eval(expression))
    }

    /// Works a value out once for each instance of the module. One that depends on itself is unknown.
    pub fn once(&self, place: Span, work_out: impl FnOnce() -> Value) -> Value {
        let known = &self.instance.known;
        if let Some(value) = known.borrow().get(&place) {
            return value.clone();
        }
        known.borrow_mut().insert(place, Data::Unknown.at(place));
        // No `try` catches a failure in what it merely refers to.
        let (value, _) = self.attempt(false, work_out);
        known.borrow_mut().insert(place, value.clone());
        value
    }

    /// The region of the AWS provider with this alias, or of the default one.
    pub fn region(&self, alias: Option<&str>) -> Option<String> {
        match self.instance.module.find(["provider", "aws", alias.unwrap_or_default()]) {
            Some(provider) => self.paid(self.argument(provider, "region")?).public_text().map(String::from),
            None if alias.is_none() => self.instance.region.clone(),
            None => None,
        }
    }
}
