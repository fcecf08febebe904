//! Each question's answer as a table, as CSV and as a figure.

mod compare;
mod curve;
mod exercise;
mod explain;
mod frames;
pub mod in_page;
mod inspect;
mod levels;
pub mod lists;
mod race;
mod rank;
mod simulate;
mod size;
