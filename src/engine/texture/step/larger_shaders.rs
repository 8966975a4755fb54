//! The three ways to count the neighbours of Larger than Life, and their shaders.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::rule_logic::function_body;
use super::taps::Taps;
use crate::engine::texture::shaders::engine_linker;
use crate::gpu::Slot::{BufferOut, Uniform, WordArray, WordArrayOut};
use crate::gpu::{Linker, ShaderSource, Slot};
use crate::life::{Circuit, Larger, Neighbourhood, Rule, places_of, state_weight_circuit, weighted_circuit};

/// Beyond this, the cells that a texel's counts depend on would not fit two texels.
const LONGEST_SLICED_RANGE: u16 = 63;
/// The most rows that a circuit of adders may read, with one for each bit of a state's weight. They all stay in
/// registers.
const MAX_KEPT_ROWS: u32 = 11;
const MAX_ADDERS_COST: usize = 800;

pub(crate) struct Counting {
    /// The rule for each generation of the period. They differ only in their limits.
    pub rules: Vec<&'static Larger>,
    pub method: CountMethod,
}

pub(crate) enum CountMethod {
    /// For a square or a diamond. One shader does all the work, and slides bit-sliced counts along in its registers.
    Sliced,
    /// For any small neighbourhood. One shader adds every neighbour up anew, with a circuit for each of the rules.
    Adders(Vec<Circuit>),
    /// From sums in a buffer, in which `lanes` blocks share each word.
    Summed { taps: Taps, lanes: u32 },
}

impl Counting {
    /// Chooses the method for a rule of Larger than Life, or for two that alternate.
    pub fn of(rule: Rule) -> Self {
        let phases = (0..rule.time_period()).filter_map(|generation| rule.stepping_from(generation.into()).larger());
        let rules = Vec::from_iter(phases);
        let Larger { weights, state_weights, .. } = rules[0];
        let counts = rules[0].possible_counts();
        let is_simple = matches!(weights.neighbourhood(), Neighbourhood::Square | Neighbourhood::Diamond);
        let is_small = (2 * weights.reach()[1] + 1) * rules[0].weight_bits() <= MAX_KEPT_ROWS;
        let cheap_circuit =
            |rule: &&'static Larger| Some(weighted_circuit(rule)).filter(|circuit| circuit.cost() <= MAX_ADDERS_COST);
        let method = if is_simple && state_weights.is_empty() && weights.range() <= LONGEST_SLICED_RANGE {
            CountMethod::Sliced
        } else if is_small && let Some(circuits) = rules.iter().map(cheap_circuit).collect() {
            CountMethod::Adders(circuits)
        } else {
            let fits = |lanes: &u32| counts.end() - counts.start() < 1 << (32 / lanes);
            CountMethod::Summed { taps: Taps::of(*weights), lanes: [4, 2].into_iter().find(fits).unwrap_or(1) }
        };
        Self { rules, method }
    }

    /// The shaders that make the sums, if there are any, and then one that decides for each of the rules.
    pub fn sources(&self) -> Result<Vec<ShaderSource>> {
        let rule = self.rules[0];
        let counts = self.rules[0].possible_counts();
        let linker = engine_linker()
            .with_number("PLANES", Rule::Larger(rule).bit_planes())
            .with_number("STATES", rule.states.into())
            .with_module("host/word", "alias Word = vec4u;");
        let (linker, summing, (deciding, slots)): (_, &[_], (_, &[_])) = match &self.method {
            CountMethod::Sliced => {
                // Of a column of a square, or with a sign, of two sides of a diamond.
                let part_bits = rule.weights.range().ilog2() + 2;
                let is_square = rule.weights.neighbourhood() == Neighbourhood::Square;
                let linker = linker
                    .with_number("LANES", 1)
                    .with_number("OUTPUT_BINDING", 3)
                    .with_number("RANGE", rule.weights.range().into())
                    .with_number("PART_BITS", part_bits)
                    .with_number("COUNT_BITS", counts.end().ilog2() + 1)
                    .with_number("DOUBLINGS", part_bits - 1);
                (linker, &[], (if is_square { "larger/square" } else { "larger/diamond" }, &[WordArrayOut]))
            }
            CountMethod::Adders(circuits) => {
                let [across, down] = rule.weights.reach();
                let linker = with_state_weights(linker, rule)
                    .with_number("LANES", 1)
                    .with_number("OUTPUT_BINDING", 3)
                    .with_number("RANGE", across)
                    .with_number("REACH_DOWN", down)
                    .with_number("ROWS", 2 * down + 1)
                    .with_number("WORDS_A_TURN", 4);
                let with_circuit =
                    |circuit: &Circuit| linker.clone().with_module("host/outcomes", outcomes(rule, circuit));
                return circuits
                    .iter()
                    .map(|circuit| source(&with_circuit(circuit), "larger/adders", &[WordArrayOut]))
                    .collect();
            }
            CountMethod::Summed { taps, lanes } => {
                let pairs = taps.len().div_ceil(2) as u32;
                let bias = -counts.start() as u32;
                let linker = with_state_weights(linker, rule)
                    .with_number("LANES", *lanes)
                    .with_number("OUTPUT_BINDING", 4)
                    .with_number("NUMBERS_A_TURN", 4)
                    .with_number("BIAS", (0..*lanes).map(|lane| bias << (lane * 32 / lanes)).sum())
                    .with_number("TAP_LISTS", taps.lists.len() as u32)
                    .with_number("TAP_PAIRS", pairs)
                    .with_number("WRITTEN_OUT_PAIRS", if pairs <= 8 { pairs } else { 0 });
                (linker, &["larger/spread", "larger/sum"], ("larger/decide", &[BufferOut, WordArrayOut, Uniform]))
            }
        };
        let sums = summing.iter().map(|label| source(&linker, label, &[BufferOut]));
        let limits = |rule: &Larger| limits_function("is_born", rule, false) + &limits_function("survives", rule, true);
        let decisions = self
            .rules
            .iter()
            .map(|rule| source(&linker.clone().with_module("host/limits", limits(rule)), deciding, slots));
        sums.chain(decisions).collect()
    }
}

