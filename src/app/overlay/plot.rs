//! The small line plots of the panels.

use egui::Ui;

use super::style::accent;
use crate::support::short;

/// A small plot that takes no gestures, so that the panel round it still scrolls.
pub(super) fn plot(ui: &mut Ui, name: &str, points: Vec<[f64; 2]>) {
    let line = egui_plot::Line::new(name, points).color(accent(ui)).width(1.5);
    let plot =
        egui_plot::Plot::new(name).height(150.0).include_y(0.0).allow_zoom(false).allow_drag(false).allow_scroll(false);
    let plot = plot
        .allow_boxed_zoom(false)
        .x_axis_formatter(|mark, _| short(mark.value))
        .y_axis_formatter(|mark, _| short(mark.value));
    let plot =
        plot.x_grid_spacer(ticks).y_grid_spacer(ticks).grid_color(ui.visuals().weak_text_color().gamma_multiply(0.4));
    plot.show(ui, |plot| plot.line(line)).response.accessible_name(name);
}

/// Three or four round values, each of which gets a label.
fn ticks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let (low, high) = input.bounds;
    let power = 10f64.powf(((high - low) / 4.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| high - low <= 4.0 * step)
        .unwrap_or(10.0 * power);
    let values = (0..5).map(|tick| ((low / step).ceil() + f64::from(tick)) * step).filter(|value| *value <= high);
    values.map(|value| egui_plot::GridMark { value, step_size: high - low }).collect()
}
