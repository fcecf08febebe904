//! `exercise`.

use serde::{Deserialize, Serialize, Serializer};

use super::groups::conflict;
use crate::base::{Error, Result, Setting, message};
use crate::cache::analysis::{self, ExerciseGoal, ExerciseOptions, PolicyChoice, exercises};
use crate::cache::catalog::PolicySpec;

/// Make exercises and worksheets on which policies differ, or which show Belady's anomaly
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[non_exhaustive]
pub struct Exercise {
    /// Find a reference string on which these policies all have different numbers of faults, as in fifo,lru or
    /// lru:ways=1/2/4
    #[cfg_attr(feature = "clap", arg(long, value_name = "POLICIES", value_delimiter = ','))]
    pub differ: Vec<PolicyChoice>,
    /// Find a reference string on which this policy has more faults with one more frame
    #[cfg_attr(feature = "clap", arg(long, value_name = "POLICY"))]
    pub anomaly: Option<PolicySpec>,
    /// The number of frames [default: 3, or 4 with ways]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub capacity: Option<u64>,
    /// The length of the string [default: 12, or more for many frames]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub requests: Option<u64>,
    /// How many different pages the string may use [default: 6, or more for many frames]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub keys: Option<u64>,
    /// The random seed; change it to get another string
    #[cfg_attr(feature = "clap", arg(long, value_name = "S", default_value_t))]
    pub seed: u64,
    /// How many different strings to find, each for a sheet of its own [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub sheets: Option<u64>,
}

/// The answer to [`Exercise`]. In JSON a single sheet is itself, and several are `{"sheets": […]}`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exercises {
    /// There is at least one.
    pub sheets: Vec<analysis::Exercise>,
}

impl Serialize for Exercises {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.sheets[..] {
            [only] => only.serialize(out),
            several => out.collect_map([("sheets", several)]),
        }
    }
}

impl Exercise {
    /// Searches for a reference string. One seed gives one string, on every platform.
    pub fn run(&self) -> Result<Exercises> {
        if self.differ.iter().any(|choice| matches!(choice, PolicyChoice::All)) {
            let cure = message!("name a few, as in ", Setting::Differ.to("fifo,lru,opt"));
            return Err(Error::usage("no short string tells all the policies apart", cure));
        }
        let goal = match (&self.differ[..], &self.anomaly) {
            ([], None) => {
                let cure =
                    message!("give ", Setting::Differ.to("fifo,lru"), " or ", Setting::Anomaly.to("fifo"));
                return Err(Error::usage("an exercise needs something to show", cure));
            }
            ([], Some(policy)) => ExerciseGoal::Anomaly(policy.clone()),
            (policies, None) => {
                ExerciseGoal::Differ(policies.iter().flat_map(PolicyChoice::named).cloned().collect())
            }
            _ => return Err(conflict(Setting::Differ, Setting::Anomaly)),
        };
        let usual = goal.usual_size(self.capacity);
        let size = ExerciseOptions {
            capacity: usual.capacity,
            requests: self.requests.unwrap_or(usual.requests),
            keys: self.keys.unwrap_or(usual.keys),
            seed: self.seed,
        };
        Ok(Exercises { sheets: exercises(&goal, &size, self.sheets.unwrap_or(1))? })
    }
}
