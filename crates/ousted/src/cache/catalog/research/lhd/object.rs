//! What LHD knows of a resident.

use bytemuck::{Pod, Zeroable};

pub(super) const CLASSES: usize = 16;

/// What a resident weighs, which in objects takes no room.
pub(super) trait Size: Pod + Send {
    fn of(weight: u64) -> Self;
    fn weight(self) -> u64;
    fn inverse(self) -> f32;
}

impl Size for () {
    fn of(_: u64) {}

    fn weight(self) -> u64 {
        1
    }

    fn inverse(self) -> f32 {
        1.0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct InBytes {
    weight: u64,
    /// Held so that ranking a sample divides nothing.
    inverse: f32,
}

impl Size for InBytes {
    fn of(weight: u64) -> Self {
        Self { weight, inverse: (weight as f32).recip() }
    }

    fn weight(self) -> u64 {
        self.weight
    }

    fn inverse(self) -> f32 {
        self.inverse
    }
}

/// It is packed tightly, as samples spend most of their time waiting for memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Object<S> {
    /// From the top: the step of its last use, in 44 bits; its last hit's age, in 15; whether it explores; its class.
    bits: u64,
    pub(super) size: S,
}

impl<S: Size> Object<S> {
    #[inline(always)]
    pub(super) fn new(last_use: u64, last_hit_age: usize, is_explorer: bool, class: u8, size: S) -> Self {
        let bits =
            last_use << 20 | (last_hit_age as u64) << 5 | u64::from(is_explorer) << 4 | u64::from(class);
        Self { bits, size }
    }

    /// It is exact below 2^44, which is more requests than can be replayed in a week.
    #[inline(always)]
    pub(super) fn idle_steps(self, now: u64) -> u64 {
        (now << 20 | 0xf_ffff).wrapping_sub(self.bits) >> 20
    }

    #[inline(always)]
    pub(super) fn last_hit_age(self) -> usize {
        self.bits as usize >> 5 & 0x7fff
    }

    /// 1 for an explorer, and otherwise 0.
    #[inline(always)]
    pub(super) fn bonus(self) -> u8 {
        self.bits as u8 >> 4 & 1
    }

    #[inline(always)]
    pub(super) fn class(self) -> usize {
        self.bits as usize % CLASSES
    }

    #[inline(always)]
    pub(super) fn weight(self) -> u64 {
        { self.size }.weight()
    }
}
