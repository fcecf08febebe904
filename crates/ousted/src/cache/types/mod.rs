//! What every other part builds on: requests in batches, amounts, time, and how to run a replay.

mod access;
mod access_times;
mod amounts;
mod batch;
mod bytes;
mod capacity;
mod capacity_list;
mod contest;
mod entry;
mod extent;
mod kv;
mod op;
mod options;
mod sample;
mod server_facts;
mod thinning;
mod time;

pub(super) use crate::host::budget::BATCH_LEN;
pub(super) use access::Access;
pub use access_times::{AccessTimes, Cost, Latency};
pub use amounts::{Share, Warmup};
pub(super) use batch::{
    Batch, ENDLESS_TTL, NEVER, NO_TTL_GIVEN, Owned, Requests, Storage, UNKNOWN_SIZE, map_columns,
};
pub(super) use bytes::ByteUnits;
pub use bytes::{ByteSize, WrittenSize};
pub use capacity::{AskedCapacity, Capacity, Unit};
pub use capacity_list::CapacityList;
pub(super) use contest::PROBLEM;
pub(super) use entry::Entry;
pub(super) use extent::{Extent, SizeClasses};
pub use kv::{Expiry, KvOptions, Ttl};
pub use op::Model;
pub(super) use op::Op;
pub use options::{Progress, ReplayOptions, Stage};
pub use sample::{Interval, Sample};
pub(super) use server_facts::{Pasts, ServerFacts, Today, WholeLog};
pub(super) use thinning::{Passed, Thinning};
pub use time::Span;
pub(super) use time::{Nanos, SECOND, Tick};
