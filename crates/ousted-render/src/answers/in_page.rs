//! Answers in the parts that the page in `web/` lays out. Its `types.d.ts` has their shapes.

use ousted::cache::Sizing;
use ousted::cache::ask::Curves;
use serde_json::{Value, json};

use super::{curve, size};
use crate::matrix::Matrix;
use crate::numbers::write_sample_legend;
use crate::plot::{Measure, Size};

pub fn curves(curves: &Curves) -> Value {
    let (run, mut chart) = (&curves.run, curve::chart(curves));
    let measure = Measure::usual_for(&Matrix::new(run));
    chart.ringed =
        run.anomalies().map(|(_, it)| (it.capacity as f64, measure.value(it.misses, it.requests))).collect();
    let anomalies = curve::anomalies_in_words(run);
    json!({
        "title": format!("{} against frames", measure.name(&run.trace)),
        "wide": chart.in_page(Size::Wide),
        "narrow": chart.in_page(Size::Narrow),
        "anomalies": Vec::from_iter(anomalies.iter().map(|it| it.replace("object", "frame"))),
    })
}

pub fn sizing(sizing: &Sizing) -> Value {
    let mut legend = Vec::new();
    write_sample_legend(&mut legend, &sizing.trace).expect("memory takes any write");
    json!({
        "table": size::table(sizing).texts(),
        "legend": String::from_utf8_lossy(&legend).trim(),
        "config": sizing.config().map(|it| json!({"file": it.file, "lines": it.lines})),
    })
}
