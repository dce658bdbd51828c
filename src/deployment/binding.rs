//! Binds a caller's arguments to a template's parameters. A parameter file, a Terraform resource and a
//! parent stack all come through here.

use super::values;
use crate::catalogue::{Severity, rule};
use crate::eval::{Choice, Data, Guard, Operation, Source, Unknown, Value};
use crate::inputs::plan::{ArgumentValue, Call};
use crate::registry::Shape;
use crate::rules::StackCx;
use crate::source::Span;
use crate::template::{DefaultValue, Parameter, Pseudo, Template, rewrite};
use crate::transform::Given;
use crate::words::{all_of, near_miss, quote};

rule!(MISSING_ARGUMENT {
    id: "missing-parameter-value",
    constraint: (
        "value-is-given",
        refused("https://github.com/kiddouk/letslambda/issues/19").says(&["Parameters: [{}] must have values"])
    ),
    category: Parameters,
    summary: "A parameter that has no default is given no value.",
    explanation: "Whoever creates a stack, be it a parameter file, Terraform or a parent stack, must give a value for each parameter without a `Default`.",
    cure: "Give it a value, or a `Default` in the template.",
    cfn_lint: &["E2900", "E3043"],
    example: "
          Parameters:
        >   Stage: {Type: String}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Stage
          === request.yaml
        - parameter_sets: [{parameters: {}}]
        + parameter_sets: [{parameters: {Stage: dev}}]
    ",
});

rule!(UNDECLARED_ARGUMENT {
    id: "undeclared-parameter",
    constraint: (
        "parameter-is-declared",
        refused("https://github.com/aws-samples/amazon-ec2-image-builder-samples/issues/18")
            .says(&["Parameters: [{}] do not exist in the template"])
    ),
    category: Parameters,
    summary: "A value is given for a parameter that the template does not declare.",
    explanation: "The CloudFormation API refuses it. `aws cloudformation deploy` and `sam deploy` drop it without a word, so that a misspelt name leaves the default in force.",
    cure: "Correct the name, or remove the value.",
    cfn_lint: &["E2900", "E3043"],
    example: "
          Parameters:
            Stage: {Type: String, Default: dev}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Ref Stage
          === prod.yaml
        - stage: prod
        + Stage: prod
          === request.yaml
          parameter_sets: [{file: prod.yaml}]
    ",
});

rule!(LIST_AS_ARGUMENT {
    id: "list-as-parameter-value",
    constraint: (
        "one-string",
        refused("https://github.com/aws/aws-cli/issues/1529").says(&[
            "Invalid type for parameter Parameters[{}].ParameterValue, value: {}, type: <{} 'list'>, valid types: {}"
        ])
    ),
    category: Parameters,
    summary: "A parameter file gives a list or a map as a value.",
    explanation: "The CloudFormation API takes every value as one string, whatever the parameter's type.",
    cure: "Write the members as one string, with commas between them.",
    example: r#"
          Parameters:
            Teams: {Type: CommaDelimitedList}
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
                QueueName: !Select [0, !Ref Teams]
          === prod.json
        - [{"ParameterKey": "Teams", "ParameterValue": ["red", "blue"]}]
        + [{"ParameterKey": "Teams", "ParameterValue": "red,blue"}]
          === request.yaml
          parameter_sets: [{file: prod.json}]
    "#,
});

/// One argument. Its value has an origin wherever it has a place in a file.
#[derive(Clone, Copy)]
pub struct PassedValue<'a> {
    name: &'a str,
    name_span: Option<Span>,
    value: Choice<'a>,
    /// It is a list or a map in a parameter set, with the string that it should have been.
    not_text: Option<Option<&'a str>>,
    /// It stands in the request itself, so `value`'s own span means nothing.
    is_inline: bool,
    is_secret: bool,
    /// It is to stay as it is deployed.
    is_previous: bool,
}

