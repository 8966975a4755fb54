//! `sweep --plot`: the mean final density at each starting density, with its standard error.

use anyhow::Result;
use plotters::prelude::{ChartBuilder, Color, ErrorBar, IntoDrawingArea, LineSeries, RGBColor, SVGBackend, WHITE};

const SIZE: (u32, u32) = (800, 500);
const INK: RGBColor = RGBColor(0x0a, 0x6c, 0x8a);

/// One starting density.
#[derive(Debug, PartialEq)]
struct Summary {
    density: f64,
    mean: f64,
    error: f64,
}

/// Each soup is given as its starting and its final density. Soups of one starting density must be next to each other.
fn summarise(soups: &[[f64; 2]]) -> Vec<Summary> {
    let summary = |alike: &[[f64; 2]]| {
        let count = alike.len() as f64;
        let mean = alike.iter().map(|[_, last]| last).sum::<f64>() / count;
        let variance = alike.iter().map(|[_, last]| (last - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        Summary { density: alike[0][0], mean, error: (variance / count).sqrt() }
    };
    soups.chunk_by(|a, b| a[0] == b[0]).map(summary).collect()
}

/// `measure` names what the second number of each soup is.
pub(super) fn plot(title: &str, measure: &str, soups: &[[f64; 2]]) -> Result<String> {
    let points = summarise(soups);
    let mut svg = String::new();
    let first = points.first().map_or(0.0, |point| point.density);
    let last = points.last().map_or(1.0, |point| point.density);
    let margin = ((last - first) / 25.0).max(0.005);
    let top = points.iter().map(|point| point.mean + point.error).fold(1e-4, f64::max);
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 20))
            .margin(16)
            .x_label_area_size(48)
            .y_label_area_size(72)
            .build_cartesian_2d(first - margin..last + margin, 0.0..top * 1.08)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 15))
            .x_desc("Starting density")
            .y_desc(format!("Final {measure}: mean and standard error"))
            .draw()?;
        chart.draw_series(LineSeries::new(
            points.iter().map(|point| (point.density, point.mean)),
            INK.stroke_width(2),
        ))?;
        chart.draw_series(points.iter().map(|&Summary { density, mean, error }| {
            ErrorBar::new_vertical(density, mean - error, mean, mean + error, INK.filled(), 7)
        }))?;
        area.present()?;
    }
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_draws_means_and_standard_errors_under_a_title_that_stays_text() {
        let soups = [[0.1, 1.0], [0.1, 3.0], [0.2, 5.0]];
        assert_eq!(
            summarise(&soups),
            [Summary { density: 0.1, mean: 2.0, error: 1.0 }, Summary { density: 0.2, mean: 5.0, error: 0.0 }]
        );
        let svg = plot("<script>&", "density", &soups).unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script"));
    }
}
