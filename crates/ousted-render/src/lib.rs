//! ousted's results as tables, CSV, JSON, SVG, HTML and LaTeX. Nothing here touches a terminal or a file.
//!
//! It serves ousted's own front ends, and is not a public API: any release may change it.
#![allow(missing_docs)]

mod access_time;
mod answer;
mod answers;
mod conventions;
mod csv;
pub mod escape;
pub mod grid;
mod hits;
mod json;
mod matrix;
mod misses;
mod numbers;
mod plot;
pub mod report;
mod table;
mod tokens;

pub use answer::{Answer, Format, Solution, View};
pub use answers::{in_page, lists};