impl<'a> PassedValue<'a> {
    pub fn from_parent(name: &'a str, name_span: Span, value: Choice<'a>) -> Self {
        Self {
            name,
            name_span: Some(name_span),
            value,
            not_text: None,
            is_inline: false,
            is_secret: false,
            is_previous: false,
        }
    }
}

pub struct Caller<'a> {
    passed: Vec<PassedValue<'a>>,
    /// There are no other arguments, so a parameter that is left out has its default.
    is_whole: bool,
    /// Where a value that is lacking would be added. None points at the parameter.
    site: Option<Span>,
    /// How a message names the template that is called.
    callee: String,
    of_missing: Severity,
    of_undeclared: Severity,
    /// Its values may serve other templates too.
    is_shared: bool,
    /// The id under which cfn-lint reports a value that is lacking or undeclared.
    cfn_lint: &'static str,
}

impl<'a> Caller<'a> {
    /// Gives nothing, and leaves every parameter free.
    pub fn open() -> Self {
        Self {
            passed: Vec::new(),
            is_whole: false,
            site: None,
            callee: "the template".to_owned(),
            of_missing: Severity::Error,
            of_undeclared: Severity::Error,
            is_shared: false,
            cfn_lint: "E2900",
        }
    }

    pub fn of_parent(passed: Vec<PassedValue<'a>>, is_whole: bool, site: Span, label: &str) -> Self {
        let callee = format!("the nested stack `{label}`");
        Self { passed, is_whole, site: Some(site), callee, cfn_lint: "E3043", ..Self::open() }
    }

