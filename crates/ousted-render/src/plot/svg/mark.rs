//! The marks on a chart: a ring on the recommended point, on a line that is named above the plot, and rings on anomalies.

use svg::node::element::{Circle, Group};

use super::axes::vertical;
use super::layout::{Layout, Point};
use super::{INK, text};

const LABEL: &str = "recommended";
const RADIUS: i32 = 8;

pub fn draw(layout: &Layout<'_>) -> Group {
    let Some(Point { x, y }) = layout.chart.marked.map(|it| layout.pixel(it)) else {
        return anomalies(layout);
    };
    let label_at =
        Point { x: x.min(layout.width - text::width(LABEL) / 2), y: layout.top - text::ROW_HEIGHT };
    Group::new()
        .add(vertical(x, layout.top - RADIUS, layout.bottom).set("stroke", INK))
        .add(ring(Point { x, y }))
        .add(text::centred(LABEL, label_at))
}

fn ring(Point { x, y }: Point) -> Circle {
    let ring = Circle::new().set("cx", x).set("cy", y).set("r", RADIUS).set("fill", "none");
    ring.set("stroke", INK).set("stroke-width", 2)
}

/// Only the first is named, as the names of neighbours would overlap.
fn anomalies(layout: &Layout<'_>) -> Group {
    let points = || layout.chart.ringed.iter().map(|&it| layout.pixel(it));
    let name = |Point { x, y }| text::centred("anomaly", Point { x, y: (y - text::ROW_HEIGHT).max(RADIUS) });
    let rings = points().map(ring).fold(Group::new(), Group::add);
    points().take(1).map(name).fold(rings, Group::add)
}
