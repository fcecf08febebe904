//! `simulate`.

use serde::Deserialize;

use super::groups::{Classroom, Sampling};
use super::reading::Reading;
use super::source::{Host, Source};
use crate::base::{Error, Result};
use crate::cache::analysis::{
    DefaultPolicies, PolicyChoice, Simulation, capacities_for, choose_policies_for, default_unit,
    doubling_sets, empty_size, full_frames, simulate,
};
use crate::cache::replay::{Recording, Series};
use crate::cache::trace::TraceOptions;
use crate::cache::types::{AskedCapacity, Capacity, CapacityList, Unit};

/// A trace with no more keys than this is taken for a textbook's reference string.
const MAX_TEXTBOOK_KEYS: u64 = 12;
const MAX_TEXTBOOK_FRAMES: u64 = 5;

/// Count the hits and misses of each policy at each cache size
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Simulate {
    /// The policies to run. If there are none, they are chosen to suit the trace.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', help = super::policy_help(DefaultPolicies::Several)))]
    pub policy: Vec<PolicyChoice>,
    /// The cache sizes to try, separated by commas: objects (1000), a range (1..7), bytes (64MiB), or a share of
    /// the trace's keys (10%) or bytes (10%bytes) [default: a few, chosen from the trace]
    #[cfg_attr(feature = "clap", arg(long))]
    pub capacity: Vec<CapacityList>,
    /// How to read the trace.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub reading: TraceOptions,
    /// Resident pages and access times.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub classroom: Classroom,
    /// Which requests count.
    #[serde(flatten)]
    #[cfg_attr(feature = "clap", command(flatten))]
    pub sampling: Sampling,
    /// Whether the answer will be drawn, which needs its capacities in one unit.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub draws_figure: bool,
    /// Whether [`Simulation::unbounded`] may be left empty where that saves time.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub skips_unbounded: bool,
}

impl Simulate {
    /// With no capacity, a `contest` trace has its own, and resident pages get a frame each. A textbook's string gets
    /// 1 to 5 frames. A server whose log tells its memory gets half to three times that, and any other
    /// room for 10% to 100% of what it would hold with no limit. Any other trace gets 1%
    /// to 50% of its keys. With `ways`, the number of sets doubles until there is a frame for each key.
    pub fn run(&self, source: Source, host: &Host) -> Result<Simulation> {
        let options = &mut self.classroom.added_to(self.sampling.options(host)?)?;
        options.skips_unbounded = self.skips_unbounded && !self.draws_figure;
        let asked = capacities_for(&self.policy, self.capacity.clone());
        let capacities: Vec<Capacity> = asked.iter().map(AskedCapacity::capacity).collect();
        if self.draws_figure && capacities.iter().any(|it| it.unit() != capacities[0].unit()) {
            let cure = "give them all in objects, or all in bytes";
            return Err(Error::usage("a figure has one axis of capacities", cure));
        }

        let mut trace = Reading::new(&self.reading, &self.policy, None, host)?.open(source)?;
        let unit = match &capacities[..] {
            [] => default_unit(&trace, &self.policy),
            _ => Unit::of_all(capacities.iter().map(|capacity| capacity.unit())),
        };
        let knows_server = trace.start().server.today.is_some() && unit == Unit::Bytes;
        let default = if knows_server { DefaultPolicies::One } else { DefaultPolicies::Several };
        let policies = choose_policies_for(&mut trace, &self.policy, default, unit, options)?;
        if !asked.is_empty() {
            return Ok(simulate(trace, &policies, &capacities, options)?.asked_as(&asked));
        }
        if let Some(frames) = trace.frames().map(Capacity::Objects).or(full_frames(options)?) {
            return simulate(trace, &policies, &[frames], options);
        }
        let all = Series::all(&policies, trace.start());
        let mut recording = Recording::with_room_for(trace.for_policies(&policies), options, |extent| {
            let largest = if unit == Unit::Objects { extent.keys / 2 } else { u64::MAX };
            Series::max_memory(&all, largest, unit, extent)
        })?;
        let today = recording.summary.server.today.as_ref().map(|today| today.limit.unwrap_or(today.used));
        let capacities = match (unit, today) {
            (Unit::Objects, _) if policies.iter().any(|it| it.ways().is_some()) => {
                let all = doubling_sets(&policies, recording.summary.distinct_keys);
                all[all.len().saturating_sub(5)..].iter().copied().map(Capacity::Objects).collect()
            }
            (Unit::Objects | Unit::Tokens, _) => default_capacities(
                recording.summary.distinct_keys,
                recording.summary.block_tokens.unwrap_or(1),
            ),
            (Unit::Bytes, Some(today)) => {
                [1, 2, 4, 6].map(|halves| Capacity::Bytes(today * halves / 2)).into()
            }
            (Unit::Bytes, None) => {
                let empty_size = empty_size(&policies, &recording.summary);
                default_memories(empty_size, recording.full_size(&policies, unit)?.capacity)
            }
        };
        recording.simulate(&policies, &capacities)
    }
}

/// Each is rounded up to a whole KiB.
fn default_memories(empty_size: u64, full_size: u64) -> Vec<Capacity> {
    let for_keys = full_size.saturating_sub(empty_size);
    let memory =
        |percent: u64| (empty_size.min(full_size) + for_keys / 100 * percent).max(1).next_multiple_of(1024);
    let mut memories = Vec::from([10, 25, 50, 75, 100].map(memory));
    memories.dedup();
    memories.into_iter().map(Capacity::Bytes).collect()
}

/// A key takes `weight`.
fn default_capacities(keys: u64, weight: u64) -> Vec<Capacity> {
    let mut capacities: Vec<u64> = if keys <= MAX_TEXTBOOK_KEYS {
        (1..=keys.min(MAX_TEXTBOOK_FRAMES)).collect()
    } else {
        [1, 5, 10, 25, 50].map(|percent| (keys * percent / 100).max(1)).into()
    };
    capacities.dedup();
    capacities.into_iter().map(|keys| Capacity::Objects(keys * weight)).collect()
}
