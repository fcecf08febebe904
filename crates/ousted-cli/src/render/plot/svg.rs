//! A chart as SVG, through `plotters`. Lines differ in dashes and markers as well as in colour.
//!
//! `kuva` draws a finer default figure, but reads `$…$` in a name as mathematics.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Axis, Chart, Line, Scale};
use crate::render::escape;

/// Okabe and Ito's colours, which most colour-blind readers can tell apart, each with a dash pattern.
const STROKES: [(RGBColor, &str); 7] = [
    (RGBColor(0x00, 0x72, 0xb2), "none"),
    (RGBColor(0xd5, 0x5e, 0x00), "9 4"),
    (RGBColor(0x00, 0x9e, 0x73), "2 3"),
    (RGBColor(0xcc, 0x79, 0xa7), "9 3 2 3"),
    (RGBColor(0xe6, 0x9f, 0x00), "5 3"),
    (RGBColor(0x56, 0xb4, 0xe9), "14 4"),
    (RGBColor(0x88, 0x77, 0xcc), "6 3 2 3 2 3"),
];
const GRID: RGBColor = RGBColor(0xdd, 0xdd, 0xdd);
const FONT_SIZE: f64 = 17.0;
/// About the width of a character and the height of a line at that size, in a wide sans-serif font.
const LETTER: i32 = 9;
const ROW: i32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// A figure on its own, with a title.
    Figure,
    /// Within a page, with values on hover: for a desktop, and for a phone.
    Wide,
    Narrow,
}

/// An axis with its ticks chosen, as `plotters` wants one.
struct Ticked(Axis, Vec<f64>);

impl Ranged for Ticked {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.0.place(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.1.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.0.ends()
    }
}

/// Text for a terminal is safe here too, since `plotters` escapes the markup.
fn fitted(text: &str, letters: usize) -> String {
    let (text, mut used) = (escape::terminal(text), 0);
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used < letters
    };
    if text.width() <= letters { text.into() } else { text.chars().take_while(fits).chain(['…']).collect() }
}

fn stroke(index: usize, line: &Line) -> ShapeStyle {
    if line.is_reference { BLACK.stroke_width(3) } else { STROKES[index % STROKES.len()].0.stroke_width(2) }
}

fn marker(index: usize, line: &Line, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
    let corners: &[(i32, i32)] = match index % 5 {
        _ if line.is_reference && line.points.len() > 1 => &[],
        0 => &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
        1 => &[(0, -5), (5, 4), (-5, 4)],
        2 => &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
        3 => &[(0, -5), (5, 0), (0, 5), (-5, 0)],
        _ => &[(0, 5), (5, -4), (-5, -4)],
    };
    Polygon::new(
        corners.iter().map(|corner| (x + corner.0, y + corner.1)).collect::<Vec<_>>(),
        stroke(index, line).color,
    )
}

