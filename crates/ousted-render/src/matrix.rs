//! Results as a row for each policy and TTL, and a column for each capacity.

use ousted::cache::{Outcome, Simulation, TraceSummary, Unit};

use super::numbers::ratio;

pub struct Matrix<'a> {
    pub trace: &'a TraceSummary,
    pub rows: Vec<&'a [Outcome]>,
    /// Under the kv model, a cache that never evicts, for each TTL.
    pub unbounded: &'a [Outcome],
}

/// The policy with every option spelled out, and the TTL if one was tried.
pub fn full_label(outcome: &Outcome) -> String {
    outcome.ttl.map_or_else(|| outcome.policy.to_string(), |ttl| format!("{}, TTL {ttl}", outcome.policy))
}

impl<'a> Matrix<'a> {
    pub fn new(run: &'a Simulation) -> Self {
        Self { trace: &run.trace, rows: run.rows().collect(), unbounded: &run.unbounded }
    }

    pub fn columns(&self) -> usize {
        self.rows[0].len()
    }

    pub fn opt(&self) -> Option<&'a [Outcome]> {
        self.rows.iter().copied().find(|row| row[0].policy.is_optimum())
    }

    /// The results in a column that an outcome competes with: those of real policies under its TTL.
    pub fn rivals(&self, outcome: &Outcome, column: usize) -> impl Iterator<Item = &'a Outcome> {
        self.rows
            .iter()
            .map(move |row| &row[column])
            .filter(|it| !it.policy.is_bound() && it.ttl == outcome.ttl)
    }

    pub fn has_rivals(&self) -> bool {
        self.rivals(&self.rows[0][0], 0).count() > 1
    }

    /// Whether the outcome has the fewest misses of several rivals at its capacity.
    pub fn is_best(&self, outcome: &Outcome, column: usize) -> bool {
        !outcome.policy.is_bound()
            && self.has_rivals()
            && self.rivals(outcome, column).all(|it| it.misses >= outcome.misses)
    }

    pub fn mark(&self, outcome: &Outcome, column: usize) -> &'static str {
        if self.is_best(outcome, column) { "*" } else { " " }
    }

    /// A page that starts dirty can be written back in a trace with no writes.
    pub fn has_write_backs(&self) -> bool {
        self.trace.writes > 0 || self.rows.iter().copied().flatten().any(|it| it.write_backs > 0)
    }

    pub fn has(&self, is_so: fn(&Outcome) -> bool) -> bool {
        self.rows.iter().copied().flatten().any(is_so)
    }

    /// What the trace's misses are called.
    pub fn misses(&self) -> &'static str {
        if self.trace.has_faults() { "faults" } else { "misses" }
    }

    /// Byte ratios tell something new only where objects differ in size.
    pub fn has_sizes(&self) -> bool {
        let differs =
            |it: &Outcome| it.byte_miss_ratio().is_some_and(|bytes| ratio(bytes) != ratio(it.miss_ratio()));
        self.rows.iter().copied().flatten().any(|it| it.unit == Unit::Bytes || differs(it))
    }
}
