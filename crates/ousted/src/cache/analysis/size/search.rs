//! The search for the smallest capacity that reaches a target.
//!
//! It first finds a capacity that reaches the target while one less does not. Misses can rise with capacity, as when
//! a huge object starts to fit, so it then looks for a smaller one on a ladder of capacities.

/// Aiming this share of the gap past the estimate, towards the middle, tends to close both ends in.
const OVERSHOOT: f64 = 0.02;

/// On the way from a hint, a step that gains little is followed by one this many times as long.
const STEP_GROWTH: f64 = 4.0;
/// A sample is borne out if the answer is within this factor of its hint.
const MAX_HINT_ERROR: f64 = 1.05;

/// On the way down a ladder, a point that is 1% short of the target rules out the next 3% of capacity.
const STRIDE_PER_SHORTFALL: i32 = 3;
/// The first stride divides the capacity by this.
pub(super) const FIRST_STRIDE: f64 = 1.05;

/// An erratic policy is tried at every rung within this factor of the first capacity that is found.
const ERRATIC_SPAN: f64 = 1.5;

/// The search cannot go on without the misses at these capacities.
#[derive(Clone, Debug)]
pub(crate) struct NeedsMissesAt(pub(crate) Vec<u64>);

/// Where to look for a smaller capacity than the first that is found.
#[derive(Clone, Default)]
pub(crate) struct Ladder {
    /// Rising. There are none if misses never rise with capacity.
    pub(crate) rungs: Vec<u64>,
    /// If not, only the stretches that come near the target are tried rung by rung.
    pub(crate) tries_every_rung: bool,
    /// Whether the curve can have a narrow peak beside a deep dip, which neither a stride nor a sample would see.
    pub(crate) is_erratic: bool,
}

/// What a sample says of one target.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    /// Near the answer.
    pub(crate) capacity: u64,
    /// The misses that each further unit of capacity saves there.
    pub(crate) slope: f64,
    /// Whether the sample's own ladder fell ever further short of the target.
    pub(crate) is_clear_below: bool,
}

impl Hint {
    fn rules_out_less_than(self, found: u64) -> bool {
        self.is_clear_below
            && found.max(self.capacity) as f64 <= MAX_HINT_ERROR * found.min(self.capacity) as f64
    }
}

/// What a shortfall is measured against. A low target is missed by a share of its hits, and a high one by a share of
/// its misses.
pub(super) fn scale_of(max_misses: u64, requests: u64) -> f64 {
    max_misses.min(requests.saturating_sub(max_misses)).max(1) as f64
}

#[derive(Clone, Copy)]
struct Point {
    capacity: u64,
    misses: u64,
}

impl Point {
    const EMPTY: Self = Self { capacity: 0, misses: u64::MAX };
}

/// One target's search. It is run again from the start whenever more is known, and takes the same path.
/// That path depends on this target alone, so asking for others beside it never changes its answer.
pub(crate) struct Search<'a> {
    /// Rising capacities to try first.
    pub(crate) grid: &'a [u64],
    /// Where to start, in place of the grid.
    pub(crate) hint: Option<Hint>,
    pub(crate) ladder: &'a Ladder,
    /// How far past the grid to go.
    pub(crate) max_capacity: u64,
    pub(crate) max_misses: u64,
    pub(crate) requests: u64,
    /// The search ends once the gap is this share of the capacity, or 1.
    pub(crate) precision: f64,
    /// The misses at each capacity that has been simulated.
    pub(crate) known: &'a dyn Fn(u64) -> Option<u64>,
}

