//! A policy that a user of the library wrote.

use std::sync::Arc;

use super::{BuildCustom, PolicySpec, Spec};
use crate::cache::catalog::info::Abilities;
use crate::cache::engine::Enter;
use crate::cache::policy::{Cache, Policy, Rule};

impl PolicySpec {
    /// A [`Rule`] of your own, which `build` makes for a capacity. It serves objects, bytes and the kv model.
    pub fn from_rule<R: Rule + 'static>(
        name: &str,
        build: impl Fn(u64) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::custom_weighted(name, move |capacity| Cache::of_bytes(capacity, build(capacity)))
    }

    /// A policy of your own, which `build` makes for a capacity in objects.
    ///
    /// `examples/custom_policy.rs` has a whole one.
    pub fn custom<P: Policy + 'static>(name: &str, build: impl Fn(u64) -> P + Send + Sync + 'static) -> Self {
        Self::from_builder(name, false, build, None)
    }

    /// As [`custom`](Self::custom), for a policy that heeds each request's weight, and so serves bytes too.
    pub fn custom_weighted<P: Policy + 'static>(
        name: &str,
        build: impl Fn(u64) -> P + Send + Sync + 'static,
    ) -> Self {
        Self::from_builder(name, true, build, None)
    }

    /// For the Python package, and not a public API: as [`custom_weighted`](Self::custom_weighted), with each batch
    /// of requests served inside `enter`, which must call its argument once.
    #[doc(hidden)]
    pub fn hosted<P: Policy + 'static>(
        name: &str,
        build: impl Fn(u64) -> P + Send + Sync + 'static,
        enter: impl Fn(&mut dyn FnMut()) + Send + Sync + 'static,
    ) -> Self {
        Self::from_builder(name, true, build, Some(Arc::new(enter)))
    }

    fn from_builder<P: Policy + 'static>(
        name: &str,
        serves_bytes: bool,
        build: impl Fn(u64) -> P + Send + Sync + 'static,
        enter: Option<Enter>,
    ) -> Self {
        let build: Box<BuildCustom> = Box::new(move |capacity| Box::new(build(capacity)));
        let abilities = Abilities::of_custom::<P>();
        Self(Arc::new(Spec::Custom { name: name.into(), serves_bytes, abilities, build, enter }))
    }
}
