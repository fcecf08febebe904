//! The checks that come before any simulation.

use crate::base::{Error, Result, Setting, grouped, message};
use crate::cache::catalog::PolicySpec;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{Model, Unit};

/// The most simulations that one call may ask for.
const MAX_SIMULATIONS: u64 = 100_000;

/// Refuses what cannot be served, from what is known before the trace is read.
pub(crate) fn check_request(
    policies: &[PolicySpec],
    trace: &TraceSummary,
    unit: Unit,
    simulations: u64,
) -> Result<()> {
    if simulations > MAX_SIMULATIONS {
        let cause = format!(
            "that is {} simulations, past the limit of {}",
            grouped(simulations),
            grouped(MAX_SIMULATIONS)
        );
        return Err(Error::limit(cause, "ask for fewer policies, capacities or points"));
    }
    check_model(policies, trace)?;
    policies.iter().try_for_each(|policy| policy.check_serves(unit))
}

/// Refuses a policy that has no meaning on this trace, at any capacity.
pub(crate) fn check_model(policies: &[PolicySpec], trace: &TraceSummary) -> Result<()> {
    for policy in policies {
        if let Some(server) = policy.server() {
            server.check_suits(&policy.short_name(), trace)?;
            policy.check_block(trace)?;
        }
        if trace.model == Model::Kv {
            check_serves_kv(policy)?;
        }
    }
    Ok(())
}

fn check_serves_kv(policy: &PolicySpec) -> Result<()> {
    let name = policy.short_name();
    if policy.looks_ahead() {
        let cause = format!("{name} needs the future, and has no meaning in a cache with deletes and expiry");
        let page = Setting::Model.to("page");
        let cure = message!(
            "leave it out, as an unbounded cache is the reference here; ",
            page,
            " would count every record as a request, and ignore deletes and expiry"
        );
        return Err(Error::usage(cause, cure));
    }
    if policy.needs_sets() {
        let cause = format!("{name} is for pages, and has no meaning in a cache with deletes and expiry");
        return Err(Error::usage(
            cause,
            message!("give ", Setting::Model.to("page"), " to count every record as a request"),
        ));
    }
    if !policy.can_remove() {
        let cause = format!("{name} cannot remove an object, which deletes and expiry need");
        return Err(Error::usage(cause, "implement its `remove`, and set its `REMOVES`"));
    }
    Ok(())
}
