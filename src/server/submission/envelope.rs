//! The JSON envelope. One pass over the body both tells it from a JSON template and reads its files.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use stackvet::{Date, File, Inventory, ParameterSet, Previous, Unchecked};
use utoipa::openapi::schema::AdditionalProperties;
use utoipa::openapi::{ObjectBuilder, OneOfBuilder, Schema, Type};

use super::{options, too_many_files};
use crate::config::Config;
use crate::server::problem::{Code, Problem, quoted};

/// Files, and the deployments to judge them for. It has `template` or `files`; all else is optional.
#[derive(Clone, Default, utoipa::ToSchema)]
#[schema(examples(json!({
    "files": {"app.yaml": "Parameters:\n  Delay:\n    Type: Number\nResources:\n  Jobs:\n    Type: AWS::SQS::Queue\n    Properties:\n      DelaySeconds: !Ref Delay\n"},
    "parameter_sets": [{"name": "prod", "parameters": {"Delay": "1200"}, "region": "eu-west-1"}]
})))]
pub struct Envelope {
    #[schema(schema_with = template_schema, required = false)]
    pub template: Option<String>,
    /// What the report calls `template`.
    pub filename: Option<String>,
    /// The text of each file, by its path.
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    pub files: Vec<File>,
    /// The deployments to judge.
    #[schema(value_type = Option<Vec<ParameterSet>>)]
    pub parameter_sets: Vec<ParameterSet>,
    #[schema(value_type = Option<PreviousFiles>)]
    pub previous: Option<Previous>,
    /// Regions for the deployments that name none of their own.
    #[schema(value_type = Option<Vec<String>>)]
    pub regions: Vec<String>,
    #[schema(value_type = Option<Inventory>)]
    pub inventory: Inventory,
    /// The rule pack, as `name` or `name@version`.
    pub pack: Option<String>,
    /// The day against which retirement and expiry dates are judged.
    #[schema(value_type = Option<String>, format = Date)]
    pub as_of: Option<Date>,
    /// For `/v1/explain` alone: the error text.
    pub error: Option<String>,
    /// The body was no envelope, but the text in `template`.
    #[schema(ignore)]
    pub(super) is_bare: bool,
    /// Some bytes of `template` could not be decoded.
    #[schema(ignore)]
    pub(super) is_lossy: bool,
    /// `template` came with a byte order mark.
    #[schema(ignore)]
    pub(super) has_mark: bool,
    /// The files of an archive that might have mattered and were not read.
    #[schema(ignore)]
    pub(super) unread: Vec<Unchecked>,
    /// The paths of an archive's symbolic links, sorted.
    #[schema(ignore)]
    pub(super) links: Vec<String>,
}

/// The deployment as it stands. With it, the files are judged as an update.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it only describes what `Scan` reads")]
struct PreviousFiles {
    #[schema(schema_with = template_schema, required = false)]
    template: Option<String>,
    /// The text of each file, by its path. It may be the output of `get-template` or `describe-stacks`.
    files: Option<BTreeMap<String, String>>,
    /// By default the request's, each file in its previous version.
    parameter_sets: Option<Vec<ParameterSet>>,
}

fn template_schema() -> Schema {
    let of_type = |kind| ObjectBuilder::new().schema_type(kind);
    let description = Some("One template, as text or as a JSON object.");
    // Unless it is said to be open, a generated TypeScript client takes only an empty object.
    let object = of_type(Type::Object).additional_properties(Some(AdditionalProperties::FreeForm(true)));
    OneOfBuilder::new().item(of_type(Type::String)).item(object).description(description).into()
}

const KEYS: &[&str] =
    &["template", "filename", "files", "parameter_sets", "previous", "regions", "inventory", "pack", "as_of", "error"];
const PREVIOUS_KEYS: &[&str] = &["template", "files", "parameter_sets"];

impl Envelope {
    /// One template and nothing else.
    pub fn bare(template: impl Into<String>) -> Self {
        Self { template: Some(template.into()), is_bare: true, ..Self::default() }
    }

    pub fn from_template(body: File) -> Self {
        Self { is_lossy: body.is_lossy, has_mark: body.has_mark, ..Self::bare(body.text) }
    }

    /// Reads an envelope, or else a template in JSON.
    pub fn from_json(body: File, config: &Config) -> Result<Self, Problem> {
        let Some(scan) = Scan::of(&body.text, "the envelope", KEYS, config)? else {
            return Ok(Self::from_template(body));
        };
        let mut envelope = scan.into_envelope(config)?;
        if body.is_lossy {
            let has_lost_bytes = |text: &String| text.contains(char::REPLACEMENT_CHARACTER);
            envelope.is_lossy = envelope.template.as_ref().is_some_and(has_lost_bytes);
            envelope.files.iter_mut().for_each(|file| file.is_lossy = has_lost_bytes(&file.text));
        }
        Ok(envelope)
    }
}

/// The body's top level. Values other than `files` stay unread until it is known to be an envelope.
#[derive(Default)]
struct Scan<'a> {
    /// What messages call the object.
    name: &'static str,
    /// Those that it may have.
    keys: &'static [&'static str],
    is_envelope: bool,
    files: FileList,
    values: BTreeMap<&'static str, &'a RawValue>,
    /// What is wrong with the first key that an envelope may not have.
    stray_key: Option<Problem>,
}