impl Chart {
    pub fn to_svg(&self, size: Size) -> Result<String> {
        let names: Vec<String> =
            self.lines.iter().map(|line| fitted(&line.name, if self.is_race() { 20 } else { 36 })).collect();
        let name_width = names.iter().map(|name| name.width() as i32 * LETTER).max().unwrap_or(0) + 52;
        let (width, legend_columns, plot_height) = match size {
            _ if self.is_race() => (
                860 + name_width,
                0,
                (self.y.ends().start as i32 * 24).clamp(160, 1500).max(names.len() as i32 * ROW),
            ),
            Size::Narrow => (400, (390 / name_width).max(1), 260),
            Size::Wide | Size::Figure => (760, (690 / name_width).max(1), 350),
        };
        let legend_rows =
            if legend_columns == 0 { 0 } else { (names.len() as i32 + legend_columns - 1) / legend_columns };
        let (top, legend_height) = (if size == Size::Figure { 44 } else { 12 }, legend_rows * ROW + 16);
        let height = top + plot_height + 52 + legend_height;

        let (mut svg, mut hover) = (String::new(), String::new());
        {
            let root = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
            let font = TextStyle::from(("sans-serif", FONT_SIZE));
            let from_left = font.pos(Pos::new(HPos::Left, VPos::Center));
            if size == Size::Figure {
                root.fill(&WHITE)?;
                let heading = TextStyle::from(("sans-serif", 20.0)).pos(Pos::new(HPos::Center, VPos::Center));
                root.draw_text(&fitted(&self.title, 64), &heading, (width / 2, 20))?;
            }
            let (x_ticks, y_ticks) = (
                self.x.ticks(if size == Size::Narrow { 4 } else { 8 }),
                self.y.ticks(if self.is_race() { 30 } else { 5 }),
            );
            let y_label_width =
                y_ticks.iter().map(|&tick| self.y.label(tick).len() as i32).max().unwrap_or(0) * LETTER + 36;
            let mut plot = ChartBuilder::on(&root)
                .margin_top(top)
                .margin_left(4)
                .margin_right(if self.is_race() { name_width } else { 30 })
                .margin_bottom(legend_height)
                .x_label_area_size(48)
                .y_label_area_size(y_label_width)
                .build_cartesian_2d(Ticked(self.x.clone(), x_ticks), Ticked(self.y.clone(), y_ticks))?;
            plot.configure_mesh()
                .bold_line_style(GRID)
                .label_style(font.clone())
                .x_label_formatter(&|&tick| self.x.label(tick))
                .y_label_formatter(&|&tick| self.y.label(tick))
                .x_desc(&self.x.title)
                .y_desc(&self.y.title)
                .draw()?;

            let (across, down) = plot.plotting_area().get_pixel_range();
            let mut free_row = down.start;
            for (index, (line, name)) in self.lines.iter().zip(&names).enumerate() {
                let mut pixels: Vec<(i32, i32)> =
                    line.points.iter().map(|point| plot.backend_coord(point)).collect();
                pixels.dedup();
                root.draw(&PathElement::new(&*pixels, stroke(index, line)))?;
                // Markers are spaced out, and staggered between lines, so that they do not pile up.
                let mut next = pixels[0].0 + if pixels.len() > 12 { index as i32 * 11 % 70 } else { 0 };
                for &pixel in pixels.iter().filter(|_| !self.is_race() || pixels.len() == 1) {
                    if pixel.0 >= next {
                        root.draw(&marker(index, line, pixel))?;
                        next = pixel.0 + if pixels.len() > 12 { 70 } else { 0 };
                    }
                }
                // A race's lines come in finishing order, and each is named level with its end where there is room.
                let key = if self.is_race() {
                    let end = pixels[pixels.len() - 1];
                    root.draw(&marker(index, line, end))?;
                    let lowest = down.end + ROW / 2 - (names.len() - index) as i32 * ROW;
                    let row = end.1.min(lowest).max(free_row);
                    free_row = row + ROW;
                    (across.end + 12, row)
                } else {
                    let left = (width - legend_columns.min(names.len() as i32) * name_width) / 2 + 8;
                    (
                        left + index as i32 % legend_columns * name_width,
                        height - legend_height + 8 + ROW / 2 + index as i32 / legend_columns * ROW,
                    )
                };
                root.draw(&PathElement::new([key, (key.0 + 32, key.1)], stroke(index, line)))?;
                root.draw(&marker(index, line, (key.0 + 16, key.1)))?;
                root.draw_text(name, &from_left, (key.0 + 37, key.1))?;
            }
            if size != Size::Figure {
                hover = self.hover_bands(|x| plot.backend_coord(&(x, 0.0)).0, down);
            }
            root.present()?;
        }
        // `plotters` would draw each dash as an element of its own.
        for (RGBColor(red, green, blue), dashes) in STROKES {
            let solid = format!("stroke=\"#{red:02X}{green:02X}{blue:02X}\" stroke-width=\"2\"");
            svg = svg
                .replace(&solid, &format!("{solid} stroke-dasharray=\"{dashes}\" stroke-linejoin=\"round\""));
        }
        Ok(svg.replace("</svg>", &format!("{hover}</svg>")))
    }

    fn is_race(&self) -> bool {
        self.y.scale == Scale::Position
    }

    /// An unseen strip over each x, which lists every line's value there. The lines must share their xs.
    fn hover_bands(&self, pixel: impl Fn(f64) -> i32, down: Range<i32>) -> String {
        let xs: Vec<f64> = self.lines[0].points.iter().map(|point| point.0).collect();
        let band = |at: usize| {
            let edge = |other: Option<&f64>, beyond| {
                other.map_or(pixel(xs[at]) + beyond, |&x| (pixel(x) + pixel(xs[at])) / 2)
            };
            let (left, right) = (edge(xs.get(at.wrapping_sub(1)), -8), edge(xs.get(at + 1), 8));
            let values =
                self.lines.iter().map(|line| format!("{} {}", line.name, self.y.exact(line.points[at].1)));
            let text = escape::markup(&format!(
                "At {}: {}",
                self.x.exact(xs[at]),
                values.collect::<Vec<_>>().join(", ")
            ));
            format!(
                "<rect class=\"band\" x=\"{left}\" y=\"{}\" width=\"{}\" height=\"{}\"><title>{text}</title></rect>\n",
                down.start,
                right - left,
                down.len()
            )
        };
        (0..xs.len()).map(band).collect()
    }
}