    pub fn of_call(call: &Call<'a>, anywhere: Span) -> Self {
        let pass = |argument: &crate::inputs::plan::Argument<'a>| {
            let (data, not_text) = match argument.value {
                ArgumentValue::Text(text) => (Data::string(text), None),
                ArgumentValue::Unknown | ArgumentValue::Previous => (Data::Unknown(&Unknown::STRING), None),
                ArgumentValue::NotText { joined } => (Data::OPAQUE, Some(joined)),
            };
            let value = Value::new(data, argument.name, argument.span.unwrap_or(anywhere), Guard::ALWAYS);
            PassedValue {
                name: argument.name,
                name_span: argument.name_span,
                value: value.into(),
                not_text,
                is_inline: argument.span.is_none(),
                is_secret: argument.is_secret,
                is_previous: argument.value == ArgumentValue::Previous,
            }
        };
        let unless = |is_doubtful| if is_doubtful { Severity::Warning } else { Severity::Error };
        Self {
            passed: call.arguments.iter().map(pass).collect(),
            is_whole: !call.is_partial,
            site: call.site,
            is_shared: true,
            of_missing: unless(call.is_unpaired()),
            of_undeclared: unless(call.is_unpaired() || call.drops_undeclared),
            ..Self::open()
        }
    }

    pub fn is_open(&self) -> bool {
        self.passed.is_empty() && !self.is_whole
    }

    /// Whether it asks for the value that the deployed stack has.
    pub fn uses_previous(&self, name: &str) -> bool {
        self.passed.iter().any(|passed| passed.is_previous && passed.name == name)
    }

    /// What a transform may know of a parameter or a pseudo parameter.
    pub fn given(&self, template: &Template<'a>, known: impl Fn(Pseudo) -> Option<&'a str>, name: &str) -> Given<'a> {
        let Some(parameter) = template.parameter(name) else {
            return Pseudo::find(name).and_then(known).map_or(Given::Open, Given::Value);
        };
        match (self.passed.iter().find(|passed| passed.name == name), parameter.default) {
            _ if parameter.is_secret || parameter.ty.is_stored => Given::Unknown,
            (Some(passed), _) if passed.is_secret => Given::Unknown,
            (Some(passed), _) => passed.value.or_unknown().text().map_or(Given::Unknown, Given::Value),
            (None, DefaultValue::Text(text, _)) if self.is_whole => Given::Value(text),
            (None, _) => Given::Open,
        }
    }

    pub fn bind(&self, cx: &StackCx<'a>) {
        let parameters = &cx.template.parameters;
        let by_name: rustc_hash::FxHashMap<_, _> = self.passed.iter().map(|passed| (passed.name, passed)).collect();
        let declared: rustc_hash::FxHashSet<_> = if by_name.is_empty() {
            Default::default()
        } else {
            parameters.iter().map(|parameter| parameter.name).collect()
        };
        let unset = || parameters.iter().map(|parameter| parameter.name).filter(|name| !by_name.contains_key(name));
        let undeclared =
            self.passed.iter().filter(|passed| !declared.contains(passed.name) && cx.session.proceed().is_ok());
        let misspelt: Vec<_> = undeclared.filter_map(|passed| self.report_undeclared(cx, passed, &unset)).collect();
        let mut missing = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let left_out =
                Value::new(Data::Absent, parameter.name, self.site.unwrap_or(parameter.key_span), cx.stack.guard);
            let given: Vec<_> = match by_name.get(parameter.name) {
                Some(passed) if passed.is_secret => {
                    cx.stack.bind(index, [check_secret(cx, parameter, passed)]);
                    continue;
                }
                Some(passed) => passed.value.each().map(|value| place(cx, parameter, passed, value)).collect(),
                None if self.is_whole && !misspelt.contains(&parameter.name) => vec![left_out],
                None => continue,
            };
            let fill = |value: Value<'a>| match (value.is_absent(), parameter.default) {
                (false, _) => values::check(cx, parameter, value),
                (true, DefaultValue::Text(text, span)) => {
                    let mut default = value.with(Data::string(text));
                    (default.span, default.origin) = (span, Some(span));
                    values::check(cx, parameter, default)
                }
                (true, default) => {
                    if matches!(default, DefaultValue::None) {
                        missing.push((parameter, value));
                    }
                    value.with(Data::OPAQUE)
                }
            };
            cx.stack.bind(index, given.into_iter().map(fill).collect::<Vec<_>>());
        }
        self.report_missing(cx, &missing);
    }

    /// Gives the parameter that the name is a slip for.
    fn report_undeclared<Names: Iterator<Item = &'a str>>(
        &self,
        cx: &StackCx<'a>,
        passed: &PassedValue<'a>,
        unset: &dyn Fn() -> Names,
    ) -> Option<&'a str> {
        let template = cx.template;
        // It may be meant for a parameter that is a secret.
        let has_secrets = template.parameters.iter().any(|parameter| parameter.is_secret);
        if self.is_shared || has_secrets {
            for value in passed.value.each() {
                let is_written_here = !passed.is_inline && value.text().is_some();
                cx.session
                    .sink
                    .secret(if is_written_here { value.origin.or(Some(value.span)) } else { value.origin }, "");
            }
        }
        let is_passed =
            cx.guards().any(passed.value.each().filter(|value| !value.is_absent()).map(|value| value.guard));
        if template.has_more_parameters {
            return None;
        }
        let section = template
            .written
            .entry("Parameters")
            .or(template.written.entries().first())
            .map_or(template.written.span, |entry| entry.key_span);
        // Within `{ }`, what follows a comma in a bare value is read as a name that has no value.
        let is_part_of_value = has_secrets && passed.name_span == Some(passed.value.span());
        let name = if is_part_of_value { "****" } else { passed.name };
        let message = format!("{} has no parameter {}", self.callee, quote(name));
        let mut finding = cx.report_at(
            &UNDECLARED_ARGUMENT,
            passed.name_span.unwrap_or(section),
            cx.guards().and(cx.stack.guard, is_passed),
            message,
        );
        finding
            .cfn_lint(&[self.cfn_lint])
            .help("Remove the value, or declare the parameter.")
            .related(section, "its parameters")
            .aws(&[name])
            .at_most(self.of_undeclared);
        finding.suggest_name(cx.files(), passed.name, unset());
        if passed.name_span.is_none() {
            finding.patch = None;
        } else if self.of_undeclared < Severity::Error {
            // The tool drops the value today, and the stack would then get it.
            finding.needs_a_look();
        }
        if self.of_undeclared < self.of_missing { None } else { near_miss(passed.name, unset()).map(|miss| miss.text) }
    }

    /// What a call in a file lacks is one mistake, at the call. An inline set's stand at each parameter.
    fn report_missing(&self, cx: &StackCx, missing: &[(&Parameter, Value)]) {
        for group in missing.chunk_by(|(_, a), (_, b)| a.span == b.span) {
            let names: Vec<_> = group.iter().map(|(parameter, _)| parameter.name).collect();
            let Some(&(_, first)) = group.first() else { continue };
            let mut finding =
                cx.report(&MISSING_ARGUMENT, first, format!("{} needs a value for {}", self.callee, all_of(&names)));
            finding.cfn_lint(&[self.cfn_lint]).aws(&[&names.join(", ")]).at_most(self.of_missing);
            for (parameter, _) in group.iter().take(10) {
                finding.related(parameter.key_span, "declared here, with no default");
            }
        }
    }
}

