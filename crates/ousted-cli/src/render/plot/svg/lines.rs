//! A chart's lines, which differ in dashes and markers as well as in colour.

use svg::Node;
use svg::node::element::{Group, Polygon, Polyline};

use super::INK;
use super::layout::{Layout, Point};
use crate::render::plot::Line;

/// Okabe and Ito's colours, which most colour-blind readers can tell apart, each with a dash pattern.
const STROKES: [(&str, &str); 7] = [
    ("#0072B2", "none"),
    ("#D55E00", "9 4"),
    ("#009E73", "2 3"),
    ("#CC79A7", "9 3 2 3"),
    ("#E69F00", "5 3"),
    ("#56B4E9", "14 4"),
    ("#8877CC", "6 3 2 3 2 3"),
];
/// The corners of a disc, a triangle, a square, a diamond and an upturned triangle.
const MARKERS: [&[(i32, i32)]; 5] = [
    &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
];
/// A line with more points than this has a marker only every `MARKER_GAP` pixels.
const MAX_MARKED_POINTS: usize = 12;
const MARKER_GAP: i32 = 70;
/// How much later than the previous line's a line's markers start, so that they do not pile up.
const MARKER_STAGGER: i32 = 11;

/// How one line is drawn.
pub struct Pen {
    colour: &'static str,
    dashes: &'static str,
    width: i32,
    marker: Option<&'static [(i32, i32)]>,
}

impl Pen {
    pub fn new(index: usize, line: &Line) -> Self {
        let marker = MARKERS[index % MARKERS.len()];
        if line.is_reference {
            // A single point shows only by its marker.
            let marker = (line.points.len() == 1).then_some(marker);
            return Self { colour: INK, dashes: "none", width: 3, marker };
        }
        let (colour, dashes) = STROKES[index % STROKES.len()];
        Self { colour, dashes, width: 2, marker: Some(marker) }
    }

    /// A line through `points`, with a marker at each of `marked`.
    pub fn draw(&self, points: &[Point], marked: &[Point]) -> Group {
        let line = Polyline::new()
            .set("points", coordinates(points.iter().copied()))
            .set("fill", "none")
            .set("stroke", self.colour)
            .set("stroke-width", self.width)
            .set("stroke-dasharray", self.dashes)
            .set("stroke-linejoin", "round");
        let mut group = Group::new().add(line);
        let Some(marker) = self.marker else { return group };
        for centre in marked {
            let corners = marker.iter().map(|&(x, y)| Point { x: centre.x + x, y: centre.y + y });
            group.append(Polygon::new().set("points", coordinates(corners)).set("fill", self.colour));
        }
        group
    }
}

fn coordinates(points: impl Iterator<Item = Point>) -> String {
    points.map(|point| format!("{},{}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

pub fn draw(layout: &Layout<'_>) -> Group {
    let mut group = Group::new();
    for (index, line) in layout.chart.lines.iter().enumerate().filter(|(_, line)| !line.band.is_empty()) {
        let outline = coordinates(line.band.iter().map(|&point| layout.pixel(point)));
        let band = Polygon::new().set("points", outline).set("fill", Pen::new(index, line).colour);
        group.append(band.set("fill-opacity", 0.15));
    }
    for (index, line) in layout.chart.lines.iter().enumerate() {
        let mut points: Vec<Point> = line.points.iter().map(|&point| layout.pixel(point)).collect();
        points.dedup();
        let marked = if layout.chart.is_race() {
            points[points.len() - 1..].to_vec()
        } else {
            points_to_mark(index, &points)
        };
        group.append(Pen::new(index, line).draw(&points, &marked));
    }
    group
}

fn points_to_mark(line_index: usize, points: &[Point]) -> Vec<Point> {
    if points.len() <= MAX_MARKED_POINTS {
        return points.to_vec();
    }
    let mut marked = Vec::new();
    let mut next_x = points[0].x + line_index as i32 * MARKER_STAGGER % MARKER_GAP;
    for &point in points {
        if point.x >= next_x {
            marked.push(point);
            next_x = point.x + MARKER_GAP;
        }
    }
    marked
}
