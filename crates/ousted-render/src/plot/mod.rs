//! Line charts, and a box plot. Commands describe a [`Chart`], and only this module knows how one is drawn.

mod axis;
pub mod charts;
mod style;
mod svg;
mod terminal;

pub use axis::{Axis, Scale};
pub use charts::Measure;
use style::Style;
pub use svg::{Size, box_plot};

pub struct Chart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
    /// The point that is recommended.
    pub marked: Option<(f64, f64)>,
    /// The points that show Belady's anomaly.
    pub ringed: Vec<(f64, f64)>,
}

pub struct Line {
    pub name: String,
    /// In rising order of x, and not empty.
    pub points: Vec<(f64, f64)>,
    /// For an estimate, the outline of its interval: along one edge, and back along the other.
    pub band: Vec<(f64, f64)>,
    style: Style,
}
