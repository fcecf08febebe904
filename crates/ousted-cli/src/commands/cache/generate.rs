//! `cache generate`.

use std::io::Write;

use anyhow::Result;
use ousted::cache::{self, Pattern};

use super::args::ResourceArgs;
use super::convert::DestinationArgs;
use crate::console;
use crate::failure::misuse;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Workload {
    /// Key k in proportion to 1 / (k + 1)^alpha
    Zipf,
    /// Every key alike
    Uniform,
    /// The keys in order, over and over
    Loop,
    /// By turns, --keys uniform requests and a scan of as many new keys
    Scan,
}

/// Make a seeded workload, the same on every platform
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ousted cache generate zipf --requests 100000 --keys 10000 --alpha 0.9 --output zipf.txt"
)]
pub struct Generate {
    workload: Workload,
    /// How many requests
    #[arg(long, value_name = "N")]
    requests: u64,
    /// How many keys they are drawn from
    #[arg(long, value_name = "N")]
    keys: u64,
    /// Zipf's skew [default: 1]
    #[arg(long, value_name = "A")]
    alpha: Option<f64>,
    /// Fixes the draws
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    destination: DestinationArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl Generate {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let pattern = match (self.workload, self.alpha) {
            (Workload::Zipf, alpha) => Pattern::Zipf(alpha.unwrap_or(1.0)),
            (_, Some(_)) => return Err(misuse("only zipf has a skew", "leave out --alpha")),
            (Workload::Uniform, _) => Pattern::Uniform,
            (Workload::Loop, _) => Pattern::Loop,
            (Workload::Scan, _) => Pattern::Scan,
        };
        let keys = cache::generate(pattern, self.requests, self.keys, self.seed)?;
        self.destination.write(out, None, |format, out| {
            cache::write_keys(keys, format, out, &self.resources.options())?;
            console::clear_progress();
            Ok(())
        })
    }
}
