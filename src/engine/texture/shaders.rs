//! The engine's shader files, and the pipelines that are the same for every rule.

use anyhow::Result;

use super::cells::TEXEL;
use super::step::with_rule_logic;
use crate::engine::shape::GateForm;
use crate::gpu::{GROUP, GROUPS_PER_ROW, Linker, Make, ShaderSource, Slot, shader_files};
use crate::life::{Phase, Rule};

/// The rows that one invocation takes when counting or looking for activity.
pub(super) const BLOCK_ROWS: u32 = 64;
/// The sums that a count is spread over.
pub(super) const TALLIES: u32 = 64;
/// The search for activity divides each side of the grid into this many parts.
pub(super) const REGIONS: u32 = 64;
/// The size of a sparse pass's workgroups.
pub(super) const SPARSE_GROUP: u32 = 32;

/// The module `cells`, which any shader needs that reads a frame.
pub(crate) fn cells_linker() -> Linker {
    Linker::default()
        .with_files(&shader_files!["cells", "changes"])
        .with_number("TEXEL", TEXEL)
        .with_number("GROUP", GROUP)
        .with_number("GROUPS_PER_ROW", GROUPS_PER_ROW)
}

#[rustfmt::skip]
pub(super) fn engine_linker() -> Linker {
    let files = shader_files![
        "census/evolve", "census/gather", "census/leaders", "census/sort", "census/tile",
        "edit/copy", "edit/duplicate", "edit/fill", "edit/islands", "edit/random", "edit/region", "edit/shaped", "edit/stamp",
        "larger/adders", "larger/blocks", "larger/decide", "larger/diamond", "larger/load", "larger/sliced", "larger/spread", "larger/square",
        "larger/store", "larger/sum", "larger/sums", "larger/weights", "step/single_word",
        "step/cell_by_cell", "step/marks", "step/masks_look_up", "step/square", "step/square_walk",
        "step/store_row", "step/tree_look_up",
        "inspect/activity", "inspect/area", "inspect/count", "inspect/read",
        "step/band", "step/edges", "step/half_texel", "step/life", "step/life_two_input", "step/map", "step/placed", "step/portable",
        "step/portable_pass", "step/ring", "step/seam", "step/sparse", "step/stage", "step/states", "step/store",
        "step/subgroup", "step/subgroup_pass", "step/sums", "step/swap_lists", "step/totalistic", "step/walk",
        "step/sums_two_input", "step/totalistic_two_input", "step/whole_texel", "step/word", "step/work_list", "step/workgroup_pass",
    ];
    let linker = cells_linker().with_files(&files);
    linker.with_number("BLOCK_ROWS", BLOCK_ROWS).with_number("TALLIES", TALLIES).with_number("REGIONS", REGIONS)
}

/// A linker with `host/rule` on words of 32 cells, for shaders outside the engine.
pub(crate) fn rule_linker(rule: Rule, make: Make) -> Linker {
    let gate_form = if matches!(make, Make::Amd | Make::Software) { GateForm::TwoInput } else { GateForm::Plain };
    with_rule_logic(engine_linker(), rule, Phase::EVEN, gate_form)
        .with_module("host/word", "#import step/single_word")
        // Life's circuit reads this only when it is pinned.
        .with_module("step/band", "struct Band { one: u32 }\nconst band = Band(1u);")
        .with_flag("PINNED", false)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Fill,
    Shaped,
    Stamp,
    Copy,
    Duplicate,
    Count,
    Activity,
    Read,
    Seam,
    SwapLists,
}

impl Shader {
    pub fn source(self) -> Result<ShaderSource> {
        use Slot::{Buffer, BufferOut, Uniform, WordArray as Cells, WordArrayOut as CellsOut};
        let (label, slots): (_, &[Slot]) = match self {
            Self::Fill => ("edit/fill", &[Uniform, Cells, Uniform, Uniform, CellsOut, Uniform]),
            Self::Shaped => ("edit/shaped", &[Uniform, Cells, Uniform, Uniform, CellsOut, Uniform, Buffer]),
            Self::Stamp => ("edit/stamp", &[Uniform, Cells, Uniform, Uniform, CellsOut, Uniform, Buffer]),
            Self::Copy => ("edit/copy", &[Uniform, Cells, Uniform, Uniform, CellsOut, Uniform]),
            Self::Duplicate => ("edit/duplicate", &[Uniform, Cells, CellsOut]),
            Self::Count => ("inspect/count", &[Uniform, Cells, Uniform, BufferOut, BufferOut, Buffer, Uniform]),
            Self::Activity => ("inspect/activity", &[Uniform, Cells, Uniform, BufferOut, Cells]),
            Self::Read => ("inspect/read", &[Uniform, Cells, Uniform, BufferOut]),
            Self::Seam => ("step/seam", &[Uniform, Cells, Uniform, BufferOut]),
            Self::SwapLists => ("step/swap_lists", &[Uniform, Cells, Uniform, BufferOut, BufferOut]),
        };
        let group = if self == Self::SwapLists { SPARSE_GROUP } else { GROUP };
        let text = engine_linker().with_number("GROUP", group).link(label)?.text;
        Ok(ShaderSource::new(label, text, slots))
    }
}
