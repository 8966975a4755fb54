//! The card that a benchmark ends in, on the screen and as a picture.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use egui::{Align2, Color32, RichText, TextStyle, Ui, pos2, vec2};

use super::result::{BenchmarkResult, H100, Row};
use crate::app::gui::Gui;
use crate::app::widgets::{GAP, RADIUS, colours, follow_theme, small_note, strong};
use crate::export::save_png;
use crate::gpu::Gpu;
use crate::support::{FileFormat, Output, UNWATCHED, printable, short};
use crate::view::{Canvas, Resolution, Theme};

pub(super) const CARD_WIDTH: f32 = 760.0;
const PLOT_HEIGHT: f32 = 200.0;
/// The pixels for each point of the picture.
const PICTURE_SCALE: f32 = 2.0;

/// Shows the card, as wide as `ui`. Returns where it is.
pub(super) fn card(ui: &mut Ui, result: &BenchmarkResult) -> egui::Rect {
    let colours = colours(ui.ctx());
    let frame = egui::Frame::new().fill(colours.raised).stroke((1.0, colours.border)).corner_radius(2 * RADIUS);
    let shown = frame.inner_margin(2.0 * GAP).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.heading(printable(&result.machine.adapter));
        let best = result.best();
        let size = best.map(|row| format!(", at its best on a grid of {}", row.size)).unwrap_or_default();
        small_note(ui, printable(&format!("torus-life {}{size}", result.machine.version)));
        ui.columns(3, |columns| {
            let [_, fps, low, _, updates] = best.map(Row::cells).unwrap_or_default();
            for (ui, (value, name)) in
                columns.iter_mut().zip([(fps, "FPS"), (low, "FPS, 1% low"), (updates, "Cell updates a second")])
            {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(
                    strong(if value.is_empty() { "–".to_owned() } else { value }).size(28.0).color(colours.accent),
                );
                ui.weak(name);
            }
        });
        ui.separator();
        if ui.available_width() > 640.0 {
            ui.horizontal_top(|ui| {
                plot(ui, &result.rows, ui.available_width() - 400.0);
                ui.add_space(GAP);
                table(ui, &result.rows);
            });
        } else {
            plot(ui, &result.rows, ui.available_width());
            table(ui, &result.rows);
        }
        ui.separator();
        ui.spacing_mut().item_spacing.y = 2.0;
        for note in result.notes() {
            small_note(ui, printable(&note));
        }
        ui.label(RichText::new(printable(&result.command)).monospace());
    });
    shown.response.rect
}

fn table(ui: &mut Ui, rows: &[Row]) {
    const WIDTHS: [f32; 5] = [104.0, 52.0, 58.0, 76.0, 94.0];
    let colours = colours(ui.ctx());
    let height = 21.0;
    let (rect, _) =
        ui.allocate_exact_size(vec2(WIDTHS.iter().sum(), height * (rows.len() + 1) as f32), egui::Sense::hover());
    let lines = [Row::HEADINGS.map(str::to_owned)].into_iter().chain(rows.iter().map(Row::cells));
    for (number, cells) in lines.enumerate() {
        let (style, colour) =
            if number == 0 { (TextStyle::Small, colours.weak) } else { (TextStyle::Body, colours.text) };
        let mut right = pos2(rect.left(), rect.top() + height * (number as f32 + 0.5));
        for (text, width) in cells.into_iter().zip(WIDTHS) {
            right.x += width;
            ui.painter().text(right, Align2::RIGHT_CENTER, text, style.resolve(ui.style()), colour);
        }
    }
}

/// Cell updates a second against the side of the grid, both by their logarithms.
fn plot(ui: &mut Ui, rows: &[Row], width: f32) {
    let colours = colours(ui.ctx());
    let font = TextStyle::Small.resolve(ui.style());
    let (rect, response) = ui.allocate_exact_size(vec2(width, PLOT_HEIGHT), egui::Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Image, true, "Plot of cell updates a second, beside an H100's")
    });
    let squares = rows.iter().filter(|row| row.size.width() == row.size.height());
    let own = Vec::from_iter(squares.map(|row| (row.size.width(), row.cell_updates_per_second.max(1.0))));
    let powers = || own.iter().chain(&H100).map(|(_, rate)| rate.log10() as f32);
    let lowest = powers().fold(f32::MAX, f32::min).floor();
    let highest = powers().fold(0.0, f32::max).ceil();
    let area = egui::Rect::from_min_max(rect.min + vec2(34.0, 24.0), rect.max - vec2(12.0, 18.0));
    let x_of = |side: u32| egui::remap((side as f32).log2(), 8.0..=19.0, area.x_range());
    let y_of = |power: f32| egui::remap(power, lowest..=highest, area.bottom()..=area.top());
    let painter = ui.painter();
    for power in lowest as i32..=highest as i32 {
        let y = y_of(power as f32);
        painter.hline(area.x_range(), y.round(), (1.0, colours.border));
        painter.text(
            pos2(area.left() - 6.0, y),
            Align2::RIGHT_CENTER,
            format!("1e{power}"),
            font.clone(),
            colours.weak,
        );
    }
    for side in [256, 4096, 65_536, 524_288] {
        let name = if side < 1024 { side.to_string() } else { short(f64::from(side / 1024 * 1000)) };
        painter.text(
            pos2(x_of(side), rect.bottom()),
            Align2::CENTER_BOTTOM,
            format!("{name}²"),
            font.clone(),
            colours.weak,
        );
    }
    let mut key = rect.left_top();
    let mut line = |points: &[(u32, f64)], name: &str, colour: Color32| {
        let points = Vec::from_iter(points.iter().map(|&(side, rate)| pos2(x_of(side), y_of(rate.log10() as f32))));
        points.iter().for_each(|&point| _ = painter.circle_filled(point, 3.0, colour));
        painter.line(points, (1.6, colour));
        painter.circle_filled(key + vec2(4.0, 7.0), 3.0, colour);
        key = painter.text(key + vec2(12.0, 0.0), Align2::LEFT_TOP, name, font.clone(), colour).right_top()
            + vec2(12.0, 0.0);
    };
    line(&H100, "NVIDIA H100", colours.weak);
    line(&own, "This GPU, in cell updates/s", colours.accent);
}

pub(super) fn save_card(gpu: &Arc<Gpu>, result: &BenchmarkResult, theme: Theme, path: &Path) -> Result<()> {
    let output = Output::new(path, FileFormat::Png)?;
    let mut gui = Gui::new(gpu.clone(), Canvas::FORMAT);
    anyhow::ensure!(FileFormat::named_by(path) == Some(FileFormat::Png), "{} is not the name of a PNG", path.display());
    gui.context.set_pixels_per_point(PICTURE_SCALE);
    follow_theme(&gui.context, theme);
    let mut size = vec2(CARD_WIDTH + 2.0 * GAP, 2000.0);
    let mut shapes = None;
    // egui measures in its first passes.
    for _ in 0..3 {
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            ..Default::default()
        };
        let output = gui.run(input, |ui| {
            size.y = egui::Frame::new().inner_margin(GAP).show(ui, |ui| card(ui, result)).inner.bottom() + GAP
        });
        shapes = Some(output.shapes);
    }
    let canvas = Canvas::new(gpu.clone(), Resolution([size.x, size.y].map(|points| (points * PICTURE_SCALE) as u32)))?;
    gui.draw(shapes.unwrap_or_default(), &canvas.view, |_| ());
    save_png(&output, &canvas.image()?, UNWATCHED)
}
