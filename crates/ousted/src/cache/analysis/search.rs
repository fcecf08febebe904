//! The search for a capacity that reaches a target while one less does not.

/// Aiming this share of the gap past the estimate, towards the middle, tends to close both ends in.
const OVERSHOOT: f64 = 0.02;

/// The first step away from a hint. Each further one is the square of the last.
const FIRST_STEP: f64 = 1.04;

/// The search cannot go on without the misses at this capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NeedsMissesAt(pub(super) u64);

#[derive(Clone, Copy)]
struct Point {
    capacity: u64,
    misses: u64,
}

/// One target's search. It is run again from the start whenever more is known, and takes the same path.
/// That path depends on this target alone, so asking for others beside it never changes its answer.
pub(super) struct Search<'a> {
    /// Rising capacities to try first.
    pub(super) grid: &'a [u64],
    /// A capacity near the answer, to start from in place of the grid.
    pub(super) hint: Option<u64>,
    /// How far past the grid to go.
    pub(super) max_capacity: u64,
    pub(super) max_misses: u64,
    /// The search ends once the gap is this share of the capacity, or 1.
    pub(super) precision: f64,
    /// The misses at each capacity that has been simulated.
    pub(super) known: &'a dyn Fn(u64) -> Option<u64>,
}

impl Search<'_> {
    /// `None` if no capacity reaches the target.
    pub(super) fn run(&self) -> Result<Option<u64>, NeedsMissesAt> {
        let bracket = self.hint.map_or_else(|| self.bracket(), |hint| self.bracket_around(hint));
        bracket?.map(|(short, enough)| self.narrow(short, enough)).transpose()
    }

    fn point(&self, capacity: u64) -> Result<Point, NeedsMissesAt> {
        (self.known)(capacity).map(|misses| Point { capacity, misses }).ok_or(NeedsMissesAt(capacity))
    }

    /// The first point of the grid that reaches the target, and the one before it.
    fn bracket(&self) -> Result<Option<(Point, Point)>, NeedsMissesAt> {
        // `s3fifo` stores nothing heavier than its small queue, so may need more than holds every key.
        let doublings = std::iter::successors(self.grid.last().copied(), |size| size.checked_mul(2)).skip(1);
        let mut short = Point { capacity: 0, misses: u64::MAX };
        for capacity in
            self.grid.iter().copied().chain(doublings.take_while(|&size| size <= self.max_capacity))
        {
            let point = self.point(capacity)?;
            if point.misses <= self.max_misses {
                return Ok(Some((short, point)));
            }
            short = point;
        }
        Ok(None)
    }

    /// Steps away from the hint until one point falls short and the next does not.
    fn bracket_around(&self, hint: u64) -> Result<Option<(Point, Point)>, NeedsMissesAt> {
        let (mut last, mut step) = (self.point(hint)?, FIRST_STEP);
        let goes_down = last.misses <= self.max_misses;
        loop {
            let capacity = if goes_down {
                (last.capacity as f64 / step) as u64
            } else {
                (last.capacity as f64 * step).ceil() as u64
            };
            if capacity == 0 {
                return Ok(Some((Point { capacity, misses: u64::MAX }, last)));
            }
            if capacity > self.grid.last().copied().unwrap_or(0).saturating_mul(2) {
                return self.bracket();
            }
            let point = self.point(capacity)?;
            if goes_down != (point.misses <= self.max_misses) {
                return Ok(Some(if goes_down { (point, last) } else { (last, point) }));
            }
            (last, step) = (point, (step * step).min(4.0));
        }
    }

    /// Closes the gap between a point that falls short and one that does not. It interpolates while that at least
    /// halves the gap, and otherwise bisects once.
    fn narrow(&self, mut short: Point, mut enough: Point) -> Result<u64, NeedsMissesAt> {
        let mut should_bisect = false;
        while enough.capacity - short.capacity > ((enough.capacity as f64 * self.precision) as u64).max(1) {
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