/// Checks a caller's secret as if its parameter were `NoEcho`, and gives the unknown that the stack gets for it.
fn check_secret<'a>(cx: &StackCx<'a>, parameter: &Parameter<'a>, passed: &PassedValue<'a>) -> Value<'a> {
    let hidden = Parameter { is_secret: true, constraints: parameter.constraints.clone(), ..*parameter };
    let value = values::check(cx, &hidden, Value { origin: Some(passed.value.span()), ..passed.value.or_unknown() });
    match value.text() {
        Some(_) => cx.stack.computed(Unknown::STRING, Operation::Received, &[value.into()], value),
        None => named_after_its_expression(cx, value),
    }
}

/// What a caller works out at deploy time is taken to stay the same for as long as its expression does.
fn named_after_its_expression<'a>(cx: &StackCx<'a>, value: Value<'a>) -> Value<'a> {
    match value.unknown() {
        Some(&unknown @ Unknown { source: Source::Computed, term: None, .. }) => {
            let expression = value.with(Data::string(cx.files().text(value.span)));
            cx.stack.computed(unknown, Operation::Given, &[expression.into()], value)
        }
        _ => value,
    }
}

/// One alternative of an argument, with the places that findings on it will have.
fn place<'a>(cx: &StackCx<'a>, parameter: &Parameter<'a>, passed: &PassedValue<'a>, mut value: Value<'a>) -> Value<'a> {
    if passed.is_inline {
        (value.span, value.key_span) = (parameter.key_span, parameter.key_span);
    } else if !value.is_absent() {
        value.origin = value.origin.or(Some(value.span));
    }
    value = named_after_its_expression(cx, value);
    if parameter.is_secret && value.unknown().is_none_or(|unknown| unknown.label().is_none()) {
        cx.session.sink.secret(value.origin, value.text().or(passed.not_text.flatten()).unwrap_or_default());
    }
    if let Some(joined) = passed.not_text {
        report_not_text(cx, parameter, value, if parameter.is_secret { None } else { joined });
    }
    // A list from a parent is reported there, whatever the child declares.
    if matches!(value.shape(), Shape::List | Shape::Map) { value.with(Data::OPAQUE) } else { value }
}

fn report_not_text(cx: &StackCx, parameter: &Parameter, value: Value, joined: Option<&str>) {
    let mut finding = cx.report(
        &LIST_AS_ARGUMENT,
        value,
        format!("the value of `{}` must be one string, whatever the parameter's type", parameter.name),
    );
    finding
        .help(
            joined.map_or(LIST_AS_ARGUMENT.rule().cure.to_owned(), |joined| format!("Write it as {}.", quote(joined))),
        )
        .related(parameter.key_span, "declared here");
    if let Some((joined, span)) = joined.zip(value.origin) {
        finding.fix(rewrite::set_text(cx.files(), span, joined).safe());
    }
}
