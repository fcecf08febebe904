//! The answer to `simulate`.

use std::io::{self, Write};
use std::slice;

use ousted::cache::{Model, Reference, Simulation, TraceSummary};

use crate::matrix::Matrix;
use crate::plot::charts;
use crate::{Answer, View, access_time, csv, hits, misses, tokens};

impl Answer for Simulation {
    fn traces(&self) -> &[TraceSummary] {
        slice::from_ref(&self.trace)
    }

    fn write_table(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        match self.trace.model {
            Model::Kv => hits::write(out, self, view.width)?,
            Model::Prefix => tokens::write(out, self, view.width)?,
            _ => misses::write(out, &Matrix::new(self), view.width)?,
        }
        access_time::write(out, self)
    }

    fn write_csv(&self, out: &mut dyn Write, view: View<'_>) -> io::Result<()> {
        csv::write(out, view.no_header, csv::led_by("trace", &self.trace.path, &self.results))
    }

    fn figure(&self, title: Option<&str>) -> Option<String> {
        let has_one_unit = self.results.iter().all(|it| it.unit == self.results[0].unit);
        has_one_unit.then(|| charts::curves(&Matrix::new(self), &Reference::Auto).figure(title))
    }
}
