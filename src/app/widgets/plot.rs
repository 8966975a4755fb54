//! The small line plots of the panels.

use egui::Ui;

use super::theme::colours;
use crate::analysis::{Populations, Stretch};
use crate::support::short;

pub(crate) fn line_plot(ui: &mut Ui, name: &str, points: Vec<[f64; 2]>) {
    let line = egui_plot::Line::new(name, points).color(colours(ui.ctx()).accent).width(1.5);
    axes(ui, name, [false; 2]).include_y(0.0).show(ui, |plot| plot.line(line)).response.accessible_name(name);
}

/// One line, which is faint where the generations between two counts were passed over.
pub(crate) fn population_plot(ui: &mut Ui, populations: &Populations, is_logarithmic: [bool; 2]) {
    let name = "Population";
    let colour = colours(ui.ctx()).accent;
    let along = |axis: usize, value: f64| if is_logarithmic[axis] { value.max(1.0).log10() } else { value };
    let columns = populations.summarised(ui.available_width() as u64 / 2, is_logarithmic[0]);
    let first = columns.first().map_or(0, |column| column.first);
    let last = columns.last().map_or(0, |column| column.last);
    let top = columns.iter().map(|column| column.most).max().unwrap_or(0).max(4) as f64;
    let bottom = if is_logarithmic[1] {
        along(1, columns.iter().map(|column| column.least).min().unwrap_or(0) as f64).floor()
    } else {
        0.0
    };
    let left = along(0, first as f64);
    let top = (bottom + (along(1, top) - bottom) * 1.08).max(bottom + 1.0);
    let right = along(0, last as f64).max(left + if is_logarithmic[0] { 1.0 } else { 4.0 });
    let bounds = egui_plot::PlotBounds::from_min_max([left, bottom], [right, top]);
    let plot = axes(ui, name, is_logarithmic).show(ui, |plot| plot.set_plot_bounds(bounds));
    let painter = ui.painter_at(plot.transform.frame().expand(2.0));
    let transform = plot.transform;
    let at = |generation: u64, population: u128| {
        transform.position_from_point(&[along(0, generation as f64), along(1, population as f64)].into())
    };
    plot.response.accessible_name(name);

    // A population that swings within a column would fill the plot, so the line keeps to the middle of a faint band.
    let middle = |column: &Stretch| at(column.first, column.least.midpoint(column.most));
    for pair in columns.windows(2) {
        let [low, high] = [(pair[0].first, pair[0].least), (pair[1].first, pair[0].most)].map(|(x, y)| at(x, y));
        if pair[0].last + 1 == pair[1].first {
            painter.rect_filled(egui::Rect::from_two_pos(low, high), 0.0, colour.gamma_multiply(0.2));
        }
        let strength = if pair[0].runs_into(&pair[1]) { 1.0 } else { 0.6 };
        painter.line_segment([middle(&pair[0]), middle(&pair[1])], (1.4, colour.gamma_multiply(strength)));
    }
    if let Some(last) = columns.last() {
        painter.circle_filled(middle(last), 2.5, colour);
    }
}

/// A small plot that takes no gestures, so that the panel round it still scrolls.
fn axes<'a>(ui: &Ui, name: &str, is_logarithmic: [bool; 2]) -> egui_plot::Plot<'a> {
    let label = move |axis: usize, at: f64| short(if is_logarithmic[axis] { 10f64.powf(at) } else { at });
    egui_plot::Plot::new(name)
        .height(140.0)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .x_axis_formatter(move |mark, _| label(0, mark.value))
        .y_axis_formatter(move |mark, _| label(1, mark.value))
        .x_grid_spacer(move |input| ticks(input, is_logarithmic[0]))
        .y_grid_spacer(move |input| ticks(input, is_logarithmic[1]))
        .grid_color(ui.visuals().weak_text_color().gamma_multiply(0.4))
}

/// Three or four round values, each of which gets a label.
fn ticks(input: egui_plot::GridInput, are_whole: bool) -> Vec<egui_plot::GridMark> {
    let (low, high) = input.bounds;
    let power = 10f64.powf(((high - low) / 4.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| high - low <= 4.0 * step)
        .unwrap_or(10.0 * power)
        .max(if are_whole { 1.0 } else { 0.0 });
    let values = (0..5).map(|tick| ((low / step).ceil() + f64::from(tick)) * step).filter(|value| *value <= high);
    values.map(|value| egui_plot::GridMark { value, step_size: high - low }).collect()
}
