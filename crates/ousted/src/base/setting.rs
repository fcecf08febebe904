//! The settings that messages mention.

/// A setting that a message mentions. Each is the flag of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Setting {
    AddressBase,
    Alpha,
    Anomaly,
    Answer,
    Capacity,
    CarColumn,
    Convention,
    CountColumn,
    DeleteOps,
    Delimiter,
    Differ,
    ElapsedColumn,
    Expiry,
    Grid,
    Header,
    HitRatio,
    HitTime,
    ItemColumn,
    KeyColumn,
    Keys,
    LapColumn,
    LapTimeColumn,
    LastUsed,
    Level,
    Limit,
    LineSize,
    LogFormat,
    MemoryLimit,
    MissTime,
    Missing,
    Model,
    OffsetColumn,
    OpColumn,
    Overhead,
    PageSize,
    Penalty,
    Points,
    Policy,
    RankColumn,
    Refs,
    Requests,
    Resident,
    Sample,
    SampleSeed,
    ScoreColumn,
    SectorSize,
    Seed,
    Sheets,
    SizeColumn,
    SizeUnit,
    SkipBadLines,
    SkipEmpty,
    SkipLines,
    Steps,
    Strict,
    Threads,
    TimeColumn,
    TimeUnit,
    To,
    TraceFormat,
    Ttl,
    TtlColumn,
    Unit,
    Warmup,
    Where,
    WriteOps,
}

impl Setting {
    /// The name in snake case, such as `key_column`.
    pub fn name(self) -> String {
        let variant = format!("{self:?}");
        let starts = variant.match_indices(char::is_uppercase).map(|(at, _)| at);
        let ends = starts.clone().skip(1).chain([variant.len()]);
        starts.zip(ends).map(|(start, end)| variant[start..end].to_lowercase()).collect::<Vec<_>>().join("_")
    }
}
