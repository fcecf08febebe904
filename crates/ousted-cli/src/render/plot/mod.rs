//! Line charts, and a box plot. Commands describe a [`Chart`], and only this module knows how one is drawn.

mod axis;
pub mod charts;
mod svg;
mod terminal;

pub use axis::{Axis, Scale};
pub use svg::{Size, box_plot};

pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub name: String,
    /// In rising order of x, and not empty.
    pub points: Vec<(f64, f64)>,
    /// For an estimate, the outline of its interval: along one edge, and back along the other.
    pub band: Vec<(f64, f64)>,
    /// A bound that the other lines are measured against, drawn apart from them.
    pub is_reference: bool,
}
