//! Reading a request from named values, such as a dictionary or a form.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::error::{Error, Result};

/// Makes any request of [`cache::ask`](crate::cache::ask), [`race::ask`](crate::race::ask) or
/// [`rank::ask`](crate::rank::ask). A name is a flag in snake case. A value is a count, `true` or `false`, text as
/// the flag takes it, or a list of those. An error opens with the name at fault.
///
/// ```
/// use ousted::cache::ask::{Host, Simulate, Source};
///
/// let settings = serde_json::json!({"policy": ["lru"], "capacity": [2], "warmup": 1});
/// let request: Simulate = ousted::request_from(settings.as_object().unwrap())?;
/// let run = request.run(Source::Refs("1 2 1".into()), &Host::default())?;
/// assert_eq!(run.results[0].misses, 1);
/// # Ok::<(), ousted::Error>(())
/// ```
pub fn request_from<Request: DeserializeOwned>(settings: &Map<String, Value>) -> Result<Request> {
    // serde does not say which field of a flattened group it refused, so each is tried alone.
    for (name, value) in settings {
        let alone = Value::Object(Map::from_iter([(name.clone(), value.clone())]));
        if let Err(error) = Request::deserialize(&alone) {
            let error = error.to_string();
            let unusable = format!("{value} cannot be used");
            let (cause, cure) = error.split_once('\n').unwrap_or((&unusable, &error));
            return Err(Error::usage(format!("{name}: {cause}"), cure));
        }
    }
    Request::deserialize(settings).map_err(|error| Error::usage(error.to_string(), "check the settings"))
}

/// A setting as its request declares it, for a front end that is not the command.
#[cfg(feature = "clap")]
#[derive(Debug, serde::Serialize)]
pub struct Declared {
    /// The flag in snake case.
    pub name: String,
    /// It is a "switch", or takes "one" value, or "many", or many with "commas" between them.
    pub takes: &'static str,
    /// What it sets, with any default in brackets.
    pub help: String,
    /// What stands for its value in the help, such as `SIZE` or `page|kv`.
    pub value_name: Option<String>,
    /// The group that it is listed in.
    pub heading: Option<String>,
}

/// Every setting of a request, in the order of its help.
#[cfg(feature = "clap")]
pub fn declared<Request: clap::Args>() -> Vec<Declared> {
    let describe = |flag: &clap::Arg| {
        let takes = match flag.get_action() {
            clap::ArgAction::Append if flag.get_value_delimiter().is_some() => "commas",
            clap::ArgAction::Append => "many",
            clap::ArgAction::Set => "one",
            _ => "switch",
        };
        Some(Declared {
            name: flag.get_long()?.replace('-', "_"),
            takes,
            help: flag.get_help()?.to_string(),
            value_name: flag.get_value_names().and_then(<[_]>::first).map(ToString::to_string),
            heading: flag.get_help_heading().map(String::from),
        })
    };
    Request::augment_args(clap::Command::new("")).get_arguments().filter_map(describe).collect()
}

/// Reads text or a number with `parse`. A refusal travels as two lines: the cause, and the cure.
pub(crate) fn parsed_with<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<T, D::Error> {
    let text = match Value::deserialize(from)? {
        Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map_err(|error| D::Error::custom(format_args!("{}\n{}", error.fault(), error.cure())))
}

/// Lets a type be a setting, by its `FromStr`.
macro_rules! parsed_settings {
    ($($kind:ty),+ $(,)?) => {$(
        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                $crate::base::settings::parsed_with(from, str::parse)
            }
        }
    )+};
}
pub(crate) use parsed_settings;

/// Makes a function for `deserialize_with` of a field's own parser, which clap uses too.
macro_rules! read_with {
    ($name:ident = $parse:ident -> $field:ty) => {
        fn $name<'de, D: serde::Deserializer<'de>>(from: D) -> std::result::Result<$field, D::Error> {
            $crate::base::settings::parsed_with(from, $parse).map(Into::into)
        }
    };
}
pub(crate) use read_with;
