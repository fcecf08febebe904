//! What a worksheet must say, so that a student who follows it gets the answers of its key.

use ousted::cache::{ByteSize, Explanation, Model, SetLayout, Unit};

use super::{Detail, Sheet};
use crate::numbers::counted;

impl Sheet<'_> {
    /// The preamble, which a worksheet opens with its rules.
    pub(super) fn paragraphs(&self) -> Vec<String> {
        let rules = [self.common_rules(), self.policy_rules()].into_iter();
        rules.filter(|text| self.detail == Detail::Blank && !text.is_empty()).chain(self.preamble()).collect()
    }

    /// Those that hold under every policy.
    pub(super) fn common_rules(&self) -> String {
        let Explanation { trace, outcome, start, sets, steps, .. } = self.shown;
        if trace.model != Model::Page || outcome.unit != Unit::Objects {
            return String::new();
        }
        let (warmup, of_set) =
            (trace.requests - outcome.requests, if sets.is_some() { " of its set" } else { "" });
        let mark = if sets.is_some() { 'M' } else { 'F' };
        let rules = [
            Some(format!("Fill in what the frames hold after each request, and mark each fault with {mark}.")),
            start.is_none().then(|| "The frames start empty.".into()),
            Some(format!(
                "A new page takes the lowest empty frame{of_set}, or else that of the page that it evicts. \
                 Loading an empty frame counts as a fault."
            )),
            (trace.page_size.filter(|_| sets.is_none() && steps[0].address.is_some()))
                .map(|size| format!("A page is {}.", ByteSize(size))),
            self.has_dirty_pages().then(|| {
                "A write, marked (w), makes its page dirty. Evicting a dirty page is a write-back, and pages that \
                 are dirty at the end are not counted."
                    .into()
            }),
            sets.is_some().then(|| {
                "A page's first request is a cold miss. Any other miss is a conflict miss if a fully associative LRU \
                 cache of the same size would have hit, and otherwise a capacity miss."
                    .into()
            }),
            (warmup > 0).then(|| format!("Leave the first {} out of the totals.", counted(warmup, "request"))),
        ];
        self.in_its_terms(rules.into_iter().flatten().collect())
    }

    pub(super) fn policy_rules(&self) -> String {
        self.in_its_terms(self.shown.outcome.policy.rules(self.shown.outcome.capacity))
    }

    fn in_its_terms(&self, sentences: Vec<String>) -> String {
        let text = sentences.join(" ");
        if self.shown.sets.is_none() {
            return text;
        }
        text.replace("page", "block").replace("frame", "line").replace("fault", "miss")
    }

    /// How a request finds its set.
    pub(super) fn mapping(&self) -> Option<String> {
        let SetLayout { count, ways, .. } = *self.shown.sets.as_ref()?;
        let shape = format!("The cache has {} of {}.", counted(count, "set"), counted(ways, "line"));
        Some(match self.shown.steps[0].address.and(self.shown.trace.page_size) {
            None if count == 1 => "All the lines are one set, so the cache is fully associative.".into(),
            None => format!("{shape} A block's set is its number modulo {count}."),
            Some(line) if line.is_power_of_two() && count.is_power_of_two() => format!(
                "{shape} From its low end, an address has {} of offset and {} of set. The rest is the tag, which a line shows.",
                counted(line.ilog2().into(), "bit"),
                count.ilog2()
            ),
            Some(line) => format!(
                "{shape} An address is (tag × {count} + set) × {line} + offset, and a line shows its tag."
            ),
        })
    }
}
