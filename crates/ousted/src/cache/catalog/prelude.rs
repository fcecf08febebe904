//! What every policy's file needs.

pub(super) use super::info::{Memory, PolicyInfo, PolicyOption, Settings};
pub(super) use crate::cache::engine::drive;
pub(super) use crate::cache::policy::{
    Bytes, Frames, History, Lists, Observer, Policy, Queue, Reason, Request, Space, Weights,
};
pub(super) use crate::collections::{Id, IdMap};
