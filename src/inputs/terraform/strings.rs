//! Functions of strings. Those that may be given a whole template keep track of where its lines were written.

use std::ops::Range;
use std::rc::Rc;

use super::encoding;
use super::eval::Scope;
use super::format::format;
use super::value::{Data, HOLE, Value};
use crate::inputs::text::{TracedText, range_in};
use crate::source::Span;

impl Scope<'_, '_> {
    pub fn string_function(&self, name: &str, arguments: &[Value], span: Span) -> Option<Data> {
        let traced = match (name, arguments) {
            // An escape takes up to six bytes for one.
            ("jsonencode" | "yamlencode", [value]) if !self.can_afford(value.weight.saturating_mul(6)) => return None,
            ("jsonencode", [value]) => encoding::json(value),
            ("yamlencode", [value]) if !self.spend(value.weight.saturating_mul(value.depth), span) => return None,
            ("yamlencode", [value]) => encoding::yaml(value),
            ("trimspace", [text]) => part(text, str::trim)?,
            ("chomp", [text]) => part(text, |text| text.trim_end_matches(['\n', '\r']))?,
            ("replace", [text, old, new]) => {
                let old = old.text().filter(|old| !old.is_empty() && !is_regex(old))?;
                let text = text.traced().filter(|text| !text.is_approximate)?;
                self.replace(&text, &old, &*new.traced()?, span)?
            }
            ("indent", [width, text]) => {
                let width = width.index().filter(|&width| self.spend(width, span))?;
                self.replace(
                    &*text.traced()?,
                    "\n",
                    &TracedText::computed(&format!("\n{}", " ".repeat(width)), span),
                    span,
                )?
            }
            ("join", [separator, lists @ ..]) if !lists.is_empty() => self.join(&*separator.traced()?, lists, span)?,
            ("format", [pattern, values @ ..]) => format(pattern, values, span)?,
            ("formatlist", [pattern, list]) if pattern.is_scalar() => {
                let items = list.items()?;
                if !self.spend(pattern.weight.saturating_mul(items.len()), span) {
                    return None;
                }
                let one = |item| Some(Data::Text(Rc::new(format(pattern, std::slice::from_ref(item), span)?)).at(span));
                return items.iter().map(one).collect::<Option<_>>().map(Data::List);
            }
            ("split", [separator, text]) => {
                let (separator, text) = (separator.text().filter(|separator| !separator.is_empty())?, text.text()?);
                if !self.spend(text.matches(&*separator).count().saturating_mul(size_of::<[Value; 4]>()), span) {
                    return None;
                }
                return Some(Data::List(text.split(&*separator).map(|part| Data::text(part, span).at(span)).collect()));
            }
            ("length", [it]) if !it.is_text() => return None,
            _ => {
                let texts = arguments.iter().map(Value::text).collect::<Option<Vec<_>>>()?;
                return of_known_text(name, &texts.iter().map(|text| &**text).collect::<Vec<_>>(), span);
            }
        };
        Some(Data::Text(Rc::new(traced)))
    }

    fn replace(&self, text: &TracedText, old: &str, new: &TracedText, span: Span) -> Option<TracedText> {
        let (mut result, mut done) = (TracedText::default(), 0);
        for (start, _) in text.as_str().match_indices(old) {
            if !self.spend(new.bytes() + size_of::<Value>(), span) {
                return None;
            }
            result.append_part(text, done..start);
            done = start + old.len();
            result.push_spelt(new, text.locate(start..done)?, str::to_owned);
        }
        result.append_part(text, done..text.as_str().len());
        Some(result)
    }

    fn join(&self, separator: &TracedText, lists: &[Value], span: Span) -> Option<TracedText> {
        let lists = lists.iter().map(Value::items).collect::<Option<Vec<_>>>()?;
        let mut result = TracedText::default();
        for (index, item) in lists.into_iter().flatten().enumerate() {
            if index > 0 {
                if !self.spend(separator.bytes(), span) {
                    return None;
                }
                result.append(separator);
            }
            result.append(&*item.traced()?);
        }
        Some(result)
    }
}

fn is_regex(pattern: &str) -> bool {
    pattern.len() > 1 && pattern.starts_with('/') && pattern.ends_with('/')
}

fn part(text: &Value, cut: fn(&str) -> &str) -> Option<TracedText> {
    let (text, mut result) = (text.traced()?, TracedText::default());
    result.append_part(&text, range_in(text.as_str(), cut(text.as_str())));
    Some(result)
}

fn of_known_text(name: &str, arguments: &[&str], span: Span) -> Option<Data> {
    let text = |text: &str| Data::text(text, span);
    Some(match (name, arguments) {
        ("lower", [it]) => text(&recase(it, char::to_lowercase)?),
        ("upper", [it]) => text(&recase(it, char::to_uppercase)?),
        ("title", [it]) if it.is_ascii() => text(&title(it)),
        ("trim", [it, cut]) if cut.len() <= 64 => text(it.trim_matches(|c| cut.contains(c))),
        ("trimprefix", [it, prefix]) => text(it.strip_prefix(prefix).unwrap_or(it)),
        ("trimsuffix", [it, suffix]) => text(it.strip_suffix(suffix).unwrap_or(it)),
        ("substr", [it, offset, length]) if is_one_byte_each(it) && !(offset.starts_with('-') && *length == "0") => {
            text(it.get(substring(it.len(), offset.parse().ok()?, length.parse().ok()?))?)
        }
        ("startswith", [it, prefix]) => Data::Bool(it.starts_with(prefix)),
        ("endswith", [it, suffix]) => Data::Bool(it.ends_with(suffix)),
        ("strcontains", [it, part]) => Data::Bool(it.contains(part)),
        ("length", [it]) if is_one_byte_each(it) => Data::Number(u32::try_from(it.len()).ok()?.into()),
        // The folder that holds the request's files is unknown, but what follows it still finds a file.
        ("abspath", [path]) => text(&format!("{HOLE}/{}", crate::source::normalize(path))),
        _ => return None,
    })
}

/// Terraform counts what a reader takes for one character, such as `\r\n`.
fn is_one_byte_each(text: &str) -> bool {
    text.is_ascii() && !text.contains("\r\n")
}

/// Terraform maps each character to one other, so `ß` does not become `SS`.
fn recase<Mapped: ExactSizeIterator<Item = char>>(text: &str, map: fn(char) -> Mapped) -> Option<String> {
    text.chars().map(map).map(|mut mapped| if mapped.len() == 1 { mapped.next() } else { None }).collect()
}

fn title(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
    words.flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1))).collect()
}

/// A negative offset counts from the end, and a negative length takes the rest.
fn substring(size: usize, offset: isize, length: isize) -> Range<usize> {
    let start = usize::try_from(offset).unwrap_or_else(|_| size.saturating_sub(offset.unsigned_abs())).min(size);
    start..usize::try_from(length).map_or(size, |length| start.saturating_add(length).min(size))
}
