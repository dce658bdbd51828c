//! Function calls: those that read files, choose among their arguments or convert them.

use std::rc::Rc;

use hcl_edit::expr::FuncCall;

use super::collections;
use super::decoding::Encoding;
use super::eval::{Outcome, Scope};
use super::types::Type;
use super::value::{Data, HOLE, Value};
use crate::inputs::text::TracedText;
use crate::source::{FileId, SourceFile, Span};

/// These keep each secret part apart from the rest, so that a template with one secret in it can still be checked.
/// The result of any other function is secret as a whole if anything that it is given holds a secret.
const KEEP_SECRETS_APART: [&str; 13] = [
    "chomp",
    "concat",
    "flatten",
    "format",
    "indent",
    "join",
    "jsonencode",
    "merge",
    "replace",
    "tomap",
    "tostring",
    "trimspace",
    "yamlencode",
];

impl Scope<'_, '_> {
    pub fn call(&self, call: &FuncCall, span: Span) -> Value {
        let name = if call.name.namespace.is_empty() { call.name.name.as_str() } else { "" };
        let result = match name {
            "try" | "can" => self.catch(name, call, span),
            _ => self.arguments(call, span).and_then(|arguments| {
                self.choose(name, &arguments, span).or_else(|| self.derive(name, &arguments, span))
            }),
        };
        result.unwrap_or_else(|| collections::unknown_result(name).at(span))
    }

    /// Each function's work is linear in its arguments, unless it pays for more.
    fn arguments(&self, call: &FuncCall, span: Span) -> Option<Vec<Value>> {
        let mut arguments: Vec<_> = call.args.iter().map(|argument| self.eval(argument)).collect();
        if !arguments.iter().all(|argument| self.spend(argument.weight, span)) {
            return None;
        }
        if call.args.expand_final() {
            let last = arguments.pop()?;
            arguments.extend_from_slice(last.items()?);
        }
        Some(arguments)
    }

    fn catch(&self, name: &str, call: &FuncCall, span: Span) -> Option<Value> {
        if call.args.expand_final() || (name == "can" && call.args.len() != 1) {
            return None;
        }
        for argument in call.args.iter() {
            match self.attempt(true, || self.eval(argument)) {
                (_, Outcome::Doubtful) => return None,
                (_, outcome) if name == "can" => return Some(Data::Bool(outcome == Outcome::Succeeds).at(span)),
                (value, Outcome::Succeeds) => return Some(value),
                (_, Outcome::Fails(_)) => {}
            }
        }
        Some(self.fail(span))
    }

    /// The functions whose result was written somewhere else than the call.
    fn choose(&self, name: &str, arguments: &[Value], span: Span) -> Option<Value> {
        match (name, arguments) {
            ("file", [path]) => self.read_file(path, span),
            ("templatefile", [path, vars]) => self.fill_file(self.find_file(path)?, vars, span),
            ("jsondecode", [text]) => self.decode(Encoding::Json, text),
            ("yamldecode", [text]) => self.decode(Encoding::Yaml, text),
            ("coalesce", _) => {
                let is_empty = |value: &Value| value.is_null() || value.text().is_some_and(|text| text.is_empty());
                self.unified(arguments)?.into_iter().find(|value| !is_empty(value))
            }
            ("coalescelist", _) if arguments.iter().all(|list| list.sequence().is_some() || !list.is_known) => {
                arguments.iter().find(|list| !list.items().is_some_and(<[_]>::is_empty)).cloned()
            }
            ("lookup", [map, key, default @ ..]) if map.is_map() && default.len() < 2 => {
                self.lookup(map, &key.text()?, default.first(), span)
            }
            ("element", [list, index]) => {
                let items = list.sequence()?;
                items.get(index.index()?.checked_rem(items.len())?).cloned()
            }
            ("one", [list]) => match list.items()? {
                [] => Some(Data::Null.at(span)),
                [only] => Some(only.clone()),
                _ => Some(self.fail(span)),
            },
            // What was once sensitive stays out of the report.
            ("nonsensitive", [value]) => Some(value.clone()),
            ("sensitive", [value]) => Some(self.keep_secret(value.clone())),
            _ => None,
        }
    }

