//! Edits that write CloudFormation in the style of the text around them: JSON or YAML, short or long form.

use crate::diagnostic::Patch;
use crate::source::{self, Entry, Files, Kind, Node, ScalarType, Span, Syntax};

fn is_json(files: &Files, span: Span) -> bool {
    let file = files.get(span.file);
    source::syntax_of(file.text) == Syntax::Json || file.path.ends_with(".tf")
}

/// Whether the span is a variable within the text of an `Fn::Sub`.
fn is_variable(files: &Files, span: Span) -> bool {
    files.text(span).starts_with("${")
}

/// The column at which YAML in block style may start, if only indentation and dashes stand before the span.
fn block_column(files: &Files, span: Span) -> Option<usize> {
    let before = files.line_before(span);
    if before.bytes().all(|byte| matches!(byte, b' ' | b'-')) { Some(before.len()) } else { None }
}

/// `text` as a string literal that may stand at `span`.
pub fn string(files: &Files, span: Span, text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.len() > 5
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_word && !is_json(files, span) { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// A call with one name as its argument, to stand in the place of what is at `span`.
pub fn call(files: &Files, span: Span, function: &str, argument: &str) -> String {
    let written = files.text(span);
    if is_json(files, span) {
        format!("{{\"{function}\": \"{argument}\"}}")
    } else if written.starts_with('{') {
        format!("{{{function}: {argument}}}")
    } else if written.starts_with("Ref:") || written.starts_with("Fn::") {
        format!("{function}: {argument}")
    } else {
        format!("!{} {argument}", function.trim_start_matches("Fn::"))
    }
}

/// Puts a `Ref`, or with an attribute an `Fn::GetAtt`, in the place of the reference at `span`.
pub fn reference(files: &Files, span: Span, resource: &str, attribute: Option<&str>) -> Option<Patch> {
    let name = attribute.map_or(resource.to_owned(), |attribute| format!("{resource}.{attribute}"));
    let function = if attribute.is_some() { "Fn::GetAtt" } else { "Ref" };
    let written = files.text(span);
    let text = match attribute {
        _ if is_variable(files, span) => format!("${{{name}}}"),
        _ if !written.starts_with(['!', '{']) && !written.starts_with("Ref:") && !written.starts_with("Fn::") => {
            return None;
        }
        Some(attribute) if is_json(files, span) => format!("{{\"Fn::GetAtt\": [\"{resource}\", \"{attribute}\"]}}"),
        _ => call(files, span, function, &name),
    };
    Some(Patch::replace(format!("Use `{function}` with `{name}`"), span, text))
}

/// What is written at `span`, in a form that may stand inside `[ ]`.
fn as_flow(files: &Files, span: Span) -> Option<String> {
    let written = files.text(span);
    if is_json(files, span) {
        return if written.starts_with(['{', '[', '"']) { Some(written.to_owned()) } else { None };
    }
    if written.contains(['\n', '#'])
        || is_variable(files, span)
        || written.starts_with("- ")
        || written.starts_with(['|', '>'])
    {
        return None;
    }
    let is_long_form = written.starts_with("Ref:") || written.starts_with("Fn::");
    let argument =
        if written.starts_with('!') || is_long_form { written.split_once(' ')?.1.trim_start() } else { written };
    let is_closed = argument.starts_with(['[', '{', '"', '\'']);
    if !is_closed && argument.contains([',', '[', ']', '{', '}']) {
        return None;
    }
    Some(if is_long_form { format!("{{{written}}}") } else { written.to_owned() })
}

/// Makes the value at `span` the second argument of `Fn::Join` or `Fn::Split`, with a comma as the first.
fn with_comma(files: &Files, span: Span, function: &str) -> Option<String> {
    let written = files.text(span);
    match (as_flow(files, span), block_column(files, span)) {
        (Some(flow), _) if is_json(files, span) => Some(format!("{{\"Fn::{function}\": [\",\", {flow}]}}")),
        (Some(flow), None) => Some(format!("!{function} [\",\", {flow}]")),
        (Some(flow), _) if written.starts_with(['!', '[']) => Some(format!("!{function} [\",\", {flow}]")),
        // A block list may stand in the column of its key, where a map cannot.
        (_, Some(column)) if !is_json(files, span) && !is_variable(files, span) => {
            let (newline, shift) = (files.get(span.file).newline(), if written.starts_with("- ") { 2 } else { 0 });
            let (lead, margin) = (" ".repeat(shift), " ".repeat(column + shift + 2));
            let nested = written.replace('\n', &format!("\n{}", " ".repeat(shift + 4)));
            Some(format!("{lead}Fn::{function}:{newline}{margin}- \",\"{newline}{margin}- {nested}"))
        }
        _ => None,
    }
}

pub fn join(files: &Files, span: Span) -> Option<Patch> {
    with_comma(files, span, "Join").map(|text| Patch::replace("Join the list with commas", span, text))
}

pub fn split(files: &Files, span: Span) -> Option<Patch> {
    with_comma(files, span, "Split").map(|text| Patch::replace("Split the string at commas", span, text))
}

pub fn wrap_in_list(files: &Files, span: Span) -> Option<Patch> {
    let written = files.text(span);
    let is_block =
        !is_json(files, span) && !written.starts_with(['{', '[']) && files.line_before(span).trim().is_empty();
    let text =
        if is_block { format!("- {}", written.replace('\n', "\n  ")) } else { format!("[{}]", as_flow(files, span)?) };
    Some(Patch::replace("Make it a list of one", span, text))
}

pub fn wrap_in_sub(files: &Files, span: Span) -> Option<Patch> {
    let written = files.text(span);
    let text = if is_json(files, span) { format!("{{\"Fn::Sub\": {written}}}") } else { format!("!Sub {written}") };
    // A value takes only one tag.
    let is_tagged = files.line_before(span).split_whitespace().next_back().is_some_and(|word| word.starts_with('!'));
    if is_tagged { None } else { Some(Patch::replace("Fill it in with `Fn::Sub`", span, text)) }
}

/// Gives a key a plain string in the place of its value, which may be a block on the lines below.
pub fn set_text(files: &Files, value: Span, text: &str) -> Patch {
    let literal = string(files, value, text);
    let before = files.text(Span { start: 0, ..value.before() }).trim_end();
    // A block list may stand in the column of its key, where a string cannot.
    if before.ends_with(':') && !is_json(files, value) && block_column(files, value).is_some() {
        let after_key = Span::new(value.file, before.len()..value.range().end);
        return Patch::replace("Write it as one string", after_key, format!(" {literal}"));
    }
    Patch::replace("Write it as one string", value, literal)
}

/// Turns a list of plain values into the comma-separated string that parameters travel as.
pub fn list_as_text<'a>(files: &Files<'a>, list: Node<'a>) -> Option<Patch> {
    // A bare `no` or `0x10` keeps the text that was written.
    let written = |item: &Node<'a>| match item.kind {
        Kind::Scalar(scalar) if scalar.ty == ScalarType::String => Some(scalar.text),
        Kind::Scalar(_) => Some(files.text(item.span)),
        _ => None,
    };
    let members: Vec<_> = list.as_list()?.iter().map(written).collect::<Option<_>>()?;
    let patch = set_text(files, list.span, &members.join(","));
    Some(if members.iter().any(|member| member.contains(',')) { patch } else { patch.safe() })
}

