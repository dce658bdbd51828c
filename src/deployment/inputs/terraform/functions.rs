//! Function calls: those that read files, choose among their arguments or convert them.

use std::rc::Rc;

use hcl_edit::expr::FuncCall;

use super::eval::{Scope, number_data};
use super::value::{Data, HOLE, Value};
use super::{collections, encoding};
use crate::deployment::inputs::text::TracedText;
use crate::source::{FileId, Span};

impl Scope<'_, '_> {
    pub fn call(&self, call: &FuncCall, span: Span) -> Value {
        let name = if call.name.namespace.is_empty() { call.name.name.as_str() } else { "" };
        let result = self.arguments(call, span).and_then(|arguments| {
            self.choose(name, &arguments, span).or_else(|| {
                let data = convert(name, &arguments, span)
                    .or_else(|| self.string_function(name, &arguments, span))
                    .or_else(|| collections::call(name, &arguments, span));
                // A value that is merely tidied or converted is still the one that was written.
                let is_kept = ["tostring", "tonumber", "trimspace", "chomp"].contains(&name);
                Some(data?.at(arguments.first().filter(|_| is_kept).map_or(span, |kept| kept.span)))
            })
        });
        let result = result.filter(|value| self.spend(value.weight, span));
        result.unwrap_or_else(|| collections::unknown_result(name).at(span))
    }

    /// Each function's work is linear in its arguments, unless it pays for more.
    fn arguments(&self, call: &FuncCall, span: Span) -> Option<Vec<Value>> {
        let mut arguments: Vec<_> = call.args.iter().map(|argument| self.eval(argument)).collect();
        arguments.iter().all(|argument| self.spend(argument.weight, span)).then_some(())?;
        if call.args.expand_final() {
            let last = arguments.pop()?;
            arguments.extend_from_slice(last.items()?);
        }
        Some(arguments)
    }

    /// The functions whose result was written somewhere else than the call.
    fn choose(&self, name: &str, arguments: &[Value], span: Span) -> Option<Value> {
        let is_absent = |value: &Value| matches!(value.data, Data::Absent);
        let first = |is_skipped: &dyn Fn(&Value) -> bool| arguments.iter().find(|value| !is_skipped(value)).cloned();
        match (name, arguments) {
            ("file", [path]) => self.read_file(path, span),
            ("templatefile", [path, vars]) => self.fill_file(self.find_file(path)?, vars, span),
            ("jsondecode" | "yamldecode", [text]) => encoding::decode(self.evaluator, text),
            ("try", _) => first(&is_absent),
            ("coalesce", _) => first(&|value| value.is_null() || value.text().is_some_and(|text| text.is_empty())),
            ("coalescelist", _) => first(&|value| value.items().is_some_and(<[_]>::is_empty)),
            ("lookup", [map, key, rest @ ..]) => {
                let found = map.get(key.text().as_deref(), span);
                Some(rest.first().filter(|_| is_absent(&found)).cloned().unwrap_or(found))
            }
            ("element", [list, index]) => list.items()?.get(index.index()?.checked_rem(list.items()?.len())?).cloned(),
            ("one", [list]) => list.items().filter(|items| items.len() == 1)?.first().cloned(),
            ("nonsensitive", [value]) => Some(value.clone()),
            ("sensitive", [value]) => {
                self.keep_secret(value);
                Some(value.clone())
            }
            _ => None,
        }
    }

    /// The file at a path from the folder in which Terraform runs.
    pub fn find_file(&self, path: &Value) -> Option<FileId> {
        let (files, path) = (self.evaluator.files, path.traced()?);
        let found = match path.as_str().rsplit_once(HOLE) {
            Some((_, tail)) => files.find_by_tail(tail.split_once('/')?.1, |_| true),
            None => files.find(&format!("{}/{}", self.instance.root.folder, path.as_str())),
        };
        self.evaluator.read_files.borrow_mut().extend(found);
        found
    }

    pub fn read_file(&self, path: &Value, span: Span) -> Option<Value> {
        let file = self.evaluator.files.get(self.find_file(path)?);
        let mut text = TracedText::default();
        self.spend(file.text.len(), span)
            .then(|| text.push_verbatim(file.text, Span::new(file.id, 0..file.text.len())))?;
        Some(Data::Text(Rc::new(text)).at(span))
    }

    /// The file that a string is a copy of, but for white space around it.
    pub fn whole_file(&self, text: &Value) -> Option<FileId> {
        let (files, span) = (self.evaluator.files, text.traced()?.as_copy()?);
        (files.text(span).trim().len() == files.get(span.file).text.trim().len()).then_some(span.file)
    }
}

fn convert(name: &str, arguments: &[Value], span: Span) -> Option<Data> {
    let numbers = || arguments.iter().map(Value::number).collect::<Option<Vec<_>>>().map(Vec::into_iter);
    Some(match (name, arguments) {
        ("tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap", [value]) if value.is_null() => Data::Null,
        ("tostring", [value]) => Data::Text(Rc::new(value.traced()?.into_owned())),
        ("tonumber", [value]) => number_data(value.number()),
        ("tobool", [value]) => Data::Bool(value.truth()?),
        ("can", [Value { data: Data::Absent, .. }]) => Data::Bool(false),
        ("can", [value]) => Data::Bool(value.equals(&Data::Null.at(span)).is_some().then_some(true)?),
        ("min", _) => number_data(numbers()?.reduce(f64::min)),
        ("max", _) => number_data(numbers()?.reduce(f64::max)),
        ("abs", [value]) => number_data(value.number().map(f64::abs)),
        ("floor", [value]) => number_data(value.number().map(f64::floor)),
        ("ceil", [value]) => number_data(value.number().map(f64::ceil)),
        _ => return None,
    })
}