    /// In a map, as against an object, the default takes the type of the members.
    fn lookup(&self, map: &Value, key: &str, default: Option<&Value>, span: Span) -> Option<Value> {
        let (found, default) = match (map.get(key, span), default) {
            (found, None) => return found.or_else(|| Some(self.fail(span))),
            (found, Some(default)) => (found, default),
        };
        let members = || map.members().into_iter().flat_map(|members| members.values());
        let is_alike = |member: &Value| std::mem::discriminant(&member.data) == std::mem::discriminant(&default.data);
        if default.is_null() || members().any(is_alike) {
            return found.or_else(|| Some(default.clone()));
        }
        if !default.is_scalar() || !members().all(Value::is_scalar) {
            self.note(Outcome::Doubtful);
        }
        let may_be_read = default.is_text() && (default.number().is_some() || default.truth().is_some());
        match found {
            None if may_be_read && members().next().is_some() => None,
            None => Some(self.convert(default, &Type::Unsure)),
            found => found,
        }
    }

    /// The functions that make a new value.
    fn derive(&self, name: &str, arguments: &[Value], span: Span) -> Option<Value> {
        let data = self
            .conversion(name, arguments, span)
            .or_else(|| self.string_function(name, arguments, span))
            .or_else(|| self.collection_function(name, arguments, span))?;
        // A value that is merely tidied or converted is still the one that was written.
        let place = match (name, arguments) {
            ("tostring" | "tonumber" | "trimspace" | "chomp", [kept]) => kept.span,
            _ => span,
        };
        let is_secret = if KEEP_SECRETS_APART.contains(&name) {
            // The keys of a map have no marks of their own.
            matches!(data, Data::Map(_) | Data::OpenMap(_)) && arguments.iter().any(|argument| argument.is_secret)
        } else {
            arguments.iter().any(|argument| argument.holds_secret)
        };
        Some(self.paid(data.at(place)).concealed_if(is_secret))
    }

    fn conversion(&self, name: &str, arguments: &[Value], span: Span) -> Option<Data> {
        let numbers = || arguments.iter().map(Value::number).collect::<Option<Vec<_>>>().map(Vec::into_iter);
        let is_word = |value: &Value| {
            value.is_text() && value.text().is_some_and(|text| !text.contains(|c: char| c.is_ascii_digit()))
        };
        Some(match (name, arguments) {
            ("tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap", [value]) if value.is_null() => {
                Data::Null
            }
            ("tostring", [value]) => Data::Text(Rc::new(value.traced()?.into_owned())),
            ("tonumber", [value]) if is_word(value) && !value.text()?.to_lowercase().contains("inf") => {
                self.fail(span).data
            }
            ("tonumber", [value]) => Data::number(value.number()),
            ("tobool", [value]) => Data::Bool(value.truth()?),
            ("tolist", [value]) => Data::List(self.unified(value.items()?)?.into()),
            ("tomap", [value]) if value.is_map() => self.convert(value, &Type::Map(Box::new(Type::Any))).data,
            ("min", _) => Data::number(numbers()?.reduce(f64::min)),
            ("max", _) => Data::number(numbers()?.reduce(f64::max)),
            ("abs", [value]) => Data::number(value.number().map(f64::abs)),
            ("floor", [value]) => Data::number(value.number().map(f64::floor)),
            ("ceil", [value]) => Data::number(value.number().map(f64::ceil)),
            _ => return None,
        })
    }

    /// The file at a path from the folder in which Terraform runs.
    fn find_file(&self, path: &Value) -> Option<FileId> {
        let (files, span, path) = (self.interpreter.files, path.span, path.traced()?);
        let found = match path.as_str().rsplit_once(HOLE) {
            Some(_) if !self.spend(files.all().len() * size_of::<Value>(), span) => None,
            Some((_, tail)) => files.locate(None, tail.split_once('/')?.1, |_| true).map(|it| it.file),
            None => files.find(&format!("{}/{}", self.instance.root.folder, path.as_str())),
        };
        self.interpreter.read_files.borrow_mut().extend(found);
        found
    }

    pub fn read_file(&self, path: &Value, span: Span) -> Option<Value> {
        self.contents(self.interpreter.files.get(self.find_file(path)?), span)
    }

    pub fn contents(&self, file: &SourceFile, span: Span) -> Option<Value> {
        if !self.spend(file.text.len(), span) {
            return None;
        }
        let mut text = TracedText::default();
        text.push_verbatim(file.text, Span::new(file.id, 0..file.text.len()));
        Some(Data::Text(Rc::new(text)).at(span))
    }

    /// The file that a string is a copy of, but for white space around it.
    pub fn whole_file(&self, text: &Value) -> Option<FileId> {
        let (files, span) = (self.interpreter.files, text.traced()?.as_copy()?);
        if files.text(span).trim().len() == files.get(span.file).text.trim().len() { Some(span.file) } else { None }
    }
}
