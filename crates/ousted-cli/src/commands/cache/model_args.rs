//! The flags that say what a trace's records mean.

use clap::Args;
use ousted::cache::{ByteSize, Expiry, Model, TraceOptions, Ttl};

#[derive(Args)]
#[command(next_help_heading = "Running caches")]
pub struct ModelArgs {
    /// page counts every record as a request; kv is a cache with writes, deletes and expiry, and counts only reads
    /// [default: the format's own, or kv if a TTL is given]
    #[arg(long, value_name = "page|kv")]
    model: Option<Model>,
    /// TTLs to try in place of the trace's own: times (30s,10m,1h), factors (3x), or 0 for none
    #[arg(long, value_name = "TIME|Nx", value_delimiter = ',')]
    ttl: Vec<Ttl>,
    /// prompt frees an expired object's room at once; lazy waits until it is evicted or named [default: prompt]
    #[arg(long, value_name = "prompt|lazy")]
    expiry: Option<Expiry>,
    /// The bytes that each object takes besides its size [default: 0B]
    #[arg(long, value_name = "SIZE", value_parser = parse_overhead)]
    overhead: Option<u64>,
}

/// Unlike any other size, this one may be 0.
fn parse_overhead(text: &str) -> ousted::Result<u64> {
    if matches!(text.trim(), "0" | "0B" | "0b") { Ok(0) } else { text.parse().map(|ByteSize(bytes)| bytes) }
}

impl ModelArgs {
    pub fn apply_to(&self, options: &mut TraceOptions) {
        options.model = self.model;
        options.kv.ttl.clone_from(&self.ttl);
        options.kv.expiry = self.expiry;
        options.kv.overhead = self.overhead.unwrap_or(0);
    }
}
