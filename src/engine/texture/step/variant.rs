//! Puts a step shader together from the files in `shaders/step/`.

use anyhow::Result;

use super::fringe_pass::fringe_source;
use super::rule_logic::with_rule_logic;
use super::shapes::Workload;
use super::square_logic::SquareLogic;
use super::tuning::Tuning;
use crate::engine::shape::{GateForm, Kernel, Shape};
use crate::engine::texture::cells::TEXEL;
use crate::engine::texture::shaders::SPARSE_GROUP;
use crate::gpu::{Linker, ShaderSource, Slot, shader_struct};
use crate::life::{Edges, Generation, Grid, Rule};

shader_struct! {
    /// See `shaders/step/band.wgsl`.
    pub(crate) struct Band {
        first: u32,
        count: u32,
        strip_rows: u32,
        bands: u32,
        border_rows: u32,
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
    /// Portable, along dead edges.
    Border,
    Workgroup,
}

/// What a shader does where the grid ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ends {
    /// It goes on at the first texel of the row. That suits an open plane too, whose cells never get there.
    Wrap,
    /// It goes on through the seam's buffer, since the last texel of a row is not full.
    Seam,
    /// The same with no buffer and no pass to fill it. Only lanes of a subgroup can, and only where the last texel has
    /// cells enough for a halo.
    Spliced,
    Masked,
}

/// All that is compiled into a step shader. Sizes are uniforms, so a new size compiles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub lanes: Lanes,
    pub rule: Rule,
    pub depth: u32,
    pub words: u32,
    pub rows_a_turn: u32,
    pub group: u32,
    pub gate_form: GateForm,
    pub ends: Ends,
    pub starts_odd: bool,
}

/// The shaders of one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pass {
    pub main: Variant,
    /// Whether the main shader ignores dead edges, which [`Pass::border`] then puts right.
    pub has_border: bool,
    /// Whether it takes twisted joins for plain ones, which the fringe then puts right.
    pub has_fringe: bool,
}

impl Pass {
    pub fn dense(workload: Workload, shape: Shape, generation: Generation) -> Self {
        let Shape { kernel, depth, words, rows_a_turn, workgroup: group, gate_form, .. } = shape;
        let Workload { rule, extent, .. } = workload;
        let (lanes, depth) = match kernel {
            Kernel::Subgroup => (Lanes::Subgroup, depth),
            Kernel::Portable => (Lanes::Portable, depth),
            Kernel::Workgroup => (Lanes::Workgroup, 1),
        };
        let has_border = extent.edges.plain() == Edges::Dead && kernel != Kernel::Workgroup && !workload.is_all_edge();
        let can_splice = workload.columns() > 1 && extent.size.width() % TEXEL >= Tuning::DEEPEST;
        let ends = match Ends::of(extent) {
            _ if has_border || kernel == Kernel::Workgroup => Ends::Wrap,
            Ends::Seam if kernel == Kernel::Subgroup && can_splice => Ends::Spliced,
            ends => ends,
        };
        let starts_odd = generation % u64::from(rule.time_period()) == 1;
        Self {
            main: Variant { lanes, rule, depth, words, rows_a_turn, group, gate_form, ends, starts_odd },
            has_border,
            has_fringe: extent.edges.is_twisted(),
        }
    }

    pub fn sparse(Workload { rule, extent, .. }: Workload, depth: u32, generation: Generation) -> Self {
        let starts_odd = generation % u64::from(rule.time_period()) == 1;
        let (lanes, ends, gate_form) = (Lanes::Sparse, Ends::of(extent), GateForm::Plain);
        let main =
            Variant { lanes, rule, depth, words: 4, rows_a_turn: 2, group: SPARSE_GROUP, gate_form, ends, starts_odd };
        Self { main, has_border: false, has_fringe: extent.edges.is_twisted() }
    }

    /// The main shader, and then the border's or the fringe's if it has one.
    pub fn sources(self, files: &Linker) -> Result<Vec<ShaderSource>> {
        let variants = [self.main].into_iter().chain(self.border()).map(|variant| variant.source(files));
        let sources = variants.chain(self.has_fringe.then(|| fringe_source(files, self.main.rule)));
        // SAFETY: their loops count up to the height of a strip, to a number of generations or to small constants, and
        // their indices are reduced modulo the grid, checked against a count, or those of cells that the fringe holds.
        sources.map(|source| Ok(unsafe { source?.unchecked() })).collect()
    }

    pub fn border(self) -> Option<Variant> {
        let border = Variant { lanes: Lanes::Border, words: 4, rows_a_turn: 2, ends: Ends::Masked, ..self.main };
        self.has_border.then_some(border)
    }
}

impl Ends {
    fn of(extent: Grid) -> Self {
        match extent.edges.plain() {
            Edges::Dead => Self::Masked,
            Edges::Wrap if !extent.size.width().is_multiple_of(TEXEL) => Self::Seam,
            _ => Self::Wrap,
        }
    }
}

impl Variant {
    pub fn source(self, files: &Linker) -> Result<ShaderSource> {
        use Slot::{Buffer, BufferOut, Uniform, WordArray as Cells, WordArrayOut as CellsOut};
        const SLOTS: &[Slot] = &[Uniform, Cells, Uniform, CellsOut, Buffer, BufferOut, BufferOut];
        let (label, slots) = match self.lanes {
            Lanes::Subgroup => ("step/subgroup_pass", &SLOTS[..5]),
            Lanes::Portable => ("step/portable_pass", &SLOTS[..5]),
            Lanes::Sparse => ("step/sparse", SLOTS),
            Lanes::Border => ("step/border", &SLOTS[..5]),
            Lanes::Workgroup => ("step/workgroup_pass", &SLOTS[..4]),
        };
        let linker = files
            .clone()
            .with_number("DEPTH", self.depth)
            .with_number("GROUP", self.group)
            .with_flag("HAS_SEAM", self.ends == Ends::Seam)
            .with_flag("SPLICES", self.ends == Ends::Spliced)
            .with_flag("BOUNDED", self.ends == Ends::Masked)
            .with_flag("TRACKS_CHANGE", self.lanes == Lanes::Sparse);
        let mut slots = slots.to_vec();
        let linker = if self.rule.sees_only_live_neighbours() {
            self.with_stages(linker)
        } else {
            let logic = SquareLogic::of(self.rule);
            let linker =
                logic.link(linker, self.rule, slots.len()).with_module("host/walk", "#import step/square_walk");
            slots.extend(logic.has_table().then_some(Buffer));
            linker
        };
        Ok(ShaderSource::new(label, linker.link(label)?.text, &slots))
    }

    /// For a Life-like rule, which goes through a chain of stages.
    fn with_stages(self, linker: Linker) -> Linker {
        let lanes = if self.lanes == Lanes::Subgroup { "step/subgroup" } else { "step/portable" };
        let texel = if self.words == 2 { "step/half_texel" } else { "step/whole_texel" };
        with_rule_logic(linker, self.rule, self.gate_form)
            .with_number("PAIRS", self.rows_a_turn / 2)
            .with_number("PLANES", self.rule.bit_planes())
            .with_number("STATES", self.rule.states().into())
            .with_flag("PINNED", self.gate_form == GateForm::Pinned)
            .with_flag("STARTS_ODD", self.starts_odd)
            .with_module("host/word", format!("alias Word = vec{}u;", self.words))
            .with_module("host/lanes", format!("#import {lanes}"))
            .with_module("host/texel", format!("#import {texel}"))
            .with_module("host/walk", "#import step/portable\n#import step/walk")
    }
}
