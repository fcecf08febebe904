//! Turning results into text and pictures. Nothing here reads arguments or files.

pub mod access_time;
pub mod conventions;
pub mod csv;
pub mod escape;
pub mod grid;
pub mod hits;
pub mod json;
pub mod matrix;
pub mod misses;
pub mod numbers;
pub mod plot;
pub mod report;
pub mod table;
