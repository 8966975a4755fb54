//! What the user, or a test, has fixed of how the engine steps.

use anyhow::{Result, ensure};

use crate::engine::messages::Skipping;
use crate::engine::shape::{GateForm, Kernel};
use crate::gpu::Hardware;

/// The parts of stepping that are fixed. The engine chooses whatever is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tuning {
    pub kernel: Option<Kernel>,
    pub depth: Option<u32>,
    pub words: Option<u32>,
    pub rows_a_turn: Option<u32>,
    pub strip_rows: Option<u32>,
    pub workgroup: Option<u32>,
    pub gate_form: Option<GateForm>,
    pub skipping: Skipping,
    /// The cells in one submission, which otherwise follow the measured rates.
    pub band_cells: Option<u64>,
}

impl Tuning {
    /// The portable kernel's rim holds this many cells on each side.
    pub const DEEPEST: u32 = 16;
    /// Keeps a shader's loop far below the 65535 iterations at which lavapipe ends it.
    pub const TALLEST_STRIP: u32 = 4096;

    pub fn check(self, hardware: Hardware, name: &str) -> Result<()> {
        let needs_subgroups = self.kernel == Some(Kernel::Subgroup) || self.words == Some(2);
        ensure!(
            hardware.subgroup_sizes.is_some() || !needs_subgroups,
            "{name} has no subgroups; use --kernel portable"
        );
        ensure!(
            self.words != Some(2) || self.kernel.is_none_or(|kernel| kernel == Kernel::Subgroup),
            "only the subgroup kernel has lanes of 2 words"
        );
        if let Some(size) = self.workgroup {
            let unit = hardware.subgroup_sizes.map_or(1, |[_, most]| most);
            let most = hardware.largest_workgroup;
            ensure!(
                size <= most && size.is_multiple_of(unit),
                "a workgroup on {name} is a multiple of {unit} up to {most}"
            );
        }
        Ok(())
    }

    /// Whether any part of the shape is fixed, which leaves nothing to tune.
    pub fn fixes_shape(self) -> bool {
        self.kernel.is_some() || self.gate_form.is_some() || self.fixes_walk()
    }

    /// Whether anything is fixed that the workgroup kernel does not have.
    pub(super) fn fixes_walk(self) -> bool {
        [self.depth, self.words, self.rows_a_turn, self.strip_rows, self.workgroup].iter().any(Option::is_some)
    }
}
