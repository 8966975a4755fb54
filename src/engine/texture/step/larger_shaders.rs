//! The shaders that step a Larger than Life rule.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::taps::Taps;
use crate::engine::texture::shaders::engine_linker;
use crate::gpu::ShaderSource;
use crate::gpu::Slot::{BufferOut, Uniform, WordArray, WordArrayOut};
use crate::life::Larger;
use crate::life::Neighbourhood;

/// Beyond this, the cells that a texel's counts depend on would not fit two texels.
const LONGEST_SLICED_RANGE: u16 = 63;

/// Whether `larger/sliced` does all the work. Other rules are counted from sums in a buffer.
pub(super) fn is_sliced(rule: &Larger) -> bool {
    rule.neighbourhood == Neighbourhood::Square && rule.range <= LONGEST_SLICED_RANGE
}

/// How many counts fit a word of that buffer.
pub(super) fn lanes(rule: &Larger) -> u32 {
    let most = rule.size() + rule.neighbourhood.weight(rule.range, 0, 0);
    [4, 2].into_iter().find(|lanes| most < 1 << (32 / lanes) && !is_sliced(rule)).unwrap_or(1)
}

/// In the order that they run.
pub(crate) fn larger_sources(rule: &Larger, taps: &Taps) -> Result<Vec<ShaderSource>> {
    let own_weight = i64::from(rule.neighbourhood.weight(rule.range, 0, 0)) - i64::from(rule.counts_itself);
    let (pairs, side) = (taps.taps.len().div_ceil(2) as u32, 2 * u32::from(rule.range) + 1);
    let linker = engine_linker()
        .with_number("LANES", lanes(rule))
        .with_number("NUMBERS_A_TURN", 4)
        .with_number("PLANES", (rule.states - 1).ilog2() + 1)
        .with_number("STATES", rule.states.into())
        .with_number("TAP_PAIRS", pairs)
        .with_number("WRITTEN_OUT_PAIRS", if pairs <= 8 { pairs } else { 0 })
        .with_number("RANGE", rule.range.into())
        .with_number("COLUMN_BITS", side.ilog2() + 1)
        .with_number("COUNT_BITS", (side * side).ilog2() + 1)
        .with_number("DOUBLINGS", side.ilog2())
        .with_module("host/word", "alias Word = vec4u;")
        .with_module("host/limits", test("is_born", &rule.birth, 0) + &test("survives", &rule.survival, own_weight));
    let slots = [Uniform, WordArray, Uniform, BufferOut, WordArrayOut, Uniform];
    let source = |&(label, used): &(&'static str, usize)| {
        Ok(ShaderSource { label, text: linker.link(label)?.text, entry: "main", slots: slots[..used].to_vec() })
    };
    let shaders: &[_] = if is_sliced(rule) {
        &[("larger/sliced", 5)]
    } else {
        &[("larger/spread", 4), ("larger/sum", 4), ("larger/decide", 6)]
    };
    shaders.iter().map(source).collect()
}

/// A function that finds the counts within any of the limits, once those are raised by `added`.
fn test(name: &str, limits: &[RangeInclusive<u32>], added: i64) -> String {
    let within = |limits: &RangeInclusive<u32>| {
        let [least, most] = [limits.start(), limits.end()].map(|&limit| i64::from(limit) + added);
        (most >= 0).then(|| format!(" | between(counts, {}u, {most}u)", least.max(0)))
    };
    format!(
        "fn {name}(counts: Counts) -> vec4u {{\n    return NONE{};\n}}\n",
        limits.iter().filter_map(within).collect::<String>()
    )
}
