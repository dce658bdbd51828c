//! Works out the values that `AWS::LanguageExtensions` needs before any resource exists.

use std::cell::Cell;

use super::rewrite::Allowance;
use super::{Context, Given, Reading};
use crate::source::{Entry, Kind, Node, Span, Variable, says_no_echo, variables};
use crate::words::quote;

/// Conditions may name each other in a circle.
const DEEPEST: usize = 64;

/// Why there is no value.
pub enum Failure {
    Unknown,
    /// The transform fails here too. Holds the place and the reason.
    Wrong(Span, String),
}

type Folded<T> = Result<T, Failure>;

/// One evaluation. When the allowance runs out it fails as unknown, so the caller checks the allowance after it.
pub struct Constants<'a, 'e> {
    root: Node<'a>,
    cx: &'e Context<'a, 'e>,
    allowance: &'e Allowance<'e>,
    depth: Cell<usize>,
    is_guess: Cell<bool>,
}

/// Whether a parameter's value is a secret, or is fetched from SSM.
pub fn is_hidden(parameter: &Node) -> bool {
    let type_name = parameter.get("Type").and_then(Node::text).unwrap_or_default();
    says_no_echo(parameter.entries()) || type_name.starts_with("AWS::SSM::Parameter::Value")
}

impl<'a, 'e> Constants<'a, 'e> {
    pub fn new(root: Node<'a>, cx: &'e Context<'a, 'e>, allowance: &'e Allowance<'e>) -> Self {
        Self { root, cx, allowance, depth: Cell::new(0), is_guess: Cell::new(false) }
    }

    /// Whether a default or an allowed value stood in for a parameter's value.
    pub fn is_guess(&self) -> bool {
        self.is_guess.get()
    }

