//! What a capacity comes to on one trace.

use crate::base::{Error, Result, Setting, message};
use crate::cache::catalog::PolicySpec;
use crate::cache::trace::TraceSummary;
use crate::cache::types::{ByteSize, ByteUnits, Capacity, Model, Unit};

/// One run reads a capacity in one way, so that its policies are compared at one size.
fn byte_units(policies: &[PolicySpec], trace: &TraceSummary) -> ByteUnits {
    if let Some(server) = policies.iter().find_map(PolicySpec::server) {
        server.units
    } else if trace.is_of_memory || trace.logged_server().is_some() {
        ByteUnits::Memory
    } else {
        ByteUnits::Storage
    }
}

/// Works out units and shares, and turns bytes into frames on a trace of pages.
pub(crate) fn resolve(
    capacity: Capacity,
    policies: &[PolicySpec],
    trace: &TraceSummary,
) -> Result<(u64, Unit)> {
    let footprint = || {
        let cause = "the trace has no sizes, so a capacity in bytes means nothing";
        let cure =
            message!("say what a key weighs with ", Setting::PageSize, ", or give the capacity in objects");
        trace.footprint.ok_or_else(|| Error::usage(cause, cure).in_file(&trace.path))
    };
    let frame_size = trace.frame_size();
    let resolved = match (capacity, frame_size) {
        (Capacity::Written(size), _) => {
            let bytes = size.bytes(byte_units(policies, trace)).map_err(|error| {
                let cause = message!(Setting::Capacity, ": ", error.fault().to_string());
                Error::usage(cause, error.cure().to_string()).or_else("give a number of objects in full")
            })?;
            return resolve(Capacity::Bytes(bytes), policies, trace);
        }
        _ if trace.model == Model::Prefix => (in_tokens(capacity, trace)?, Unit::Tokens),
        (Capacity::Objects(objects), _) => {
            policies.iter().try_for_each(|policy| policy.check_geometry(objects, None))?;
            (objects, Unit::Objects)
        }
        (Capacity::ShareOfKeys(share), _) | (Capacity::ShareOfBytes(share), Some(_)) => {
            let least = PolicySpec::least_frames(policies);
            ((share.of(trace.distinct_keys) / least).max(1) * least, Unit::Objects)
        }
        (Capacity::Bytes(bytes), Some(frame_size)) => {
            policies.iter().try_for_each(|policy| policy.check_geometry(bytes, Some(frame_size)))?;
            (bytes / frame_size, Unit::Objects)
        }
        (Capacity::Bytes(bytes), None) => (footprint().and(Ok(bytes))?, Unit::Bytes),
        (Capacity::ShareOfBytes(share), None) => (share.of(footprint()?).max(1), Unit::Bytes),
    };
    if resolved.0 == 0 {
        let least = frame_size.map_or("1".into(), |size| format!("one page, {}", ByteSize(size)));
        let least = trace.token_bytes.map_or(least, |size| format!("one token, {}", ByteSize(size)));
        return Err(Error::usage(
            "a capacity is too small to hold anything",
            format!("give at least {least}"),
        ));
    }
    Ok(resolved)
}

/// A share is of the trace's distinct blocks.
fn in_tokens(capacity: Capacity, trace: &TraceSummary) -> Result<u64> {
    match capacity {
        Capacity::Objects(tokens) => Ok(tokens),
        Capacity::ShareOfKeys(share) | Capacity::ShareOfBytes(share) => {
            Ok(share.of(trace.distinct_keys).max(1) * trace.block_tokens.unwrap_or(1))
        }
        Capacity::Bytes(bytes) => trace.token_bytes.map(|size| bytes / size).ok_or_else(|| {
            let cure = message!(
                "name the model, as in ",
                Setting::Policy.to("vllm:model=config.json"),
                ", or give the option token-bytes=N; a plain number is tokens"
            );
            Error::usage("a capacity in bytes needs the bytes that a token takes", cure)
        }),
        Capacity::Written(_) => unreachable!("its bytes were worked out"),
    }
}
