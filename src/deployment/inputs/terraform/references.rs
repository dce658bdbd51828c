//! What names refer to: variables, locals, paths, and what other blocks are given.

use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, Traversal, TraversalOperator};

use super::eval::Scope;
use super::module::Declaration;
use super::value::{Data, Value};
use crate::source::{FileId, Span};

/// The first names that mean something in a module, besides resource types.
const KEYWORDS: [&str; 10] =
    ["var", "local", "data", "module", "path", "terraform", "each", "count", "self", "ephemeral"];
pub const S3_OBJECTS: [&str; 2] = ["aws_s3_object", "aws_s3_bucket_object"];

impl Scope<'_, '_> {
    pub fn name(&self, name: &str, span: Span) -> Value {
        let given = || self.vars.map(|vars| vars.get(Some(name), span));
        self.bound(name).cloned().or_else(given).unwrap_or_else(|| Data::Unknown.at(span))
    }

    /// Whether Terraform is sure to know nothing by this name.
    pub fn lacks(&self, name: &str, has_attribute: bool) -> bool {
        let may_be_resource_type =
            || name.contains('_') || self.instance.module.resources.keys().any(|(ty, _)| *ty == name);
        self.bound(name).is_none()
            && match self.vars {
                Some(vars) => vars.members().is_some_and(|vars| !vars.contains_key(name)),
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
        for (index, operator) in operators.iter().enumerate() {
            value = match operator.value() {
                TraversalOperator::GetAttr(name) => value.get(Some(name.as_str()), span),
                TraversalOperator::LegacyIndex(index) => value.get(Some(&index.value().to_string()), span),
                TraversalOperator::Index(key) => value.get(self.eval(key).text().as_deref(), span),
                TraversalOperator::FullSplat(_) | TraversalOperator::AttrSplat(_) => {
                    return self.splat(&value, operator.value(), &operators[index + 1..], span).at(span);
                }
            };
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
        let is_plain = rest.iter().all(|operator| matches!(operator.value(), TraversalOperator::GetAttr(_)));
        match value.items() {
            Some(items) if is_plain && self.spend(value.weight.saturating_mul(rest.len() + 1), span) => {
                Data::List(items.iter().map(|item| self.follow(item.clone(), rest, span)).collect())
            }
            // After the older `.*`, an index picks from the resulting list.
            _ if is_plain || matches!(splat, TraversalOperator::FullSplat(_)) => Data::UnknownList,
            _ => Data::Unknown,
        }
    }

    /// The value that a reference starts with, and how many attributes that takes.
    fn reference(&self, names: &[&str], span: Span) -> Option<(Value, usize)> {
        let module = self.instance.module;
        let text = |text| Data::text(text, span).at(span);
        Some(match *names {
            ["var", name, ..] => {
                let declaration = module.variables.get(name)?;
                (self.once(declaration.header(), || self.in_file(declaration.file).variable(name, declaration)), 1)
            }
            ["local", name, ..] => {
                module.locals.get(name).map(|&(file, expression)| (self.declared(file, expression), 1))?
            }
            ["path", "module", ..] => (text(&self.instance.path), 1),
            ["path", "root" | "cwd", ..] => (text("."), 1),
            ["data", ty, name, attribute] => {
                (self.data_source(ty, module.data_sources.get(&(ty, name))?, attribute, span)?, 3)
            }
            [ty, name, attribute, ..] => {
                let attribute = if S3_OBJECTS.contains(&ty) && attribute == "id" { "key" } else { attribute };
                // The provider works out an argument that is set to null.
                (self.argument(module.resources.get(&(ty, name))?, attribute).filter(|value| !value.is_null())?, 2)
            }
            _ => return None,
        })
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
        Some(self.declared(declaration.file, declaration.attribute(name)?))
    }

    fn declared(&self, file: FileId, expression: &Expression) -> Value {
        let scope = self.in_file(file);
        self.once(scope.span(expression), || scope.eval(expression))
    }

    /// Works a value out once for each instance of the module. One that depends on itself is unknown.
    fn once(&self, place: Span, work_out: impl FnOnce() -> Value) -> Value {
        let known = &self.instance.known;
        if let Some(value) = known.borrow().get(&place) {
            return value.clone();
        }
        known.borrow_mut().insert(place, Data::Unknown.at(place));
        let value = work_out();
        known.borrow_mut().insert(place, value.clone());
        value
    }

    /// The region of the AWS provider with this alias, or of the default one.
    pub fn region(&self, alias: Option<&str>) -> Option<String> {
        let is_meant = |provider: &&Declaration| provider.attribute("alias").and_then(Expression::as_str) == alias;
        match self.instance.module.aws_providers.iter().find(is_meant) {
            Some(provider) => self.argument(provider, "region")?.text().map(String::from),
            None => self.instance.region.clone().filter(|_| alias.is_none()),
        }
    }
}
