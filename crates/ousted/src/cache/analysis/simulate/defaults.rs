//! The policies and capacities that are used when none is named.

use std::str::FromStr;

use super::check_policies;
use crate::base::{Error, Result, Setting, message};
use crate::cache::catalog::{PolicyInfo, PolicySpec};
use crate::cache::registry::{SERVERS, policies};
use crate::cache::servers::model::ServerModel;
use crate::cache::trace::{Trace, TraceSummary};
use crate::cache::types::{AskedCapacity, CapacityList, Model, ReplayOptions, Sample, Unit};

/// One policy or many. It parses from `all`, as a [`PolicySpec`] does, or with several values for options, as in
/// `s3fifo:small=1%/5%/10%`. That stands for every combination of them, up to 1,000.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PolicyChoice {
    /// Every built-in policy that can serve the run. `pfoo-l` is no policy, and runs only when it is named.
    All,
    /// This one. A run that it cannot serve is refused.
    One(PolicySpec),
    /// Each of these, as if it were chosen alone.
    Several(Vec<PolicySpec>),
}

impl FromStr for PolicyChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("all") {
            Ok(Self::All)
        } else if text.contains('/') {
            PolicySpec::combinations(text).map(Self::Several)
        } else {
            text.parse().map(Self::One)
        }
    }
}

impl PolicyChoice {
    /// The policies that it names.
    pub(crate) fn named(&self) -> &[PolicySpec] {
        match self {
            Self::All => &[],
            Self::One(policy) => std::slice::from_ref(policy),
            Self::Several(policies) => policies,
        }
    }
}

/// The capacities in these lists. If only servers' policies are chosen, a bare number is bytes, unless it is tokens.
pub fn capacities_for(choices: &[PolicyChoice], lists: Vec<CapacityList>) -> Vec<AskedCapacity> {
    let in_bytes = |policy: &PolicySpec| policy.is_server() && policy.prompt_model().is_none();
    let is_server = |choice: &PolicyChoice| choice.named().first().is_some_and(in_bytes);
    let counts_bytes = !choices.is_empty() && choices.iter().all(is_server);
    lists.into_iter().flatten().map(|asked| if counts_bytes { asked.in_bytes() } else { asked }).collect()
}

/// The policies that stand in when none is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DefaultPolicies {
    /// The usual rivals, for comparing and sizing.
    Several,
    /// One, for a curve or an explanation.
    One,
}

impl DefaultPolicies {
    /// Their names, for any trace but a server's log.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Several => &["fifo", "lru", "clock", "lfu", "sieve", "arc", "s3fifo", "opt"],
            Self::One => &["lru"],
        }
    }

    /// Where the log tells its server's policy, that comes first, and no other is tried that could refuse writes.
    fn names_for(self, server: &ServerModel, trace: &TraceSummary) -> Vec<String> {
        let own = trace.server.today.as_ref().map(|today| today.policy.clone());
        let is_other = |info: &&PolicyInfo| {
            own.as_ref().is_none_or(|own| {
                own.split(':').next() != Some(info.name) && !info.abilities.may_refuse_writes
            })
        };
        let others = server.policies.iter().filter(is_other).map(|info| info.name.into());
        // The trace does not tell which server its prompts are for.
        let count = if self == Self::One && server.prompts.is_none() { 1 } else { usize::MAX };
        own.clone().into_iter().chain(others).take(count).collect()
    }
}

/// What capacities count unless the user says: tokens for prompts, bytes for a server's log or policy, and otherwise objects.
pub fn default_unit(trace: &Trace, choices: &[PolicyChoice]) -> Unit {
    let names_server = choices.iter().flat_map(PolicyChoice::named).any(PolicySpec::is_server);
    match trace.model() {
        Model::Prefix => Unit::Tokens,
        _ if default_server(trace).is_some() || names_server => Unit::Bytes,
        _ => Unit::Objects,
    }
}

/// The server whose own log this is, if its policies can run on the log as it is being read.
fn default_server(trace: &Trace) -> Option<&'static ServerModel> {
    trace.start().logged_server().filter(|server| server.check_suits("", trace.start()).is_ok())
}

