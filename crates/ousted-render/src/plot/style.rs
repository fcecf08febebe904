//! How a line looks. A policy's look follows from its name, so it is the same in every figure.

use ousted::cache::PolicySpec;

/// None is green, which many readers cannot tell from red. The first seven, for the usual policies, have one blue.
const COLOURS: [Colour; 12] = [
    Colour { svg: "#0072B2", terminal: 32 },
    Colour { svg: "#D55E00", terminal: 166 },
    Colour { svg: "#A23FC4", terminal: 134 },
    Colour { svg: "#F080B0", terminal: 211 },
    Colour { svg: "#E69F00", terminal: 178 },
    Colour { svg: "#808891", terminal: 245 },
    Colour { svg: "#8F5B34", terminal: 94 },
    Colour { svg: "#2BBCDD", terminal: 45 },
    Colour { svg: "#D42A5B", terminal: 161 },
    Colour { svg: "#DCC200", terminal: 220 },
    Colour { svg: "#A9A0E8", terminal: 147 },
    Colour { svg: "#C9A27E", terminal: 180 },
];
const DASHES: [&str; 7] = ["none", "9 4", "2 3", "9 3 2 3", "5 3", "14 4", "6 3 2 3 2 3"];
/// The corners of a disc, a triangle, a square, a diamond and an upturned triangle.
const MARKERS: [&[(i32, i32)]; 5] = [
    &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
];
const SYMBOLS: &[u8] = b"ox+#*@%=abcdefghijklmnpqrstuvwyzABCDEFGHJKLMNPQRSTUVWYZ&$";
const BOUND_SYMBOLS: &[u8] = b"._:,";
/// The three lengths have no common factor, so this many styles differ in colour, dashes or marker.
const STYLES: usize = COLOURS.len() * DASHES.len() * MARKERS.len();

/// A policy's place here is its style. Any twelve in a row differ in colour, so those that are often compared
/// stand together. Add a name at the end, so that no other policy's look changes.
#[rustfmt::skip]
const POLICIES: &[&str] = &[
    "lru", "fifo", "s3fifo", "arc", "sieve", "clock", "lfu", "lirs", "wtinylfu", "2q", "random", "gdsf",
    "car", "qdlp", "nru", "mru", "lifo", "lecar", "lhd", "enhanced-clock", "aging", "mfu", "slru", "lru-k",
    "allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lru", "volatile-lfu", "volatile-random",
    "volatile-ttl", "noeviction", "clock-pro", "mq", "hyperbolic", "lfuda", "size", "nginx", "memcached",
    "working-set",
];
/// How many places no hash lands on. It is fixed, so that a longer list changes no hashed style.
const MAX_RESERVED: usize = 39;
/// These never share a chart with the others, and nearly always have options, so they keep the first styles under any.
const OF_PROMPTS: [&str; 2] = ["vllm", "sglang"];
/// Bounds are all black, and a place here gives the dashes.
const BOUNDS: [&str; 4] = ["opt", "unbounded", "pfoo-l", "opt-size"];

#[derive(Clone, Copy, PartialEq)]
pub struct Colour {
    pub svg: &'static str,
    /// Its place among a terminal's 256 colours.
    pub terminal: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// `None` for a bound, which is drawn in ink.
    colour: Option<usize>,
    /// What decides the dashes, the marker and the terminal's symbol.
    pattern: usize,
}

impl Style {
    pub const UNBOUNDED: Self = Self { colour: None, pattern: 1 };
    pub const RECORDED: Self = Self { colour: None, pattern: 2 };

    /// For lines that are not policies, such as cars.
    pub fn nth(index: usize) -> Self {
        Self { colour: Some(index % COLOURS.len()), pattern: index }
    }

    /// A policy with options set, or one that is not listed, gets a style from a hash of its name.
    pub fn of(policy: &PolicySpec) -> Self {
        let name = policy.short_name();
        let hash = name.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521);
        let place_in = |names: &[&str]| {
            let first = names.len().min(MAX_RESERVED);
            let unlisted = first + hash % (STYLES - first);
            names.iter().position(|&listed| listed == name).unwrap_or(unlisted)
        };
        if policy.is_optimum() {
            Self { colour: None, pattern: 0 }
        } else if policy.is_bound() {
            Self { colour: None, pattern: place_in(&BOUNDS) }
        } else {
            let of_prompts = policy.info().and_then(|info| OF_PROMPTS.iter().position(|&it| it == info.name));
            Self::nth(of_prompts.unwrap_or_else(|| place_in(POLICIES)))
        }
    }

    /// The same colour in a later pattern, for the same policy under another TTL.
    pub fn variant(self, steps: usize) -> Self {
        Self { pattern: self.pattern + steps, ..self }
    }

    /// A later colour and pattern, for a chart whose lines differ only in their TTL.
    pub fn recoloured(self, steps: usize) -> Self {
        Self { colour: self.colour.map(|index| (index + steps) % COLOURS.len()), ..self.variant(steps) }
    }

    /// This style, unless another in the chart has its colour and dashes, or its symbol. Then the nearest free one.
    pub fn apart_from(self, taken: &[Self]) -> Self {
        let is_free = |style: &Self| {
            let looks_alike = |other: &Self| other.colour == style.colour && other.dashes() == style.dashes();
            !taken.iter().any(|other| looks_alike(other) || other.symbol() == style.symbol())
        };
        (0..SYMBOLS.len()).map(|steps| self.variant(steps)).find(is_free).unwrap_or(self)
    }

    pub fn colour(self) -> Option<Colour> {
        self.colour.map(|index| COLOURS[index])
    }

    pub fn dashes(self) -> &'static str {
        DASHES[self.pattern % DASHES.len()]
    }

    pub fn marker(self) -> &'static [(i32, i32)] {
        MARKERS[self.pattern % MARKERS.len()]
    }

    pub fn symbol(self) -> char {
        let symbols = if self.colour.is_some() { SYMBOLS } else { BOUND_SYMBOLS };
        symbols[self.pattern % symbols.len()].into()
    }
}

#[cfg(test)]
mod tests {
    use ousted::cache::{DefaultPolicies, PolicyGroup, policies, server_policies};

    use super::*;

    fn style(name: &str) -> Style {
        Style::of(&name.parse().unwrap())
    }

    #[test]
    fn the_usual_sets_differ_in_colour() {
        let of_redis: Vec<&str> = server_policies()
            .filter(|it| it.group() == PolicyGroup::Server("Redis"))
            .map(|it| it.name)
            .collect();
        let textbook =
            ["fifo", "lru", "clock", "lfu", "mru", "lifo", "random", "mfu", "enhanced-clock", "opt"];
        for names in [DefaultPolicies::Several.names(), &of_redis, &textbook] {
            let colours: std::collections::HashSet<_> = names.iter().map(|name| style(name).colour).collect();
            assert_eq!(colours.len(), names.len(), "{names:?}");
        }
    }

    #[test]
    fn no_built_in_policy_has_to_give_way_to_another() {
        let mut taken = vec![Style::UNBOUNDED];
        for info in policies().iter().chain(server_policies().filter(|it| POLICIES.contains(&it.name))) {
            assert_eq!(style(info.name).apart_from(&taken), style(info.name), "{}", info.name);
            taken.push(style(info.name));
        }
    }

    #[test]
    fn a_style_that_is_taken_keeps_its_colour_and_changes_its_pattern() {
        let first = style("s3fifo:small=5%");
        let second = first.apart_from(&[first]);
        assert_eq!(first.colour, second.colour);
        assert!(first.dashes() != second.dashes() && first.symbol() != second.symbol());
    }
}