impl<'a> Visitor<'a> for &mut Scan<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            self.is_envelope |= key == "template" || key == "files";
            if key == "files" {
                map.next_value_seed(&mut self.files)?;
                continue;
            }
            let value = map.next_value()?;
            let Scan { name, keys, .. } = *self;
            let Some(&known) = keys.iter().find(|known| **known == key) else {
                self.stray_key.get_or_insert_with(|| {
                    let detail = format!("{name} has no key {}; its keys are `{}`", quoted(&key), keys.join("`, `"));
                    Problem::new(Code::UnknownKey, detail)
                });
                continue;
            };
            if self.values.insert(known, value).is_some() {
                self.stray_key.get_or_insert_with(|| Problem::bad_request(format!("{name} gives `{known}` twice")));
            }
        }
        Ok(())
    }
}

impl<'a> Scan<'a> {
    /// None if the text has neither `template` nor `files`, and so is a template, whether or not it parses.
    fn of(
        text: &'a str,
        name: &'static str,
        keys: &'static [&'static str],
        config: &Config,
    ) -> Result<Option<Self>, Problem> {
        let mut scan =
            Scan { name, keys, files: FileList { read: Vec::new(), limit: config.limits.files }, ..Scan::default() };
        let mut json = serde_json::Deserializer::from_str(text);
        let outcome = json.deserialize_map(&mut scan).and_then(|()| json.end());
        match outcome {
            _ if !scan.is_envelope => Ok(None),
            _ if scan.files.read.len() > scan.files.limit => Err(too_many_files(scan.files.limit)),
            Err(error) if error.is_data() => {
                Err(Problem::bad_request("`files` must be an object that gives each path's text as a string"))
            }
            Err(error) => Err(Problem::bad_request(format!("the envelope is not JSON: {error}"))),
            Ok(()) => Ok(Some(scan)),
        }
    }

    fn previous(&self, config: &Config) -> Result<Option<Previous>, Problem> {
        let Some(text) = self.values.get("previous").map(|raw| raw.get()).filter(|&text| text != "null") else {
            return Ok(None);
        };
        let scan = Scan::of(text, "`previous`", PREVIOUS_KEYS, config)?
            .ok_or_else(|| Problem::bad_request("`previous` must be an object with `files` or `template`"))?;
        let has_sets = scan.values.get("parameter_sets").is_some_and(|raw| raw.get() != "null");
        let Envelope { template, mut files, parameter_sets, .. } = scan.into_envelope(config)?;
        files.extend(template.map(|text| File { is_template: true, ..File::new("previous", text) }));
        Ok(Some(Previous { files, parameter_sets: if has_sets { Some(parameter_sets) } else { None } }))
    }

    fn into_envelope(self, config: &Config) -> Result<Envelope, Problem> {
        if let Some(problem) = self.stray_key {
            return Err(problem);
        }
        let (inline_bytes, most_sets) = (config.server.inline_bytes, config.limits.parameter_sets);
        // Counted before they are built, as an empty set takes a hundred times the bytes of its text.
        if self.read::<Vec<IgnoredAny>>("parameter_sets", inline_bytes)?.is_some_and(|sets| sets.len() > most_sets) {
            return Err(Problem::limit(
                "parameter_sets",
                format!("the envelope has more than {most_sets} parameter sets"),
            ));
        }
        let template = match self.values.get("template").map(|raw| raw.get()) {
            // As it was written, so that lines and duplicate keys are the caller's own.
            Some(object) if object.starts_with('{') => Some(object.to_owned()),
            _ => self.read("template", usize::MAX)?,
        };
        Ok(Envelope {
            template,
            filename: self.read("filename", inline_bytes)?,
            parameter_sets: self.read("parameter_sets", inline_bytes)?.unwrap_or_default(),
            previous: self.previous(config)?,
            regions: self.read("regions", inline_bytes)?.unwrap_or_default(),
            inventory: self.read("inventory", inline_bytes)?.unwrap_or_default(),
            pack: self.read("pack", inline_bytes)?,
            as_of: self.read::<String>("as_of", inline_bytes)?.as_deref().map(options::date).transpose()?,
            error: self.read("error", inline_bytes)?,
            files: self.files.read,
            ..Envelope::default()
        })
    }

    fn read<T: DeserializeOwned>(&self, key: &str, limit: usize) -> Result<Option<T>, Problem> {
        let Some(text) = self.values.get(key).map(|raw| raw.get()) else { return Ok(None) };
        if text.len() > limit {
            return Err(Problem::limit("inline_bytes", format!("the envelope's `{key}` is larger than {limit} bytes")));
        }
        serde_json::from_str(text).map_err(|error| misshapen(key, &error))
    }
}

/// Words serde's complaint without the value that it quotes, which may be a secret.
fn misshapen(key: &str, error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    let complaint = message.rsplit_once(" at line ").map_or(&*message, |(complaint, _)| complaint);
    let Some((found, expected)) = complaint.rsplit_once(", expected ") else {
        return Problem::bad_request(format!("`{key}` cannot be read: {complaint}"));
    };
    if let Some(name) = found.strip_prefix("unknown field ") {
        let detail = format!("`{key}` has no key {}; expected {expected}", quoted(name.trim_matches('`')));
        return Problem::new(Code::UnknownKey, detail);
    }
    let expected = match expected {
        "a sequence" => "a list",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    Problem::bad_request(format!("`{key}` holds a value of the wrong type where {expected} belongs"))
}

/// Reads `files` in their order, and gives up at the first past the limit.
#[derive(Default)]
struct FileList {
    read: Vec<File>,
    limit: usize,
}

impl<'de> DeserializeSeed<'de> for &mut FileList {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut FileList {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while self.read.len() <= self.limit
            && let Some((path, text)) = map.next_entry::<String, String>()?
        {
            self.read.push(File::new(path, text));
        }
        Ok(())
    }
}
