//! The flags that the `cache` commands share.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::Result;
use clap::{Args, ValueEnum};
use ousted::cache::{
    ByteSize, Capacity, PolicySpec, ReplayOptions, Trace, Unit, Warmup, check_policies, policies,
};

use crate::console;
use crate::failure::misuse;

pub fn names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ResourceArgs {
    /// How many simulations may run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The memory that ousted itself may use [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
}

impl ResourceArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = ReplayOptions::default();
        options.threads = self.threads;
        options.memory_limit = self.memory_limit.map(|size| size.0);
        if console::wants_progress() {
            options.on_progress = Some(Arc::new(console::show_progress));
        }
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Replay options")]
pub struct ReplayArgs {
    /// Requests that fill the cache and are not counted: a number or a share
    #[arg(long, value_name = "N|P%")]
    warmup: Option<Warmup>,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl ReplayArgs {
    pub fn options(&self) -> ReplayOptions {
        let mut options = self.resources.options();
        options.warmup = self.warmup;
        options
    }
}

/// The policies that are compared when none is named.
pub const USEFUL_POLICIES: &str = "fifo,lru,clock,lfu,sieve,arc,s3fifo,opt";

#[derive(Clone)]
pub enum PolicyChoice {
    All,
    One(PolicySpec),
}

/// The `--policy` flag of a command whose default is `default`.
pub fn policy_help(default: &str) -> String {
    format!(
        "Policies, each as name:option=value, or all: {} [default: {default}]",
        names(policies().iter().map(|it| it.name))
    )
}

impl std::str::FromStr for PolicyChoice {
    type Err = ousted::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().eq_ignore_ascii_case("all") { Ok(Self::All) } else { text.parse().map(Self::One) }
    }
}

/// A policy that the user named is kept, to be refused by name if it cannot serve. One that comes from
/// `all` or the default is left out, with a note.
pub fn choose_policies(
    given: &[PolicyChoice],
    default: &str,
    trace: &Trace,
    unit: Unit,
) -> Result<Vec<PolicySpec>> {
    let those_that_apply = |names: Vec<&str>| {
        let all = names.into_iter().map(str::parse).collect::<Result<Vec<PolicySpec>, _>>()?;
        let (able, unable): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.serves_bytes() || unit == Unit::Objects || !trace.has_sizes());
        if !unable.is_empty() {
            console::note(format!(
                "left out, as they have no meaning in bytes: {}",
                unable.iter().map(PolicySpec::short_name).collect::<Vec<_>>().join(", ")
            ));
        }
        Ok::<_, ousted::Error>(able)
    };
    let mut chosen =
        if given.is_empty() { those_that_apply(default.split(',').collect())? } else { Vec::new() };
    for choice in given {
        match choice {
            PolicyChoice::All => {
                chosen.extend(those_that_apply(policies().iter().map(|it| it.name).collect())?)
            }
            PolicyChoice::One(policy) => chosen.push(policy.clone()),
        }
    }
    check_policies(trace, &chosen, unit)?;
    Ok(chosen)
}

/// The capacity to use when none is given, for a command that needs exactly one.
pub fn own_capacity(trace: &Trace) -> Result<Capacity> {
    trace
        .frames()
        .map(Capacity::Objects)
        .ok_or_else(|| misuse("no capacity was given", "give the number of frames, as in --capacity 3"))
}

#[derive(Clone, Copy, ValueEnum)]
enum UnitName {
    Objects,
    Bytes,
}

#[derive(Args)]
pub struct UnitArgs {
    /// What capacities count
    #[arg(long, value_enum, default_value = "objects")]
    unit: UnitName,
}

impl UnitArgs {
    pub fn get(&self) -> Unit {
        match self.unit {
            UnitName::Objects => Unit::Objects,
            UnitName::Bytes => Unit::Bytes,
        }
    }
}
