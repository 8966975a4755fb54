//! One whole frame, cells and controls, into any texture view.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::commands::InputQueue;
use super::gui::{Gui, GuiOutput};
use super::workspace::Workspace;
use crate::gpu::Gpu;
use crate::view::{Presenter, Shaders, Viewport};

pub(super) struct Screen {
    gpu: Arc<Gpu>,
    pub gui: Gui,
    pub presenter: Presenter,
    input_queue: InputQueue,
}

pub(super) struct Drawn {
    pub platform_output: egui::PlatformOutput,
    /// How soon another frame is wanted, even if nothing happens.
    pub wants_frame_in: Duration,
    pub submission: wgpu::SubmissionIndex,
}

impl Screen {
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat, shaders: &Shaders) -> Result<Self> {
        let presenter = Presenter::new(gpu.clone(), format, shaders)?;
        Ok(Self { gui: Gui::new(gpu.clone(), format), gpu, presenter, input_queue: InputQueue::default() })
    }

    pub fn draw(
        &mut self,
        mut input: egui::RawInput,
        workspace: &mut Workspace,
        target: &wgpu::TextureView,
    ) -> Result<Drawn> {
        self.input_queue.pace(&mut input.events);
        let inset = self.gui.inset();
        let GuiOutput { shapes, platform_output, again_in } = self.gui.run(input, |ui| workspace.show(ui, inset));
        self.gpu.check()?;

        let look = workspace.look();
        let active = workspace.tabs().world();
        let panes = Vec::from_iter(workspace.worlds_in_view().map(|tab| (tab, tab.samples())));
        let minimaps = panes.iter().filter(|(tab, _)| active.is_some_and(|active| std::ptr::eq(active, *tab)));
        let mut insets =
            minimaps.filter_map(|(_, samples)| samples.as_ref()?.minimap.clone()).chain(workspace.benchmark_canvas());
        if let Some(view) = insets.next() {
            self.gui.set_inset(view);
        }
        let whole = [target.texture().width(), target.texture().height()];
        let submission = self.gui.draw(shapes, target, |pass| {
            for (tab, samples) in panes.iter().filter_map(|(tab, samples)| Some((tab, samples.as_ref()?))) {
                // A window that is being resized can be ahead of its surface.
                let corner = [0, 1].map(|axis| tab.navigator.corner[axis].min(whole[axis]));
                let size = [0, 1].map(|axis| tab.navigator.view.0[axis].min(whole[axis] - corner[axis]));
                if !size.contains(&0) {
                    self.presenter.draw(pass, samples, &tab.scene(look), Viewport { corner, size });
                }
            }
        });
        let wants_frame_in = if self.input_queue.wants_a_frame() { Duration::ZERO } else { again_in };
        Ok(Drawn { platform_output, wants_frame_in, submission })
    }
}