    pub fn text(&self, node: &Node<'a>) -> Folded<&'a str> {
        known(self.value(node)?.text())
    }

    /// The node with its outermost functions evaluated. The items of a list are still as written.
    pub fn value(&self, node: &Node<'a>) -> Folded<Node<'a>> {
        let Some(function) = node.as_function() else { return known(Some(*node).filter(|node| !node.is_opaque())) };
        let span = node.span;
        self.deeper(|| match (function.key, function.value.items()) {
            ("Ref", _) => self.reference(self.text(&function.value)?, span),
            ("Fn::Sub", _) => self.sub(function.value.one_or_many(), span),
            ("Fn::FindInMap", [map, top, second, rest @ ..]) => self.find_in_map([map, top, second], rest.first()),
            ("Fn::If", [name, yes, no]) => self.value(if self.condition(self.text(name)?)? { yes } else { no }),
            ("Fn::Split", [delimiter, text]) => {
                let delimiter = known(Some(self.text(delimiter)?).filter(|text| !text.is_empty()))?;
                self.list(self.text(text)?.split(delimiter), span)
            }
            ("Fn::Select", [index, list]) => {
                let index: usize = known(self.text(index)?.parse().ok())?;
                self.value(known(self.value(list)?.items().get(index))?)
            }
            ("Fn::Join", [delimiter, list]) => {
                let (delimiter, items) = (self.text(delimiter)?, known(self.value(list)?.as_list())?);
                let mut joined = String::new();
                for (index, item) in items.iter().enumerate() {
                    self.append(&mut joined, if index == 0 { "" } else { delimiter })?;
                    self.append(&mut joined, self.text(item)?)?;
                }
                Ok(Node::string(self.cx.arena.alloc_str(&joined), span))
            }
            ("Fn::Length", _) => {
                let length = known(self.value(&function.value)?.as_list())?.len();
                Ok(Node::string(self.cx.arena.alloc_str(&length.to_string()), span))
            }
            _ => Err(Failure::Unknown),
        })
    }

    fn deeper<T>(&self, work: impl FnOnce() -> Folded<T>) -> Folded<T> {
        self.spend(0)?;
        if self.depth.get() >= DEEPEST {
            return Err(Failure::Unknown);
        }
        self.depth.set(self.depth.get() + 1);
        let outcome = work();
        self.depth.set(self.depth.get() - 1);
        outcome
    }

    fn spend(&self, bytes: usize) -> Folded<()> {
        known(self.allowance.spend(bytes).ok())
    }

    fn append(&self, text: &mut String, part: &str) -> Folded<()> {
        self.spend(part.len()).map(|()| text.push_str(part))
    }

    fn list(&self, texts: impl Iterator<Item = &'a str>, span: Span) -> Folded<Node<'a>> {
        let items = texts.map(|text| self.spend(text.len()).map(|()| Node::string(text, span)));
        Ok(Node::list(self.cx.arena, &items.collect::<Folded<Vec<_>>>()?, span))
    }

    fn reference(&self, name: &str, span: Span) -> Folded<Node<'a>> {
        if name.starts_with("AWS::") {
            let Given::Value(text) = (self.cx.argument)(name) else { return Err(Failure::Unknown) };
            return Ok(Node::string(text, span));
        }
        let parameter = self.root.dig(&["Parameters", name]);
        let parameter = parameter.ok_or_else(|| absent(self.root.get("Parameters"), name, "parameter", span))?;
        if is_hidden(parameter) {
            return Err(Failure::Unknown);
        }
        let ty = known(parameter.get("Type").and_then(Node::text))?;
        let is_list = ty == "CommaDelimitedList" || ty.starts_with("List<");
        let text = match (self.cx.argument)(name) {
            Given::Value(text) => text,
            Given::Unknown => return Err(Failure::Unknown),
            Given::Open => {
                self.is_guess.set(true);
                let allowed = parameter.get("AllowedValues").map(Node::items).unwrap_or_default();
                match parameter.get("Default") {
                    default
                        if is_list
                            && !allowed.is_empty()
                            && (default.is_none() || self.cx.reading != Reading::Cautious) =>
                    {
                        return self.list(allowed.iter().filter_map(Node::text), span);
                    }
                    default => known(default.or(allowed.first()).and_then(Node::text))?,
                }
            }
        };
        if is_list { self.list(text.split(',').map(str::trim), span) } else { Ok(Node::string(text, span)) }
    }

    fn sub(&self, arguments: &[Node<'a>], span: Span) -> Folded<Node<'a>> {
        let text = known(arguments.first().and_then(Node::text))?;
        let (mut filled, mut copied) = (String::new(), 0);
        for Variable { range, name } in variables(text) {
            let name = known(name.filter(|name| !name.contains(['!', '.'])))?;
            let value = match arguments.get(1).and_then(|variables| variables.get(name)) {
                Some(variable) => self.text(variable)?,
                None => known(self.reference(name, span)?.text())?,
            };
            self.append(&mut filled, &text[copied..range.start])?;
            self.append(&mut filled, value)?;
            copied = range.end;
        }
        self.append(&mut filled, &text[copied..])?;
        Ok(Node::string(self.cx.arena.alloc_str(&filled), span))
    }

    fn find_in_map(&self, keys: [&Node<'a>; 3], options: Option<&Node<'a>>) -> Folded<Node<'a>> {
        let mut level = self.root.get("Mappings");
        for (key, noun) in keys.into_iter().zip(["mapping", "top-level key", "second-level key"]) {
            let name = self.text(key)?;
            let Some(next) = level.and_then(|level| mapping_entry(level.entries(), name)) else {
                return match (absent(level, name, noun, key.span), options.and_then(|node| node.get("DefaultValue"))) {
                    (Failure::Wrong(..), Some(default)) => self.value(default),
                    (failure, _) => Err(failure),
                };
            };
            level = Some(&next.value);
        }
        self.value(known(level)?)
    }

    fn condition(&self, name: &str) -> Folded<bool> {
        self.truth(known(self.root.dig(&["Conditions", name]))?)
    }

    fn truth(&self, node: &Node<'a>) -> Folded<bool> {
        let [entry] = node.entries() else { return known(node.text().and_then(|text| text.parse().ok())) };
        self.deeper(|| match (entry.key, entry.value.items()) {
            ("Condition", _) => self.condition(self.text(&entry.value)?),
            ("Fn::Equals", [left, right]) => Ok(self.text(left)? == self.text(right)?),
            ("Fn::Not", [operand]) => Ok(!self.truth(operand)?),
            ("Fn::And", operands @ [_, ..]) => {
                operands.iter().try_fold(true, |all, operand| Ok(all && self.truth(operand)?))
            }
            ("Fn::Or", operands @ [_, ..]) => {
                operands.iter().try_fold(false, |any, operand| Ok(any || self.truth(operand)?))
            }
            _ => Err(Failure::Unknown),
        })
    }
}

/// The entry that `Fn::FindInMap` finds on one level of a mapping.
pub fn mapping_entry<'e, 'a>(level: &'e [Entry<'a>], key: &str) -> Option<&'e Entry<'a>> {
    // A bare `Yes` or `True` is kept as written when it is a key, but is `true` as a value.
    let spellings: &[&str] = match key {
        "true" => &["true", "yes", "on"],
        "false" => &["false", "no", "off"],
        _ => &[],
    };
    level.iter().find(|entry| entry.key == key || spellings.iter().any(|word| entry.key.eq_ignore_ascii_case(word)))
}

fn known<T>(value: Option<T>) -> Folded<T> {
    value.ok_or(Failure::Unknown)
}

/// A name is missing for certain only from a map that shows all its keys.
fn absent(map: Option<&Node>, name: &str, noun: &str, span: Span) -> Failure {
    match map {
        Some(map) if !matches!(map.kind, Kind::Map(_)) || map.is_open => Failure::Unknown,
        _ => Failure::Wrong(span, format!("there is no {noun} {}", quote(name))),
    }
}
