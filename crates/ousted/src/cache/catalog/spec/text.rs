//! How a policy and its options are written.

use std::fmt;

use super::{PolicySpec, Spec, cache_options};
use crate::cache::catalog::admission::admission_options;
use crate::cache::catalog::info::PolicyInfo;
use crate::cache::catalog::options::PolicyOption;
use crate::cache::types::Ttl;

impl PolicySpec {
    /// The name with only the options that differ from their defaults.
    pub fn short_name(&self) -> String {
        self.spelled(|_| false)
    }

    /// The short name, and the TTL if one was tried.
    pub(crate) fn label(&self, ttl: Option<Ttl>) -> String {
        ttl.map_or_else(|| self.short_name(), |ttl| format!("{}, TTL {ttl}", self.short_name()))
    }

    /// The name, with the options that differ from their defaults or are always shown.
    fn spelled(&self, is_always_shown: impl Fn(&PolicyOption) -> bool) -> String {
        let (info, settings) = match &*self.0 {
            Spec::Custom { name, .. } => return name.clone(),
            Spec::BuiltIn(info, settings) => (info, settings),
        };
        let mut text = info.name.to_string();
        for (option, (name, value)) in info.all_options().into_iter().zip(&settings.0) {
            if is_always_shown(option) || value.to_string() != option.default {
                text += &format!(":{name}={value}");
            }
        }
        text
    }
}

impl PolicyInfo {
    /// Its own options, and then those of admission that it lacks, and those of the cache around it.
    #[doc(hidden)]
    pub fn all_options(&'static self) -> Vec<&'static PolicyOption> {
        let shared = if self.takes_admission() { admission_options() } else { &[] };
        let is_new = |option: &&PolicyOption| self.options.iter().all(|own| own.name != option.name);
        let of_cache = if self.takes_ways() { cache_options() } else { &[] };
        self.options.iter().chain(shared.iter().filter(is_new)).chain(of_cache).collect()
    }
}

impl fmt::Display for PolicySpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled(|option| !option.is_quiet))
    }
}

impl fmt::Debug for PolicySpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
