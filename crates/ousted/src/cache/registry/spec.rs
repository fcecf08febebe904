//! Reading a policy and its options, and refusing one in a unit that it cannot serve.

use std::str::FromStr;

use super::{policies, server_policies};
use crate::base::{Error, Result, Setting, grouped, message, quote, unknown};
use crate::cache::catalog::options::Settings;
use crate::cache::catalog::{PolicyInfo, PolicySpec};
use crate::cache::types::Unit;

/// The most policies that one text may stand for.
const MAX_COMBINATIONS: usize = 1000;

fn called(name: &str) -> Result<&'static PolicyInfo> {
    let names = |info: &'static PolicyInfo| info.aliases.iter().copied().chain([info.name]);
    let known = || policies().iter().chain(server_policies());
    let info = known().find(|info| names(info).any(|known| known.eq_ignore_ascii_case(name)));
    info.ok_or_else(|| unknown("policy", name, known().flat_map(names)))
}

impl FromStr for PolicySpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        if name.contains(['=', ',']) {
            let cure = "join a policy's options with colons, as in lfu:ties=lru:counts=keep";
            return Err(Error::usage(format!("{} is not the name of one policy", quote(name)), cure));
        }
        let info = called(name)?;
        let options = info.all_options();
        let mut given = vec![None; options.len()];
        for part in parts {
            let (name, value) = part.split_once('=').unwrap_or((part, ""));
            let Some(index) = options.iter().position(|option| option.name.eq_ignore_ascii_case(name.trim()))
            else {
                return Err(unknown(
                    &format!("option of {}", info.name),
                    name,
                    options.iter().map(|it| it.name),
                ));
            };
            if value.contains('/') && !options[index].is_path() {
                let cause =
                    format!("this takes one policy, but {} lists several values of {name}", quote(text));
                return Err(Error::usage(cause, format!("give {name} one value")));
            }
            if given[index].replace(value.trim()).is_some() {
                return Err(Error::usage(
                    format!("{} sets {name} twice", quote(text)),
                    "give each option once",
                ));
            }
        }
        let values = options
            .iter()
            .zip(given)
            .map(|(option, text)| Ok((option.name, option.parse(text.unwrap_or(option.default))?)));
        Ok(Self::of(info, Settings(values.collect::<Result<_>>()?)))
    }
}

impl PolicySpec {
    pub(crate) fn check_serves(&self, unit: Unit) -> Result<()> {
        if let Some(server) = self.server().filter(|_| unit == Unit::Objects) {
            let cause = format!(
                "{} takes a capacity in bytes, which is {}'s {}",
                self.short_name(),
                server.name,
                server.limit_name
            );
            return Err(Error::usage(cause, "give one such as 64MiB"));
        }
        if unit == Unit::Objects || self.serves_bytes() {
            return Ok(());
        }
        if self.ways().is_some() {
            let cause = format!(
                "{} has sets of frames, which objects that differ in size do not fit",
                self.short_name()
            );
            let cure =
                message!("give a number of frames, or the size of each, as in ", Setting::LineSize.to("64B"));
            return Err(Error::usage(cause, cure));
        }
        if let Some(option) = self.share_of_requests() {
            let name = self.short_name();
            let cause =
                format!("{name} counts its {option} in requests, which a capacity in bytes does not give");
            return Err(Error::usage(cause, format!("give a number of requests, as in {option}=1000")));
        }
        let able: Vec<&str> =
            policies().iter().filter(|info| info.serves_bytes()).map(|info| info.name).collect();
        let cause = format!(
            "{} has no meaning for a capacity in bytes, where objects differ in size",
            self.short_name()
        );
        Err(Error::usage(cause, format!("give a capacity in objects, or choose from {}", able.join(", "))))
    }

    /// The policy under every combination of the values listed, as in `small=1%/5%`, with the last option changing fastest.
    pub(crate) fn combinations(text: &str) -> Result<Vec<Self>> {
        let mut parts = text.split(':');
        let mut texts = vec![parts.next().unwrap_or_default().to_string()];
        let options = called(texts[0].trim()).map_or(&[][..], |info| info.options);
        let is_path =
            |name: &str| options.iter().any(|it| it.is_path() && it.name.eq_ignore_ascii_case(name.trim()));
        for part in parts {
            let settings: Vec<String> = match part.split_once('=').filter(|(name, _)| !is_path(name)) {
                Some((option, values)) => {
                    values.split('/').map(|value| format!("{option}={value}")).collect()
                }
                None => vec![part.into()],
            };
            if texts.len() * settings.len() > MAX_COMBINATIONS {
                let limit = grouped(MAX_COMBINATIONS as u64);
                return Err(Error::limit(
                    format!("{} has more than {limit} combinations", quote(text)),
                    "list fewer values",
                ));
            }
            texts = texts
                .iter()
                .flat_map(|start| settings.iter().map(move |it| format!("{start}:{it}")))
                .collect();
        }
        texts.iter().map(|text| text.parse()).collect()
    }
}
