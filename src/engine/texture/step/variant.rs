//! Puts a step shader together from the files in `shaders/step/`.

use super::circuit::{self, Truth};
use crate::gpu::{CELLS_WGSL, ShaderSource, Slot, shader, shader_struct};
use crate::life::{Counts, Rule};

shader_struct! {
    /// See `shaders/step/band.wgsl`.
    pub(in crate::engine::texture) struct Band {
        first: u32,
        count: u32,
        strip_rows: u32,
        bands: u32,
    }
}

/// How invocations find their columns and their neighbours' cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::texture) enum Lanes {
    Subgroup,
    Portable,
    /// Portable, over a list of tiles.
    Sparse,
}

/// All that is compiled into a step shader. Sizes are uniforms, so a new size compiles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::texture) struct Variant {
    pub lanes: Lanes,
    pub rule: Rule,
    pub depth: u32,
    pub group: u32,
    pub is_ragged: bool,
    pub is_bounded: bool,
    pub starts_odd: bool,
}

impl Variant {
    pub fn source(self) -> ShaderSource {
        let Self { lanes, rule, depth, group, is_ragged, is_bounded, starts_odd } = self;
        let (planes, states, is_sparse) = (rule.bit_planes(), rule.states(), lanes == Lanes::Sparse);
        let mut text = format!(
            "const DEPTH = {depth}u;\nconst GROUP = {group}u;\nconst PLANES = {planes}u;\nconst STATES = {states}u;\n\
             const RAGGED = {is_ragged};\nconst BOUNDED = {is_bounded};\nconst STARTS_ODD = {starts_odd};\n\
             const TRACKS_CHANGE = {is_sparse};\n{CELLS_WGSL}{}",
            shader!("step/band.wgsl"),
        );
        text += &unrolled(shader!("step/walk.wgsl"), depth);
        text += if states == 2 { shader!("step/two_states.wgsl") } else { shader!("step/generations.wgsl") };

        let word_logic = format!("{}{}", shader!("step/stage.wgsl"), rule_logic(rule));
        text += &word_logic;
        if lanes == Lanes::Subgroup {
            text += shader!("step/subgroup.wgsl");
        } else {
            text += &for_the_rim(&word_logic);
            text += shader!("step/portable.wgsl");
        }
        if is_sparse {
            text += concat!(shader!("step/work_list.wgsl"), shader!("step/sparse.wgsl"));
        }

        use Slot::{Buffer, BufferOut, Uniform, WordArray, WordArrayOut};
        let slots = &[Uniform, WordArray, Uniform, WordArrayOut, Buffer, BufferOut, BufferOut];
        if is_sparse {
            ShaderSource { text, entry: "sparse", slots }
        } else {
            ShaderSource { text, entry: "main", slots: &slots[..5] }
        }
    }
}

pub(in crate::engine::texture) fn seam_source(_entry: &'static str) -> ShaderSource {
    let text = [CELLS_WGSL, shader!("step/seam.wgsl")].concat();
    ShaderSource { text, entry: "main", slots: &[Slot::Uniform, Slot::WordArray, Slot::BufferOut] }
}

pub(in crate::engine::texture) fn swap_lists_source(_entry: &'static str) -> ShaderSource {
    let files =
        [CELLS_WGSL, shader!("step/band.wgsl"), shader!("step/work_list.wgsl"), shader!("step/swap_lists.wgsl")];
    let text = format!("const GROUP = {}u;\n{}", super::sparse::GROUP, files.concat());
    ShaderSource {
        text,
        entry: "main",
        slots: &[Slot::Uniform, Slot::WordArray, Slot::Uniform, Slot::BufferOut, Slot::BufferOut],
    }
}

fn rule_logic(rule: Rule) -> String {
    let (even, odd) = (rule.shown_transitions(0), rule.shown_transitions(1));
    let with_lives = |files: &str, even: Truth, odd: Truth| files.to_owned() + &circuit::lives_function(&even, &odd);
    match even.counts().zip(odd.counts()) {
        Some((Counts::LIFE, Counts::LIFE)) => concat!(shader!("step/sums.wgsl"), shader!("step/life.wgsl")).to_owned(),
        Some((even, odd)) => {
            let files = concat!(shader!("step/sums.wgsl"), shader!("step/totalistic.wgsl"));
            with_lives(files, circuit::over_count(even), circuit::over_count(odd))
        }
        None => with_lives(shader!("step/map.wgsl"), circuit::over_cells(even), circuit::over_cells(odd)),
    }
}

/// Writes each line that mentions `[STAGE]` once for each stage.
fn unrolled(text: &str, depth: u32) -> String {
    let copies = |line: &str| match line.contains("[STAGE]") {
        true => (0..depth).map(|stage| line.replace("STAGE", &format!("{stage}u"))).collect(),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(copies).collect()
}

/// WGSL has no generics, so this copies the text with `rim_` before `Word` and all that it declares.
fn for_the_rim(text: &str) -> String {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let declarations = text.lines().filter_map(|line| line.strip_prefix("fn ").or(line.strip_prefix("struct ")));
    let names: Vec<&str> = declarations.filter_map(|rest| rest.split(is_boundary).next()).chain(["Word"]).collect();
    let prefix = |word: &str| if names.contains(&word.trim_end_matches(is_boundary)) { "rim_" } else { "" };
    text.split_inclusive(is_boundary).flat_map(|word| [prefix(word), word]).collect()
}
