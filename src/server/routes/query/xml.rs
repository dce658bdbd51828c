//! The XML of the Query protocol. Text gets in only through [`Xml::text`], which escapes it.

use std::fmt::Display;

use axum::http::header;
use axum::response::{IntoResponse, Response};

const MEDIA_TYPE: &str = "text/xml";
const NAMESPACE: &str = "http://cloudformation.amazonaws.com/doc/2010-05-15/";

/// A run of elements. The default has none.
#[derive(Default)]
pub struct Xml(String);

impl Xml {
    pub fn element(name: &str, children: impl IntoIterator<Item = Xml>) -> Self {
        Self(format!("<{name}>{}</{name}>", concatenate(children)))
    }

    pub fn root(name: &str, children: impl IntoIterator<Item = Xml>) -> Self {
        Self(format!("<{name} xmlns=\"{NAMESPACE}\">{}</{name}>\n", concatenate(children)))
    }

    pub fn text(name: &str, text: impl Display) -> Self {
        Self::element(name, [Self(escape(&text.to_string()))])
    }

    pub fn optional(name: &str, text: Option<impl Display>) -> Self {
        text.map(|text| Self::text(name, text)).unwrap_or_default()
    }

    /// A list of texts. An empty one is left out.
    pub fn list(name: &str, texts: impl IntoIterator<Item = impl Display>) -> Self {
        let mut members = texts.into_iter().map(|text| Self::text("member", text)).peekable();
        if members.peek().is_some() { Self::element(name, members) } else { Self::default() }
    }
}

impl IntoResponse for Xml {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, MEDIA_TYPE)], self.0).into_response()
    }
}

fn concatenate(children: impl IntoIterator<Item = Xml>) -> String {
    children.into_iter().map(|child| child.0).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // A parser would read a bare one as a line feed.
            '\r' => escaped += "&#13;",
            '\t' | '\n' => escaped.push(c),
            // XML 1.0 cannot hold these, even as references.
            ..'\u{20}' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup_or_break_the_document() {
        assert_eq!(Xml::text("A", "</A>&\r\n\0\u{ffff}é").0, "<A>&lt;/A&gt;&amp;&#13;\n\u{fffd}\u{fffd}é</A>");
    }
}
