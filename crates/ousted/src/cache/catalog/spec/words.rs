//! A policy in plain words, for a worksheet.

use super::PolicySpec;

impl PolicySpec {
    /// A heading, such as `Clock` or `2-way LRU`.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let own = || self.info().map_or_else(|| self.short_name(), |info| info.name.to_uppercase());
        let title = self.abilities().in_words.map_or_else(own, |words| words.title.into());
        match self.ways() {
            None => title,
            Some(1) if self.abilities().always_loads => "A direct-mapped cache".into(),
            Some(ways) => format!("{ways}-way {title}"),
        }
    }

    /// Each rule that its choices depend on. A policy from research is too long to state, so its options stand in.
    #[doc(hidden)]
    pub fn rules(&self, capacity: u64) -> Vec<String> {
        let Some((info, settings)) = self.built_in() else { return Vec::new() };
        let of_each = self.ways().unwrap_or(capacity);
        let mut rules = vec![match info.abilities.in_words {
            _ if self.ways() == Some(1) && info.abilities.always_loads => {
                "A page that is loaded replaces the one in its set.".into()
            }
            Some(words) => (words.rule)(of_each, settings),
            None => format!("Evict {}, by the rules of {self} in the manual of ousted.", info.about),
        }];
        rules.extend((1 < of_each && of_each < capacity).then(|| "Each set does so on its own.".into()));
        rules.extend(self.filter().map(|filter| filter.in_words()));
        rules.extend((!self.allocates()).then(|| "A write whose page is absent loads nothing.".into()));
        rules
    }
}
