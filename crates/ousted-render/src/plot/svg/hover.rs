//! Values on hover: an unseen band over each x, whose title lists the lines' values there.

use svg::Node;
use svg::node::element::{Group, Rectangle, Title};

use super::layout::Layout;
use crate::escape;
use crate::plot::{Chart, Line};

/// How far the first and last bands reach past their points.
const OVERHANG: i32 = 8;

pub fn bands(layout: &Layout<'_>) -> Group {
    let mut xs: Vec<f64> = layout.chart.lines.iter().flat_map(|line| &line.points).map(|&(x, _)| x).collect();
    xs.sort_by(f64::total_cmp);
    xs.dedup();

    let mut bands = Group::new();
    for (index, &x) in xs.iter().enumerate() {
        let centre = layout.x_pixel(x);
        let halfway_to = |&neighbour: &f64| centre.midpoint(layout.x_pixel(neighbour));
        let left = xs[..index].last().map_or(centre - OVERHANG, halfway_to);
        let right = xs.get(index + 1).map_or(centre + OVERHANG, halfway_to);
        let band = Rectangle::new()
            .set("class", "band")
            .set("x", left)
            .set("y", layout.top)
            .set("width", right - left)
            .set("height", layout.bottom - layout.top);
        bands.append(band.add(Title::new(values_at(layout.chart, x))));
    }
    bands
}

fn values_at(chart: &Chart, x: f64) -> String {
    let value_of = |line: &Line| {
        let index = line.points.binary_search_by(|(other, _)| other.total_cmp(&x)).ok()?;
        let (_, y) = line.points[index];
        Some(format!("{} {}", escape::terminal(&line.name), chart.y.exact(y)))
    };
    let values: Vec<String> = chart.lines.iter().filter_map(value_of).collect();
    format!("At {}: {}", chart.x.exact(x), values.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plot::{Axis, Scale, Size, Style};

    #[test]
    fn a_band_lists_the_lines_that_have_a_point_there() {
        let line = |name: &str, points: &[_]| Line {
            name: name.into(),
            points: points.into(),
            band: Vec::new(),
            style: Style::nth(0),
        };
        let chart = Chart {
            title: String::new(),
            marked: None,
            ringed: Vec::new(),
            x: Axis::covering("time", Scale::Seconds, [60.0, 90.0].into_iter()),
            y: Axis::covering("hit ratio", Scale::Percent, [1.0].into_iter()),
            lines: vec![line("<a>\x1b", &[(90.0, 0.5)]), line("b", &[(60.0, 0.25), (90.0, 1.0)])],
        };
        let picture = chart.in_page(Size::Wide);
        assert!(picture.contains("<title>At 1m: b 25.0%</title>"), "{picture}");
        assert!(picture.contains(r"<title>At 1m30s: &lt;a&gt;\u{1b} 50.0%, b 100.0%</title>"), "{picture}");
    }
}
