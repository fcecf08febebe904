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
            Some(1) if !self.varies_in_size() => "A direct-mapped cache".into(),
            Some(ways) => format!("{ways}-way {title}"),
        }
    }

    /// Each rule that its choices depend on. A policy from research is too long to state, so its options stand in.
    #[doc(hidden)]
    pub fn rules(&self, capacity: u64) -> Vec<String> {
        let Some((info, settings)) = self.built_in() else { return Vec::new() };
        let mut rules = vec![match (info.abilities.in_words, self.ways()) {
            (_, Some(1)) if self.abilities().always_loads => {
                "A page that is loaded replaces the one in its set.".into()
            }
            (Some(words), None) => (words.rule)(capacity, settings),
            (Some(words), Some(ways)) => {
                format!("Each set follows this rule on its own. {}", (words.rule)(ways, settings))
            }
            (None, _) => format!("Evict {}, by the rules of {self} in the manual of ousted.", info.about),
        }];
        rules.extend(self.filter().map(|filter| filter.in_words()));
        rules.extend((!self.allocates()).then(|| "A write whose page is absent loads nothing.".into()));
        rules
    }
}
