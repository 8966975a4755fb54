//! Puts a step shader together from the files in `shaders/step/`.

use anyhow::Result;

use super::circuit::{lives_function, over_cells, over_count};
use crate::engine::messages::Position;
use crate::engine::texture::cells::Layout;
use crate::gpu::{Linker, ShaderSource, Slot, shader_struct};
use crate::life::{Counts, Rule};

shader_struct! {
    /// See `shaders/step/band.wgsl`.
    pub(crate) struct Band {
        first: u32,
        count: u32,
        strip_rows: u32,
        bands: u32,
    }
}

/// How invocations find their columns and their neighbours' cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lanes {
    Subgroup,
    Portable,
    /// Portable, over a list of tiles.
    Sparse,
}

/// All that is compiled into a step shader. Sizes are uniforms, so a new size compiles nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub lanes: Lanes,
    pub rule: Rule,
    pub depth: u32,
    pub group: u32,
    pub is_ragged: bool,
    pub is_bounded: bool,
    pub starts_odd: bool,
}

impl Variant {
    pub fn new(lanes: Lanes, position: Position, layout: Layout, depth: u32, group: u32) -> Self {
        let Position { grid, rule, generation } = position;
        let starts_odd = rule.strobes() && generation % 2 == 1;
        Self { lanes, rule, depth, group, is_ragged: layout.is_ragged(), is_bounded: !grid.wraps(), starts_odd }
    }

    pub fn source(self, files: &Linker) -> Result<ShaderSource> {
        use Slot::{Buffer, BufferOut, Uniform, WordArray as Cells, WordArrayOut as CellsOut};
        const SLOTS: &[Slot] = &[Uniform, Cells, Uniform, CellsOut, Buffer, BufferOut, BufferOut];
        let (label, lanes, slots) = match self.lanes {
            Lanes::Subgroup => ("step/subgroup_pass", "step/subgroup", &SLOTS[..5]),
            Lanes::Portable => ("step/portable_pass", "step/portable", &SLOTS[..5]),
            Lanes::Sparse => ("step/sparse", "step/portable", SLOTS),
        };
        let states = if self.rule.states() == 2 { "step/two_states" } else { "step/generations" };
        let (rule, lives) = rule_logic(self.rule);
        let linker = files
            .clone()
            .with_number("DEPTH", self.depth)
            .with_number("GROUP", self.group)
            .with_number("PLANES", self.rule.bit_planes())
            .with_number("STATES", self.rule.states().into())
            .with_flag("RAGGED", self.is_ragged)
            .with_flag("BOUNDED", self.is_bounded)
            .with_flag("STARTS_ODD", self.starts_odd)
            .with_flag("TRACKS_CHANGE", self.lanes == Lanes::Sparse)
            .with_module("host/lanes", format!("#import {lanes}"))
            .with_module("host/states", format!("#import {states}"))
            .with_module("host/rule", format!("#import {rule}"))
            .with_module("host/lives", lives);
        let rim = for_the_rim(&(linker.link("host/rule")?.text + linker.module("step/stage")));
        Ok(ShaderSource { label, text: linker.with_module("host/rim", rim).link(label)?.text, entry: "main", slots })
    }
}

/// The module that evolves a rule, and the function `lives` if that module needs one.
fn rule_logic(rule: Rule) -> (&'static str, String) {
    let (even, odd) = (rule.shown_transitions(0), rule.shown_transitions(1));
    match even.counts().zip(odd.counts()) {
        Some((Counts::LIFE, Counts::LIFE)) => ("step/life", String::new()),
        Some((even, odd)) => ("step/totalistic", lives_function(&over_count(even), &over_count(odd))),
        None => ("step/map", lives_function(&over_cells(even), &over_cells(odd))),
    }
}

/// WGSL has no generics, so this copies the text for single words, with `rim_` before all that it declares.
fn for_the_rim(text: &str) -> String {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let declarations = text.lines().filter_map(|line| line.strip_prefix("fn ").or(line.strip_prefix("struct ")));
    let names: Vec<&str> = declarations.filter_map(|rest| rest.split(is_boundary).next()).chain(["Word"]).collect();
    let prefix = |word: &str| if names.contains(&word.trim_end_matches(is_boundary)) { "rim_" } else { "" };
    let renamed: String = text.split_inclusive(is_boundary).flat_map(|word| [prefix(word), word]).collect();
    renamed.replace("rim_Word = vec4u", "rim_Word = u32")
}