/// The policies to run on this trace, with capacities in this unit.
///
/// One that is named and cannot serve is refused. One that comes from `all` or the default is left out, with a
/// note on the trace.
pub fn choose_policies(
    trace: &mut Trace,
    choices: &[PolicyChoice],
    default: DefaultPolicies,
    unit: Unit,
) -> Result<Vec<PolicySpec>> {
    let mut chosen = Vec::new();
    if choices.is_empty() {
        let server = default_server(trace).filter(|it| unit == Unit::Bytes || it.prompts.is_some());
        let names = server.map_or_else(
            || default.names().iter().map(|&it| it.into()).collect(),
            |server| default.names_for(server, trace.start()),
        );
        chosen = those_that_serve(trace, names.iter().map(String::as_str), unit)?;
    }
    for choice in choices {
        match choice {
            PolicyChoice::All => {
                let suits = |server: &&&ServerModel| {
                    unit == Unit::Bytes
                        && server.survey.is_none()
                        && server.check_suits("", trace.start()).is_ok()
                };
                let of_servers: Vec<_> =
                    SERVERS.iter().filter(suits).flat_map(|server| server.policies).collect();
                let names = policies().iter().chain(of_servers).map(|info| info.name);
                chosen.extend(those_that_serve(trace, names, unit)?);
            }
            PolicyChoice::One(policy) => chosen.push(policy.clone()),
            PolicyChoice::Several(policies) => chosen.extend_from_slice(policies),
        }
    }
    check_policies(trace, &chosen, unit)?;
    Ok(chosen)
}

/// As `choose_policies`, for a run with these options. Not every policy can be estimated from a sample, or can start
/// with resident pages.
pub(crate) fn choose_policies_for(
    trace: &mut Trace,
    choices: &[PolicyChoice],
    default: DefaultPolicies,
    unit: Unit,
    options: &mut ReplayOptions,
) -> Result<Vec<PolicySpec>> {
    let mut chosen = choose_policies(trace, choices, default, unit)?;
    options.needs_every_key |= trace.model() == Model::Prefix
        || !chosen.iter().any(PolicySpec::scales_down)
        || !choices.iter().flat_map(PolicyChoice::named).all(PolicySpec::scales_down);
    if trace.model() == Model::Prefix {
        check_suits_prompts(options)?;
    }
    if options.sample.is_some_and(|sample| sample.share() != Sample::every_key()) {
        choices.iter().flat_map(PolicyChoice::named).try_for_each(PolicySpec::check_scales_down)?;
        leave_out(&mut chosen, trace, "a sample cannot estimate them", |it| !it.scales_down());
    }
    let is_none_named = choices.iter().all(|choice| matches!(choice, PolicyChoice::All));
    if options.resident.is_some() && is_none_named && chosen.iter().any(PolicySpec::can_preload) {
        leave_out(&mut chosen, trace, "they cannot start with resident pages", |it| !it.can_preload());
    }
    Ok(chosen)
}

fn check_suits_prompts(options: &ReplayOptions) -> Result<()> {
    let for_keys = [
        (Setting::Sample, options.sample.is_some()),
        (Setting::Resident, options.resident.is_some()),
        (Setting::HitTime, options.access_times.is_some()),
    ];
    let Some((setting, _)) = for_keys.into_iter().find(|&(_, is_given)| is_given) else { return Ok(()) };
    let cure = "leave it out, or choose a policy such as lru, which takes each block for a key";
    Err(Error::usage(message!(setting, " does not apply to a prefix cache"), cure))
}

/// For a question that searches for a capacity, which takes any number of frames to be possible, and room for every
/// key to end all misses but the cold ones.
pub(crate) fn keep_sizable(
    trace: &mut Trace,
    chosen: &mut Vec<PolicySpec>,
    named: &[&PolicySpec],
) -> Result<()> {
    if let Some(policy) = named.iter().find(|it| it.ways().is_some() || it.varies_in_size()) {
        let cause =
            format!("no search can size {}, which may evict while there is room", policy.short_name());
        return Err(Error::usage(
            cause,
            "draw its curve instead, or simulate the capacities that you could have",
        ));
    }
    leave_out(chosen, trace, "no search can size them", PolicySpec::varies_in_size);
    Ok(())
}

fn those_that_serve<'a>(
    trace: &mut Trace,
    names: impl Iterator<Item = &'a str>,
    unit: Unit,
) -> Result<Vec<PolicySpec>> {
    let mut policies = names.map(str::parse).collect::<Result<Vec<PolicySpec>>>()?;
    policies.retain(PolicySpec::is_simulated);
    let (is_kv, is_in_bytes) = (trace.model() == Model::Kv, unit == Unit::Bytes && trace.has_sizes());
    leave_out(&mut policies, trace, "deletes and expiry leave no future to know", |it| {
        is_kv && it.looks_ahead()
    });
    leave_out(&mut policies, trace, "they are only for pages", |it| is_kv && it.needs_sets());
    leave_out(&mut policies, trace, "they have no meaning in bytes", |it| is_in_bytes && !it.serves_bytes());
    Ok(policies)
}

fn leave_out(
    policies: &mut Vec<PolicySpec>,
    trace: &mut Trace,
    why: &str,
    is_out: impl Fn(&PolicySpec) -> bool,
) {
    let names: Vec<String> = policies.extract_if(.., |it| is_out(it)).map(|it| it.short_name()).collect();
    if !names.is_empty() {
        trace.note(format!("left out, as {why}: {}", names.join(", ")));
    }
}
