//! Chooses how the shaders that take one generation at a time work a rule out.

use super::rule_logic::{function_body, with_rule_logic};
use crate::engine::shape::GateForm;
use crate::gpu::{Gpu, Linker};
use crate::life::{Circuit, DecisionTree, Logic, Phase, RowMasks, Rule, marked_circuit, rule_circuit, table_circuit};

/// A costlier circuit takes long to compile, and is no faster than looking cells up.
const MAX_COST: usize = 700;
/// A circuit up to this cost is written out for all four words of a texel.
const MAX_WRITTEN_OUT_COST: usize = 250;
/// The merged levels of a tree take 2 to this power entries at most, so that they stay in a cache.
const MAX_MERGED_BITS: u32 = 16;

pub(super) enum SquareLogic {
    Marked(Circuit),
    Circuit(Circuit),
    Tree(&'static DecisionTree),
    Masks(&'static RowMasks),
}

impl SquareLogic {
    /// `None` for a rule that goes through a chain of stages instead.
    pub fn of(rule: Rule) -> Option<Self> {
        match rule {
            _ if rule.sees_only_live_neighbours() => None,
            Rule::Marked { transitions, marks } => Some(Self::Marked(marked_circuit(transitions, marks))),
            Rule::Table(table) => Some(match table.logic() {
                Logic::Masks(masks) => Self::Masks(masks),
                Logic::Tree(tree) => table_circuit(tree, MAX_COST).map_or(Self::Tree(tree), Self::Circuit),
            }),
            _ => rule_circuit(rule, Phase::EVEN, usize::MAX).map(Self::Circuit),
        }
    }

    /// Whether its shaders take a table, after their other bindings.
    pub fn has_table(&self) -> bool {
        matches!(self, Self::Tree(..) | Self::Masks(..))
    }

    /// Adds `host/square`, and all that it needs.
    pub fn link(&self, linker: Linker, rule: Rule, other_bindings: usize) -> Linker {
        let is_small =
            matches!(self, Self::Circuit(circuit) | Self::Marked(circuit) if circuit.cost() <= MAX_WRITTEN_OUT_COST);
        let planes = rule.bit_planes();
        let cells = (0..9 * planes).map(|input| format!("square[{}][{}]", input / planes, input % planes));
        let inputs: Vec<String> = cells.chain(["by_rule".to_owned()]).collect();
        let function = |signature: &str, circuit: &Circuit| {
            format!("fn {signature} -> State {{\n{}}}\n", function_body(circuit, &inputs, "Word", "State"))
        };
        let linker = linker
            .with_module("host/word", "#import step/single_word")
            .with_number("PLANES", rule.bit_planes())
            .with_number("STATES", rule.states().into())
            .with_number("WORDS_A_TURN", if is_small { 4 } else { 1 });
        let looking_up = |linker: Linker, places: &[usize], module: &str| {
            let list: String = places.iter().map(|place| format!("{place}u, ")).collect();
            linker
                .with_module("host/square", "#import step/cell_by_cell")
                .with_module("host/places", format!("const PLACES = array({list});"))
                .with_module("host/look_up", format!("#import {module}"))
                .with_number("PLACE_COUNT", places.len() as u32)
                .with_number("TABLE_BINDING", other_bindings as u32)
                .with_flag("FILLS_EMPTY_SPACE", rule.fills_empty_space())
        };
        match self {
            Self::Marked(circuit) => with_rule_logic(linker, rule, Phase::EVEN, GateForm::TwoInput)
                .with_module("host/square", "#import step/marks")
                .with_module("host/marks", function("marked_state(square: Square, by_rule: Word)", circuit)),
            Self::Circuit(circuit) => linker.with_module("host/square", function("next_word(square: Square)", circuit)),
            Self::Tree(tree) => looking_up(linker, tree.places, "step/tree_look_up")
                .with_number("MERGED_PLACES", merged_places(tree) as u32)
                .with_number("WALKED_PLACES", (tree.places.len() - merged_places(tree)) as u32),
            Self::Masks(masks) => {
                looking_up(linker, masks.places, "step/masks_look_up").with_number("MASK_WORDS", masks.words as u32)
            }
        }
    }

    pub fn table(&self, gpu: &Gpu) -> Option<wgpu::Buffer> {
        let words = match self {
            Self::Marked(_) | Self::Circuit(_) => return None,
            Self::Tree(tree) => tree_words(tree),
            Self::Masks(masks) => {
                let results = (0..=32 * masks.words).map(|row| masks.results.get(row).copied().unwrap_or(0).into());
                masks.masks.iter().copied().chain(results).collect()
            }
        };
        let buffer = gpu.storage_buffer("rule table", size_of_val(&words[..]) as u64);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        Some(buffer)
    }
}

fn planes(tree: &DecisionTree) -> u32 {
    (tree.states - 1).ilog2() + 1
}

fn merged_places(tree: &DecisionTree) -> usize {
    tree.places.len().min((MAX_MERGED_BITS / planes(tree)) as usize)
}

/// The merged levels, and then the nodes of those that are left.
fn tree_words(tree: &DecisionTree) -> Vec<u32> {
    let mut words = Vec::new();
    let mut level = vec![tree.root];
    for _ in 0..merged_places(tree) {
        let branches =
            |&node: &u32| (0..1 << planes(tree)).map(move |state: usize| tree.node(node)[state.min(tree.states - 1)]);
        level = level.iter().flat_map(branches).collect();
    }
    for _ in merged_places(tree)..tree.places.len() {
        let mut nodes = level.clone();
        nodes.sort_unstable();
        nodes.dedup();
        let start = words.len() + level.len();
        words.extend(
            level.iter().map(|node| (start + nodes.partition_point(|other| other < node) * tree.states) as u32),
        );
        level = nodes.iter().flat_map(|&node| tree.node(node)).copied().collect();
    }
    [words, level].concat()
}
