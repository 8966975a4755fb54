//! Puts a step shader together from the files in `shaders/step/`.

use anyhow::Result;

use super::circuit::rule_logic;
use super::larger_shaders::larger_sources;
use super::shapes::Workload;
use super::square_logic::SquareLogic;
use super::taps::Taps;
use super::tuning::Tuning;
use crate::engine::shape::{Kernel, Shape, Spelling};
use crate::engine::texture::cells::TEXEL;
use crate::engine::texture::shaders::{SPARSE_GROUP, engine_linker};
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
    pub spelling: Spelling,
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
        let Shape { kernel, depth, words, rows_a_turn, workgroup: group, spelling, .. } = shape;
        let Workload { rule, extent, .. } = workload;
        let (lanes, depth) = match kernel {
            Kernel::Subgroup => (Lanes::Subgroup, depth),
            Kernel::Portable => (Lanes::Portable, depth),
            Kernel::Workgroup => (Lanes::Workgroup, 1),
        };
        let has_border = extent.edges.plain() == Edges::Dead && kernel != Kernel::Workgroup && !workload.is_all_edge();
        let ends = if has_border || kernel == Kernel::Workgroup { Ends::Wrap } else { Ends::of(extent) };
        let starts_odd = rule.strobes() && generation % 2 == 1;
        Self {
            main: Variant { lanes, rule, depth, words, rows_a_turn, group, spelling, ends, starts_odd },
            has_border,
            has_fringe: extent.edges.is_twisted(),
        }
    }

    pub fn sparse(Workload { rule, extent, .. }: Workload, depth: u32, generation: Generation) -> Self {
        let starts_odd = rule.strobes() && generation % 2 == 1;
        let (lanes, ends, spelling) = (Lanes::Sparse, Ends::of(extent), Spelling::Plain);
        let main =
            Variant { lanes, rule, depth, words: 4, rows_a_turn: 2, group: SPARSE_GROUP, spelling, ends, starts_odd };
        Self { main, has_border: false, has_fringe: extent.edges.is_twisted() }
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
            .with_flag("BOUNDED", self.ends == Ends::Masked)
            .with_flag("TRACKS_CHANGE", self.lanes == Lanes::Sparse);
        let mut slots = slots.to_vec();
        let linker = if self.rule.is_life_like() {
            self.with_stages(linker)?
        } else {
            let logic = SquareLogic::of(self.rule);
            let linker =
                logic.link(linker, self.rule, slots.len()).with_module("host/walk", "#import step/square_walk");
            slots.extend(logic.has_table().then_some(Buffer));
            linker
        };
        Ok(ShaderSource { label, text: linker.link(label)?.text, entry: "main", slots })
    }

    /// For a Life-like rule, which goes through a chain of stages.
    fn with_stages(self, linker: Linker) -> Result<Linker> {
        let lanes = if self.lanes == Lanes::Subgroup { "step/subgroup" } else { "step/portable" };
        let texel = if self.words == 2 { "step/half_texel" } else { "step/whole_texel" };
        let (rule, lives) = rule_logic(self.rule, self.spelling);
        let linker = linker
            .with_number("PAIRS", self.rows_a_turn / 2)
            .with_number("PLANES", self.rule.bit_planes())
            .with_number("STATES", self.rule.states().into())
            .with_flag("PINNED", self.spelling == Spelling::Pinned)
            .with_flag("STARTS_ODD", self.starts_odd)
            .with_module("host/word", format!("alias Word = vec{}u;", self.words))
            .with_module("host/lanes", format!("#import {lanes}"))
            .with_module("host/texel", format!("#import {texel}"))
            .with_module("host/rule", format!("#import {rule}"))
            .with_module("host/lives", lives)
            .with_module("host/walk", "#import step/portable\n#import step/walk");
        let single_words = linker.clone().with_module("host/word", "alias Word = u32;").with_module("step/band", "");
        Ok(linker.with_module("host/rim", for_the_rim(&single_words.link("step/stage")?.text)))
    }
}

/// WGSL has no generics, so this copies the text with `rim_` before all that it declares but its constants.
fn for_the_rim(text: &str) -> String {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let declarations =
        text.lines().filter_map(|line| ["fn ", "struct ", "alias "].iter().find_map(|word| line.strip_prefix(word)));
    let names: Vec<&str> = declarations.filter_map(|rest| rest.split(is_boundary).next()).collect();
    let prefix = |word: &str| if names.contains(&word.trim_end_matches(is_boundary)) { "rim_" } else { "" };
    let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("const "));
    lines.flat_map(|line| line.split_inclusive(is_boundary)).flat_map(|word| [prefix(word), word]).collect()
}

/// The whole WGSL of the dense kernel that some hardware starts with, under a line that says how
/// many words of 32 cells one turn of its loop advances by a generation.
pub(crate) fn dense_shader_text(workload: Workload, tuning: Tuning) -> Result<String> {
    if let Some(larger) = workload.rule.larger() {
        let decide = larger_sources(larger, &Taps::of(larger))?.pop().expect("there is one at least");
        return Ok(format!("// words: 1\n{}", decide.text));
    }
    let variant = Pass::dense(workload, workload.starting_shape(tuning), 0).main;
    let words = variant.words * variant.rows_a_turn * variant.depth;
    Ok(format!("// words: {words}\n{}", variant.source(&engine_linker())?.text))
}
