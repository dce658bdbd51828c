//! The query's options, which go with any body.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use stackvet::{Date, Fixes, Format, Severity, UnknownFormat};

use crate::server::problem::{Code, Problem, quoted};

#[derive(Clone, Debug, Default, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Options {
    /// A region to judge for; repeat it for several. With none, a template is wrong only where it is wrong in all.
    #[param(required = false, example = json!(["eu-west-1"]))]
    pub region: Vec<String>,
    /// The rule pack, as `name` or `name@version`.
    pub pack: Option<String>,
    /// What the report calls a template that has no name of its own.
    pub filename: Option<String>,
    /// The day against which retirement and expiry dates are judged. By default, today in UTC.
    #[param(value_type = Option<String>, format = Date)]
    pub as_of: Option<Date>,
    /// The format of the report. It overrides `Accept`. There are also `gitlab` and `slack`, which answer in JSON of
    /// the shapes that GitLab and Slack define.
    pub format: Option<Format>,
    /// Answer 422 when a finding is at least this grave, and 400 when no file is a template.
    pub fail_on: Option<Severity>,
    /// List the silenced findings, besides counting them.
    pub suppressed: Option<bool>,
    /// In text and Markdown, show every finding in full, and the infos too.
    pub verbose: Option<bool>,
    /// With previous files, leave out the findings that they have too.
    #[param(inline)]
    pub only: Option<Only>,
    /// Which fixes `/v1/fix` applies. By default, the safe ones.
    pub fixes: Option<Fixes>,
}

#[derive(Clone, Copy, Debug, serde::Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Only {
    New,
}

impl Options {
    pub fn parse(query: &str) -> Result<Self, Problem> {
        let mut options = Self::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let repeated = match &*name {
                "region" => {
                    options.region.extend(value.split(',').map(str::to_owned));
                    false
                }
                "pack" => options.pack.replace(value.into_owned()).is_some(),
                "filename" => options.filename.replace(value.into_owned()).is_some(),
                "as_of" => options.as_of.replace(date(&value)?).is_some(),
                "format" => options.format.replace(format(&value)?).is_some(),
                "fixes" => options.fixes.replace(fixes(&value)?).is_some(),
                "fail_on" => options.fail_on.replace(severity(&value)?).is_some(),
                "only" if value == "new" => options.only.replace(Only::New).is_some(),
                "only" => return Err(Problem::bad_request("`only` must be `new`")),
                "suppressed" => options.suppressed.replace(switch(&name, &value)?).is_some(),
                "verbose" => options.verbose.replace(switch(&name, &value)?).is_some(),
                _ => {
                    let known = "`region`, `pack`, `filename`, `as_of`, `suppressed`, `verbose`, `only`, `format`, \
                        `fail_on` and `fixes`";
                    let detail = format!("there is no query option {}; the options are {known}", quoted(&name));
                    return Err(Problem::new(Code::UnknownOption, detail));
                }
            };
            if repeated {
                return Err(Problem::bad_request(format!("the query gives `{name}` twice")));
            }
        }
        Ok(options)
    }
}

/// The first value of a name in a query, or in a URL-encoded form.
pub fn field<'a>(encoded: &'a [u8], name: &str) -> Option<Cow<'a, str>> {
    form_urlencoded::parse(encoded).find(|(key, _)| key == name).map(|(_, value)| value)
}

/// For a route whose statuses another protocol defines.
pub fn refuse_fail_on(query: Option<&str>) -> Result<(), Problem> {
    if field(query.unwrap_or_default().as_bytes(), "fail_on").is_some() {
        return Err(Problem::new(Code::UnknownOption, "this route does not take `fail_on`; use `/v1/validate`"));
    }
    Ok(())
}

pub fn date(text: &str) -> Result<Date, Problem> {
    text.parse().map_err(|_| Problem::bad_request("`as_of` must be a date, such as 2026-12-31"))
}

fn format(text: &str) -> Result<Format, Problem> {
    text.parse().map_err(|unknown: UnknownFormat| Problem::bad_request(unknown.to_string()))
}

fn fixes(text: &str) -> Result<Fixes, Problem> {
    Fixes::deserialize(text.into_deserializer())
        .map_err(|_: serde::de::value::Error| Problem::bad_request("`fixes` must be `safe` or `all`"))
}

fn switch(name: &str, text: &str) -> Result<bool, Problem> {
    text.parse().map_err(|_| Problem::bad_request(format!("`{name}` must be `true` or `false`")))
}

fn severity(text: &str) -> Result<Severity, Problem> {
    Severity::deserialize(text.into_deserializer())
        .map_err(|_: serde::de::value::Error| Problem::bad_request("`fail_on` must be `error`, `warning` or `info`"))
}
