//! Puts a step shader together from the files in `shaders/step/`.

use anyhow::Result;

use super::rule_logic::with_rule_logic;
use super::shapes::Workload;
use super::square_logic::SquareLogic;
use super::tuning::Tuning;
use crate::engine::shape::{GateForm, Kernel, Shape};
use crate::engine::texture::cells::{OUTER_ROWS, TEXEL};
use crate::engine::texture::shaders::SPARSE_GROUP;
use crate::gpu::{Linker, ShaderSource, Slot, shader_struct};
use crate::life::{Edges, Generation, Grid, Phase, Rule};

const _: () = assert!(OUTER_ROWS == 2 * Tuning::DEEPEST);

shader_struct! {
    /// See `shaders/step/band.wgsl`.
    pub(crate) struct Band {
        first: u32,
        count: u32,
        strip_rows: u32,
        bands: u32,
        generations: u32,
        one: u32,
    }
}

/// How invocations find their cells and their neighbours'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lanes {
    Subgroup,
    Portable,
    /// Portable, over a list of tiles.
    Sparse,
    Workgroup,
}

/// What a shader does where a row ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ends {
    /// It goes on at the first texel of the row. That suits an open plane too, whose cells never get there.
    Wrap,
    /// It goes on through the seam's buffer, since the last texel of a row is not full, or the sides are twisted.
    Seam,
    /// The same with no buffer and no pass to fill it. Only lanes of a subgroup can, and only where the last texel has
    /// cells enough for a halo.
    Spliced,
    /// Nothing lives beyond it, nor above or below the grid.
    Masked,
}

/// All that is compiled into a step shader. Sizes are uniforms, so a new size compiles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pass {
    pub lanes: Lanes,
    pub rule: Rule,
    pub depth: u32,
    pub words: u32,
    pub rows_a_turn: u32,
    pub group: u32,
    pub gate_form: GateForm,
    pub ends: Ends,
    /// Whether the rows above and below the grid come from the seam's buffer, since those edges are twisted.
    pub has_outer_rows: bool,
    /// The phase of the textures' first cell when the pass starts, as far as the rule can tell.
    pub corner: Phase,
}

impl Ends {
    fn of(extent: Grid) -> Self {
        match extent.edges.plain() {
            Edges::Dead => Self::Masked,
            Edges::Wrap if extent.edges.twists()[1] || !extent.size.width().is_multiple_of(TEXEL) => Self::Seam,
            _ => Self::Wrap,
        }
    }
}

impl Pass {
    pub fn dense(workload: Workload, shape: Shape, generation: Generation) -> Self {
        let Shape { kernel, depth, words, rows_a_turn, workgroup: group, gate_form, .. } = shape;
        let sparse = Self::sparse(workload, depth, generation);
        let extent = workload.extent;
        let walking = Self { words, rows_a_turn, group, gate_form, ..sparse };
        let can_splice = walking.ends == Ends::Seam
            && !extent.edges.twists()[1]
            && workload.columns() > 1
            && extent.size.width() % TEXEL >= Tuning::DEEPEST;
        match kernel {
            Kernel::Subgroup if can_splice => Self { lanes: Lanes::Subgroup, ends: Ends::Spliced, ..walking },
            Kernel::Subgroup => Self { lanes: Lanes::Subgroup, ..walking },
            Kernel::Portable => Self { lanes: Lanes::Portable, ..walking },
            Kernel::Workgroup => Self { lanes: Lanes::Workgroup, depth: 1, ends: Ends::Wrap, ..walking },
        }
    }

    pub fn sparse(Workload { rule, extent, .. }: Workload, depth: u32, generation: Generation) -> Self {
        Self {
            lanes: Lanes::Sparse,
            rule,
            depth,
            words: 4,
            rows_a_turn: 2,
            group: SPARSE_GROUP,
            gate_form: GateForm::Plain,
            ends: Ends::of(extent),
            has_outer_rows: extent.edges.twists()[0],
            corner: rule.relevant_part(extent.phase_at(extent.rect().corner(), generation)),
        }
    }

    pub fn reads_the_seam(self) -> bool {
        self.ends == Ends::Seam || self.has_outer_rows
    }

    pub fn source(self, files: &Linker) -> Result<ShaderSource> {
        use Slot::{Buffer, BufferOut, Uniform, WordArray as Cells, WordArrayOut as CellsOut};
        const SLOTS: &[Slot] = &[Uniform, Cells, Uniform, CellsOut, Buffer, BufferOut, BufferOut];
        let (label, slots) = match self.lanes {
            Lanes::Subgroup => ("step/subgroup_pass", &SLOTS[..5]),
            Lanes::Portable => ("step/portable_pass", &SLOTS[..5]),
            Lanes::Sparse => ("step/sparse", SLOTS),
            Lanes::Workgroup => ("step/workgroup_pass", &SLOTS[..4]),
        };
        let linker = files
            .clone()
            .with_number("DEPTH", self.depth)
            .with_number("GROUP", self.group)
            .with_number("OUTER_ROWS", if self.has_outer_rows { OUTER_ROWS } else { 0 })
            .with_number("FAR_COLUMNS", self.rule.range() - 1)
            .with_flag("HAS_SEAM", self.ends == Ends::Seam)
            .with_flag("SPLICES", self.ends == Ends::Spliced)
            .with_flag("BOUNDED", self.ends == Ends::Masked)
            .with_flag("TRACKS_CHANGE", self.lanes == Lanes::Sparse);
        let mut slots = slots.to_vec();
        let linker = match SquareLogic::of(self.rule) {
            None => self.with_stages(linker),
            Some(logic) => {
                let linker = logic.link(linker, self.rule, slots.len());
                slots.extend(logic.has_table().then_some(Buffer));
                linker.with_module("host/walk", "#import step/square_walk")
            }
        };
        // SAFETY: its loops count up to the height of a strip, to a number of generations or to small constants, and
        // its indices are reduced modulo the rings of the grid, or checked against a count.
        Ok(unsafe { ShaderSource::new(label, linker.link(label)?.text, &slots).unchecked() })
    }

    /// Adds the modules of a rule that goes through a chain of stages.
    fn with_stages(self, linker: Linker) -> Linker {
        // Neighbouring cells lie in neighbouring words.
        let odd_columns = "0u, 0xffffffffu, ".repeat(self.words as usize / 2);
        let lanes = if self.lanes == Lanes::Subgroup { "step/subgroup" } else { "step/portable" };
        let texel = if self.words == 2 { "step/half_texel" } else { "step/whole_texel" };
        with_rule_logic(linker, self.rule, self.corner, self.gate_form)
            .with_number("PAIRS", self.rows_a_turn / 2)
            .with_number("PLANES", self.rule.bit_planes())
            .with_number("STATES", self.rule.states().into())
            .with_flag("PINNED", self.gate_form == GateForm::Pinned)
            .with_flag("STARTS_ODD", self.corner.generation)
            .with_module(
                "host/word",
                format!("alias Word = vec{}u;\nfn odd_columns() -> Word {{ return Word({odd_columns}); }}", self.words),
            )
            .with_module("host/lanes", format!("#import {lanes}"))
            .with_module("host/texel", format!("#import {texel}"))
            .with_module("host/walk", "#import step/portable\n#import step/walk")
    }
}
