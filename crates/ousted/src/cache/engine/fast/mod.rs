//! The engines that give a policy's counts without running the policy.

pub(crate) mod counter;
pub(crate) mod fifo_lanes;
pub(crate) mod lru_peaks;
pub(crate) mod lru_stack;
pub(crate) mod opt_steps;
pub(crate) mod streaks;

/// A quicker way to a policy's counts. Each is exact only under the page model, with capacities in objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FastEngine {
    /// [`LruStack`](super::LruStack): every capacity in one pass.
    LruStack,
    /// [`FifoLanes`](super::FifoLanes): several capacities in one pass.
    FifoLanes,
    /// [`OptSteps`](super::OptSteps): one capacity, on a trace without writes.
    OptSteps,
    /// A cut-down form of the policy, which its registry entry gives: one capacity, on a trace without writes.
    Counter,
}
