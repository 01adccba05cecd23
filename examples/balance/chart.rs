//! A sweep as an SVG chart.

use plotters::prelude::*;

use crate::{Result, report::Report, sweep::Sweep};

const INK: RGBColor = RGBColor(31, 94, 168);
const TITLE_LETTERS: usize = 80;

pub fn draw(report: &Report, sweep: &Sweep) -> Result<String> {
    let mut title: String = report.title.chars().take(TITLE_LETTERS).collect();
    if title != report.title {
        title.push('…');
    }
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, (800, 480)).into_drawing_area();
        canvas.fill(&WHITE)?;
        let (from, to) = (f64::from(sweep.from), f64::from(sweep.to));
        let mut chart = ChartBuilder::on(&canvas)
            .caption(title, ("sans-serif", 20))
            .margin(24)
            .x_label_area_size(48)
            .y_label_area_size(64)
            .build_cartesian_2d(from..to, 0.0..1.0)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 15))
            .x_desc(sweep.key.replace(char::is_control, " "))
            .y_desc("party wins, with 95% interval")
            .x_label_formatter(&|&value| {
                if value.fract() == 0.0 { sweep.show(value as u32) } else { String::new() }
            })
            .y_label_formatter(&|share| format!("{:.0}%", share * 100.0))
            .draw()?;

        let wins: Vec<_> =
            report.wins(sweep).into_iter().map(|(value, rate)| (f64::from(value), rate)).collect();
        chart.draw_series(LineSeries::new([(from, 0.5), (to, 0.5)], BLACK))?;
        chart.draw_series(LineSeries::new(
            wins.iter().map(|&(value, rate)| (value, rate.share)),
            INK.stroke_width(2),
        ))?;
        chart.draw_series(wins.iter().map(|&(value, rate)| {
            ErrorBar::new_vertical(value, rate.low, rate.share, rate.high, INK.filled(), 6)
        }))?;
        canvas.present()?;
    }
    Ok(svg)
}