fn source(linker: &Linker, label: &'static str, own_slots: &[Slot]) -> Result<ShaderSource> {
    let slots = [&[Uniform, WordArray, Uniform], own_slots].concat();
    // SAFETY: their loops count up to the side of a block or to the taps, and the margins hold every tap.
    Ok(unsafe { ShaderSource::new(label, linker.link(label)?.text, &slots).unchecked() })
}

/// Adds `host/state_weight`, which turns the bits of states into those of their weights.
fn with_state_weights(linker: Linker, rule: &Larger) -> Linker {
    let circuit = state_weight_circuit(rule);
    let inputs = Vec::from_iter((0..circuit.inputs).map(|plane| format!("state[{plane}]")));
    let function = format!(
        "fn state_weight(state: State) -> Weights {{\n{}}}\n",
        function_body(&circuit, &inputs, "Word", "Weights")
    );
    linker.with_number("WEIGHT_BITS", rule.weight_bits()).with_module("host/state_weight", function)
}

/// A function that gives the cells that would be born, and those that would survive, of one of a texel's four words.
fn outcomes(rule: &'static Larger, circuit: &Circuit) -> String {
    let [across, down] = rule.weights.reach().map(|reach| reach as i32);
    let bits = |[x, y]: [i32; 2]| {
        let read = move |bit: u32| format!("every_fourth(rows[{}], {bit}u, word + {}u)", y + down, x + across);
        (0..rule.weight_bits()).map(move |bit| (x.abs() <= across).then(|| read(bit)))
    };
    let values = places_of(Rule::Larger(rule)).into_iter().flat_map(bits).chain([Some("points_up".to_owned())]);
    let inputs = Vec::from_iter((0..circuit.inputs).map(|input| format!("in{input}")));
    let reads = inputs.iter().zip(values).filter_map(|(name, value)| Some(format!("    let {name} = {};\n", value?)));
    let reads = String::from_iter(reads);
    let body = function_body(circuit, &inputs, "u32", "vec2u");
    format!("fn outcomes(rows: Rows, word: u32, points_up: u32) -> vec2u {{\n{reads}{body}}}\n")
}

/// A function that finds the counts at which a dead cell, or a live one, lives next. A shader's count differs from the
/// rule's: it is never negative, and weighs the middle cell as the matrix does.
fn limits_function(name: &str, rule: &Larger, is_alive: bool) -> String {
    let middle = i64::from(rule.weights.at(0, 0)) * i64::from(rule.state_weight(is_alive.into()));
    let added = middle - rule.own_share(is_alive) - rule.possible_counts().start();
    let within = |limits: &RangeInclusive<u32>| {
        let [least, most] = [limits.start(), limits.end()].map(|&limit| i64::from(limit) + added);
        (most >= 0).then(|| format!("    cells |= between(counts, {}u, {most}u);\n", least.max(0)))
    };
    let lines = String::from_iter((if is_alive { &rule.survival } else { &rule.birth }).iter().filter_map(within));
    format!("fn {name}(counts: Counts) -> vec4u {{\n    var cells = NONE;\n{lines}    return cells;\n}}\n")
}