/// Moves the lines of `span` to the right.
pub fn indent(files: &Files, span: Span, columns: usize) -> Option<Patch> {
    if columns == 0 || is_json(files, span) || !files.line_before(span).trim().is_empty() {
        return None;
    }
    let margin = " ".repeat(columns);
    let lines = files.text(span).split_inclusive('\n');
    let text: String =
        lines.flat_map(|line| [if line.trim().is_empty() { "" } else { margin.as_str() }, line]).collect();
    Some(Patch::replace("Indent it", span, text))
}

/// Moves an entry to the right until it lines up with the key at `sibling`.
pub fn align(files: &Files, entry: &Entry, sibling: Span) -> Option<Patch> {
    let columns = block_column(files, sibling)?.checked_sub(block_column(files, entry.key_span)?)?;
    indent(files, entry.key_span.to(entry.value.span), columns)
}

/// Puts the run of a resource's stray entries that starts at `first` under `Properties`.
pub fn move_into_properties(
    files: &Files,
    entries: &[Entry],
    first: usize,
    is_stray: impl Fn(&Entry) -> bool,
) -> Option<Patch> {
    let (before, rest) = entries.split_at_checked(first)?;
    let run = rest.first()?.key_span.to(rest.iter().take_while(|entry| is_stray(entry)).last()?.value.span);
    let column = block_column(files, run)?;
    match before.last().filter(|previous| previous.key == "Properties") {
        Some(properties) => {
            let wanted = properties
                .value
                .entries()
                .first()
                .map_or(Some(column + 2), |sibling| block_column(files, sibling.key_span))?;
            indent(files, run, wanted.checked_sub(column)?)
        }
        None if entries.iter().any(|entry| entry.key == "Properties") => None,
        None => {
            let (_, indented) = indent(files, run, 2)?.edits.pop()?;
            let heading = format!("Properties:{}{}", files.get(run.file).newline(), " ".repeat(column));
            Some(Patch::replace("Put it under `Properties`", run, heading + &indented))
        }
    }
}

