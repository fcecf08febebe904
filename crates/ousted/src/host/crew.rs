//! Threads that work ahead of a reader, in memory that the run has to spare. No result may depend on them.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// It has no seats until it is allowed some memory, and starts its threads with its first task.
#[derive(Default)]
pub(crate) struct Crew {
    threads: AtomicUsize,
    /// What the seats of each kind of work may take, and what they do. One kind cannot crowd out the other.
    allowed: AtomicU64,
    taken: [AtomicU64; 2],
    /// `None` if the system refuses the threads.
    pool: OnceLock<Option<ThreadPool>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Work {
    Unpacking,
    Parsing,
}

/// The right to hold some memory for one task after another.
pub(crate) struct Seat {
    crew: Arc<Crew>,
    work: Work,
    bytes: u64,
}

pub(crate) struct Task<T>(mpsc::Receiver<std::thread::Result<T>>);

impl Crew {
    /// The memory can be taken back, and then the seats are given up as their tasks end.
    pub(crate) fn allow(&self, threads: usize, bytes: u64) {
        self.threads.store(threads, Relaxed);
        self.allowed.store(if threads > 1 { bytes / self.taken.len() as u64 } else { 0 }, Relaxed);
    }

    /// Whether it has more threads than the stages of a stream keep busy by themselves.
    pub(crate) fn has_idle_threads(&self) -> bool {
        self.threads.load(Relaxed) > 2
    }

    /// How many tasks of one reader keep every thread busy.
    pub(crate) fn enough_tasks(&self) -> usize {
        2 * self.threads.load(Relaxed)
    }

    pub(crate) fn seat(self: &Arc<Self>, work: Work, bytes: u64) -> Option<Seat> {
        self.taken[work as usize].fetch_add(bytes, Relaxed);
        Some(Seat { crew: Arc::clone(self), work, bytes }).filter(Seat::is_allowed)
    }

    pub(crate) fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (send, result) = mpsc::sync_channel(1);
        let task = move || drop(send.send(catch_unwind(AssertUnwindSafe(work))));
        let build = || {
            let builder = ThreadPoolBuilder::new().thread_name(|index| format!("crew {index}"));
            builder.num_threads(self.threads.load(Relaxed)).build().ok()
        };
        match self.pool.get_or_init(build) {
            Some(pool) => pool.spawn_fifo(task),
            None => task(),
        }
        Task(result)
    }
}

impl Seat {
    pub(crate) fn is_allowed(&self) -> bool {
        self.crew.taken[self.work as usize].load(Relaxed) <= self.crew.allowed.load(Relaxed)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.crew.taken[self.work as usize].fetch_sub(self.bytes, Relaxed);
    }
}

impl<T> Task<T> {
    pub(crate) fn wait(self) -> T {
        self.0.recv().expect("every task runs").unwrap_or_else(|panic| resume_unwind(panic))
    }
}
