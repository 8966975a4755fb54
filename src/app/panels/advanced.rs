//! The choice of engine, and the memory for going back in time.

use egui::Ui;

use crate::app::commands::{Action, Actions};
use crate::app::tab::WorldTab;
use crate::app::widgets::{caption, segments, small_note};
use crate::engine::{EngineChoice, EngineKind};
use crate::support::{byte_size, counted, printable};

pub(super) fn advanced(ui: &mut Ui, tab: &WorldTab, keyframe_mib: &mut u32, actions: &mut Actions) {
    let status = &tab.status;
    let mut engine = tab.engine;
    if status.grid.is_open() {
        let all = [
            (EngineChoice::Auto, "Auto"),
            (EngineChoice::Gpu, "GPU"),
            (EngineChoice::Cpu, "CPU"),
            (EngineChoice::HashLife, "HashLife"),
        ];
        engine = segments(ui, ui.available_width(), Some(engine), &all).unwrap_or(engine);
    }
    if engine != tab.engine {
        actions.push(Action::UseEngine(engine));
    }
    small_note(
        ui,
        match status.storage.engine {
            EngineKind::Gpu => "It runs on the GPU, which is best for chaos.".to_owned(),
            EngineKind::Cpu => "It runs on the CPU, which is best for small worlds.".to_owned(),
            EngineKind::HashLife => format!(
                "It runs on HashLife, which is best for order, and uses {}.",
                byte_size(status.storage.host_bytes)
            ),
        },
    );
    ui.horizontal(|ui| {
        let label = caption(ui, "Keyframes");
        ui.add(egui::DragValue::new(keyframe_mib).speed(16).suffix(" MiB").update_while_editing(false))
            .labelled_by(label.id);
    });
    let (count, bytes) = status.storage.keyframe_usage;
    let kept = format!("This one has {} in {}", counted(count as u64, "keyframe"), byte_size(bytes));
    small_note(ui, format!("Going back in time starts from these copies. All tabs share the budget. {kept}."));
    actions.button(ui, "Make this generation 0", Action::Restart);
    small_note(
        ui,
        match &status.files.journal {
            Some(path) => printable(&format!("Every change is kept in {}", path.display())),
            None => "No journal is being kept.".to_owned(),
        },
    );
}
