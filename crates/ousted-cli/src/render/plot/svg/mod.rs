//! A chart as SVG.
//!
//! The report's style sheet finds the colours by their values, to change them for a dark page.

mod axes;
mod hover;
mod layout;
mod legend;
mod lines;
mod text;

use anyhow::Result;
use svg::Document;
use svg::node::element::Rectangle;

use super::{Chart, Scale};
use layout::{Layout, Point};

const INK: &str = "#000000";
const MAX_TITLE_LETTERS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// A figure on its own, with a title.
    Figure,
    /// Within a page, with values on hover: for a desktop, and for a phone.
    Wide,
    Narrow,
}

impl Chart {
    pub fn to_svg(&self, size: Size) -> Result<String> {
        let layout = Layout::new(self, size);
        let mut document = Document::new()
            .set("width", layout.width)
            .set("height", layout.height)
            .set("viewBox", (0, 0, layout.width, layout.height))
            .set("font-family", "sans-serif")
            .set("font-size", text::FONT_SIZE);
        if size == Size::Figure {
            let paper = Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "#FFFFFF");
            let title = text::fitted(&self.title, MAX_TITLE_LETTERS);
            let heading = text::centred(&title, Point { x: layout.width / 2, y: 20 }).set("font-size", 16);
            document = document.add(paper).add(heading);
        }
        document = document.add(axes::draw(&layout)).add(lines::draw(&layout)).add(legend::draw(&layout));
        if size != Size::Figure {
            document = document.add(hover::bands(&layout));
        }
        Ok(format!("{document}\n"))
    }

    fn is_race(&self) -> bool {
        self.y.scale == Scale::Position
    }
}