/// Defines the `Fn::And` of several conditions, and names it in the place of their list.
pub fn combine_conditions(files: &Files, root: Node, condition: &Entry, names: &[&str]) -> Option<Patch> {
    let last = root.get("Conditions")?.entries().last()?;
    let combined = names.join("And");
    let before = files.line_before(last.key_span);
    let margin = if before.trim().is_empty() {
        format!("{}{before}", files.get(last.key_span.file).newline())
    } else {
        " ".to_owned()
    };
    let is_braced = files.text(root.get("Conditions")?.span).starts_with('{');
    let operands: Vec<_> = names
        .iter()
        .map(|name| if is_braced { format!("{{\"Condition\": \"{name}\"}}") } else { format!("!Condition {name}") })
        .collect();
    let operands = operands.join(", ");
    let addition = if is_braced {
        (last.value.span.after(), format!(",{margin}\"{combined}\": {{\"Fn::And\": [{operands}]}}"))
    } else {
        let line = files.get(last.value.span.file).line_around(last.value.span.range().end);
        (Span::new(last.value.span.file, line.end..line.end), format!("{margin}{combined}: !And [{operands}]"))
    };
    let mut edits = set_text(files, condition.value.span, &combined).edits;
    edits.push(addition);
    Some(Patch::new(format!("Combine the conditions as `{combined}`"), edits))
}

/// Adds a name to a resource's `DependsOn`. Each form rewrites a piece that is there, so that two such fixes of one
/// resource overlap and are applied in turn.
pub fn add_dependency(files: &Files, root: Node, resource: &str, awaited: &str) -> Option<Patch> {
    let entry = root.get("Resources")?.entry(resource)?;
    let (body, name) = (entry.value, string(files, entry.key_span, awaited));
    let is_braced = |node: &Node| files.text(node.span).starts_with(['{', '[']);
    let gap = |span: Span, is_braced: bool| match files.line_before(span) {
        margin if is_braced && !margin.trim().is_empty() => ", ".to_owned(),
        margin => format!("{}{}{margin}", if is_braced { "," } else { "" }, files.get(span.file).newline()),
    };
    let (span, text) = match body.get("DependsOn") {
        None => {
            let (span, key) =
                (body.entry("Type")?.key_span, if is_json(files, body.span) { "\"DependsOn\"" } else { "DependsOn" });
            (span, format!("{key}: {name}{}{}", gap(span, is_braced(&body)), files.text(span)))
        }
        Some(one) if one.text().is_some() => (one.span, format!("[{name}, {}]", files.text(one.span))),
        Some(list) => {
            let span = list.items().first()?.span;
            (span, format!("{name}{}{}", gap(span, is_braced(list)), files.text(span)))
        }
    };
    // What an alias brought stands elsewhere, and others may share it.
    let is_own = entry.key_span.to(body.span).contains(span) && !files.line_before(span).contains('&');
    if !is_own {
        return None;
    }
    Some(Patch::replace(format!("Make `{resource}` wait for `{awaited}`"), span, text).safe())
}
