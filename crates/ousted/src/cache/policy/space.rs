//! Keeping count of how full a cache is, in objects or in bytes.

use super::{Observer, Request};
use crate::collections::{Id, IdMap};

/// What resident objects weigh. A policy is compiled once for each kind, so objects pay nothing for bytes.
pub(crate) trait Weights: Default + Send + 'static {
    /// Whether every object weighs 1, so that any fits an empty cache and one victim makes enough room.
    const ARE_ALL_ONE: bool;

    fn of_request(request: Request) -> u64 {
        if Self::ARE_ALL_ONE { 1 } else { request.weight }
    }

    fn of(&self, id: Id) -> u64;
    fn set(&mut self, id: Id, weight: u64);
    fn reserve(&mut self, keys: usize);
    fn prefetch(&self, _: Id) {}
}

/// Every object weighs 1.
#[derive(Default)]
pub(crate) struct Frames;

impl Weights for Frames {
    const ARE_ALL_ONE: bool = true;

    fn of(&self, _: Id) -> u64 {
        1
    }

    fn set(&mut self, _: Id, _: u64) {}

    fn reserve(&mut self, _: usize) {}
}

/// An object weighs what it did when it was loaded.
#[derive(Default)]
pub(crate) struct Bytes(IdMap<u64>);

impl Weights for Bytes {
    const ARE_ALL_ONE: bool = false;

    #[inline(always)]
    fn of(&self, id: Id) -> u64 {
        self.0[id]
    }

    #[inline(always)]
    fn set(&mut self, id: Id, weight: u64) {
        self.0[id] = weight;
    }

    fn reserve(&mut self, keys: usize) {
        self.0.reserve(keys);
    }

    #[inline(always)]
    fn prefetch(&self, id: Id) {
        self.0.prefetch(id);
    }
}

/// Declines an object that is larger than the whole cache, and says whether it did.
#[inline(always)]
pub(crate) fn declines<W: Weights>(request: Request, capacity: u64, observer: &mut impl Observer) -> bool {
    let is_too_large = !W::ARE_ALL_ONE && request.weight > capacity;
    if is_too_large {
        observer.decline(|| "larger than the whole cache");
    }
    is_too_large
}

#[derive(Default)]
pub(crate) struct Space<W> {
    capacity: u64,
    used: u64,
    weights: W,
}

impl<W: Weights> Space<W> {
    pub(crate) fn new(capacity: u64) -> Self {
        Self { capacity, used: 0, weights: W::default() }
    }

    pub(crate) fn reserve(&mut self, keys: usize) {
        self.weights.reserve(keys);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.weights.prefetch(id);
    }

    #[inline(always)]
    pub(crate) fn declines(&self, request: Request, observer: &mut impl Observer) -> bool {
        declines::<W>(request, self.capacity, observer)
    }

    #[inline(always)]
    pub(crate) fn lacks_room_for(&self, request: Request) -> bool {
        self.used + W::of_request(request) > self.capacity
    }

    #[inline(always)]
    pub(crate) fn used(&self) -> u64 {
        self.used
    }

    #[inline(always)]
    pub(crate) fn is_overfull(&self) -> bool {
        self.used > self.capacity
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, request: Request) {
        self.weights.set(request.id, W::of_request(request));
        self.used += W::of_request(request);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, id: Id) {
        self.used -= self.weights.of(id);
    }

    /// What the object weighed when it was last added.
    #[inline(always)]
    pub(crate) fn weight(&self, id: Id) -> u64 {
        self.weights.of(id)
    }
}
