//! What a log tells of the server that it was taken from.

use std::any::Any;
use std::sync::Arc;

use super::batch::Batch;
use crate::base::Result;

/// The default is for a trace that tells nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct ServerFacts {
    /// The most that were connected at once.
    pub(crate) clients: u64,
    /// Whether it held keys when the log began.
    pub(crate) is_warm: bool,
    pub(crate) today: Option<Today>,
    /// The share of the reads that missed by its own counters, though the log shows nothing of it.
    pub(crate) unseen_misses: f64,
    /// Whether a read that it missed has no size. Those are most misses, so no ratio of bytes can be given.
    pub(crate) lacks_sizes_of_misses: bool,
    /// What a warm estimate's interval gains, each way, for each doubling or halving of today's memory.
    pub(crate) doubt_per_doubling: f64,
    /// For a model that can make up what a warm server was asked before the log began.
    pub(crate) invent_pasts: Option<InventPasts>,
    /// What only the server's own model understands.
    pub(crate) own: Option<Arc<dyn Any + Send + Sync>>,
}

/// How a server was set up during its log.
#[derive(Clone, Debug)]
pub(crate) struct Today {
    /// As a user would write it.
    pub(crate) policy: String,
    pub(crate) limit: Option<u64>,
    /// The limit, if it is full.
    pub(crate) used: u64,
}

/// It gives `None` for a log that it cannot account for.
type InventPasts = fn(&ServerFacts, &dyn WholeLog) -> Result<Option<Pasts>>;

/// A log that has been read.
pub(crate) trait WholeLog {
    fn requests_and_keys(&self) -> (u64, u64);
    fn replay(&self, visit: &mut dyn FnMut(Batch<'_>)) -> Result<()>;
    /// Fails unless the memory limit leaves so much.
    fn check_room(&self, bytes: u64) -> Result<()>;
}

/// Ways in which a warm server may have come to be as it was.
pub(crate) struct Pasts {
    /// A simulation under any of these starts warm.
    pub(crate) servers: Vec<ServerFacts>,
    /// The most keys that one of them and the log have together.
    pub(crate) keys: u64,
    pub(crate) memory: u64,
    /// What an interval gains, each way, at half or twice today's memory.
    pub(crate) doubt: f64,
}

impl ServerFacts {
    pub(crate) fn new(own: impl Any + Send + Sync) -> Self {
        Self { own: Some(Arc::new(own)), ..Self::default() }
    }

    /// `None` on the log of any other server.
    pub(crate) fn own<T: Any>(&self) -> Option<&T> {
        self.own.as_deref()?.downcast_ref()
    }
}