impl Search<'_> {
    /// `None` if no capacity reaches the target.
    pub(crate) fn run(&self) -> Result<Option<u64>, NeedsMissesAt> {
        let found = self.hint.map_or_else(|| self.climb_grid(), |hint| self.follow(hint))?;
        let (rungs, top) = (&self.ladder.rungs, found.unwrap_or(u64::MAX));
        let lowest = if self.ladder.tries_every_rung {
            self.try_each(&rungs[..rungs.partition_point(|&rung| rung < top)])?
        } else {
            self.try_some(top)?
        };
        let Some(lowest) = lowest else { return Ok(found) };
        let short = if lowest == 0 { Point::EMPTY } else { self.point(rungs[lowest - 1])? };
        self.narrow(short, self.point(rungs[lowest])?).map(Some)
    }

    fn point(&self, capacity: u64) -> Result<Point, NeedsMissesAt> {
        let misses = (self.known)(capacity).ok_or_else(|| NeedsMissesAt(vec![capacity]))?;
        Ok(Point { capacity, misses })
    }

    /// The place of the lowest rung that reaches the target. They are asked for together, to share passes and cores.
    fn try_each(&self, rungs: &[u64]) -> Result<Option<usize>, NeedsMissesAt> {
        let unknown: Vec<u64> = rungs.iter().copied().filter(|&rung| (self.known)(rung).is_none()).collect();
        if !unknown.is_empty() {
            return Err(NeedsMissesAt(unknown));
        }
        Ok(rungs.iter().position(|&rung| (self.known)(rung).is_some_and(|misses| misses <= self.max_misses)))
    }

    /// As `try_each`, for the rungs well below `top`, where simulations are too slow to try all.
    fn try_some(&self, top: u64) -> Result<Option<usize>, NeedsMissesAt> {
        let rungs = &self.ladder.rungs;
        let up_to = |factor: f64| rungs.partition_point(|&rung| rung <= (top as f64 / factor) as u64);
        let end = up_to(FIRST_STRIDE);
        let near = if self.ladder.is_erratic { up_to(ERRATIC_SPAN) } else { end };
        let peak = self.try_each(&rungs[near..end])?.map(|place| near + place);
        if peak.is_none() && self.hint.is_some_and(|hint| hint.rules_out_less_than(top)) {
            return Ok(None);
        }
        Ok(self.stride_down(&rungs[..near])?.or(peak))
    }

    /// As `try_each`, but the further a rung falls short, the more of those below it are passed over.
    fn stride_down(&self, rungs: &[u64]) -> Result<Option<usize>, NeedsMissesAt> {
        let scale = scale_of(self.max_misses, self.requests);
        let (mut lowest, mut next) = (None, u64::MAX);
        while let Some(place) = rungs.partition_point(|&rung| rung <= next).checked_sub(1) {
            let Point { capacity, misses } = self.point(rungs[place])?;
            let shortfall = misses.saturating_sub(self.max_misses);
            if shortfall == 0 {
                lowest = Some(place);
            }
            let stride = (1.0 + shortfall as f64 / scale).powi(STRIDE_PER_SHORTFALL);
            next = ((capacity as f64 / stride) as u64).min(capacity - 1);
        }
        Ok(lowest)
    }

    /// Searches between the first point of the grid that reaches the target, and the one before it.
    fn climb_grid(&self) -> Result<Option<u64>, NeedsMissesAt> {
        // `s3fifo` stores nothing heavier than its small queue, so may need more than holds every key.
        let doublings = std::iter::successors(self.grid.last().copied(), |size| size.checked_mul(2)).skip(1);
        let mut short = Point::EMPTY;
        for capacity in
            self.grid.iter().copied().chain(doublings.take_while(|&size| size <= self.max_capacity))
        {
            let point = self.point(capacity)?;
            if point.misses <= self.max_misses {
                return self.narrow(short, point).map(Some);
            }
            short = point;
        }
        Ok(None)
    }

    /// Near a hint, a long trace's curve is nearly straight, so each step aims along the line through the last two
    /// points. Where that gains little, as on a cliff or among noise, the steps grow until they bisect.
    fn follow(&self, hint: Hint) -> Result<Option<u64>, NeedsMissesAt> {
        // The half keeps it from 0, so that its sign gives the verdict.
        let excess = |point: Point| point.misses as f64 - self.max_misses as f64 - 0.5;
        let (mut short, mut enough, mut last) = (None, None, None::<Point>);
        let mut capacity = hint.capacity;
        while capacity <= self.grid.last().copied().unwrap_or(0).saturating_mul(2) {
            let point = self.point(capacity)?;
            let reaches = excess(point) < 0.0;
            let replaced = if reaches { enough.replace(point) } else { short.replace(point) };
            let low = short.map_or(0, |it| it.capacity);
            let gap = enough.map_or(low.saturating_mul(3), |it| it.capacity - low);
            if let Some(enough) = enough.filter(|it| gap <= self.tolerance(it.capacity)) {
                return Ok(Some(enough.capacity));
            }
            let (off, middle) = (excess(point).abs(), (gap / 2) as f64);
            let gains_little = replaced.is_some_and(|it| off > excess(it).abs() / 2.0);
            let aim = last.replace(point).map_or(off / hint.slope, |last| {
                let moved = last.capacity.abs_diff(capacity) as f64;
                let along_line = moved * off / (excess(last) - excess(point)).abs();
                if gains_little { middle.min(STEP_GROWTH * moved) } else { along_line }
            });
            let step = if aim < gap as f64 { aim.ceil() } else { middle } as u64;
            let step = step.max(self.tolerance(capacity)).min(gap - 1);
            capacity = if reaches { capacity - step } else { capacity.saturating_add(step) };
        }
        self.climb_grid()
    }

    /// The gap at which a search ends.
    fn tolerance(&self, capacity: u64) -> u64 {
        ((capacity as f64 * self.precision) as u64).max(1)
    }

    /// Closes the gap between a point that falls short and one that does not. It interpolates while that at least
    /// halves the gap, and otherwise bisects once.
    fn narrow(&self, mut short: Point, mut enough: Point) -> Result<u64, NeedsMissesAt> {
        let mut should_bisect = false;
        while enough.capacity - short.capacity > self.tolerance(enough.capacity) {
            let gap = enough.capacity - short.capacity;
            let bisects = should_bisect || short.capacity == 0;
            let share = if bisects { 0.5 } else { self.interpolate(short, enough) };
            let point = self.point(short.capacity + ((gap as f64 * share) as u64).clamp(1, gap - 1))?;
            if point.misses <= self.max_misses {
                enough = point;
            } else {
                short = point;
            }
            should_bisect = !bisects && enough.capacity - short.capacity >= gap / 2;
        }
        Ok(enough.capacity)
    }

    /// How far along the gap to aim, if misses fell in a straight line.
    fn interpolate(&self, short: Point, enough: Point) -> f64 {
        let share = (short.misses - self.max_misses) as f64 / (short.misses - enough.misses) as f64;
        share + (0.5 - share).clamp(-OVERSHOOT, OVERSHOOT)
    }
}

#[cfg(test)]
mod tests;
