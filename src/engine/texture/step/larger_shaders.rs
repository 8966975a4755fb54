//! The two ways to count the neighbours of Larger than Life, and their shaders.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::taps::Taps;
use crate::engine::texture::shaders::engine_linker;
use crate::gpu::ShaderSource;
use crate::gpu::Slot::{BufferOut, Uniform, WordArray, WordArrayOut};
use crate::life::{Larger, Neighbourhood};

/// Beyond this, the cells that a texel's counts depend on would not fit two texels.
const LONGEST_SLICED_RANGE: u16 = 63;

pub(crate) enum Counting {
    /// One shader does all the work, with bit-sliced counts in its registers.
    Sliced,
    /// From sums in a buffer, in which `lanes` blocks share each word.
    Summed { taps: Taps, lanes: u32 },
}

impl Counting {
    pub fn of(rule: &Larger) -> Self {
        if matches!(rule.neighbourhood, Neighbourhood::Square | Neighbourhood::Diamond)
            && rule.range <= LONGEST_SLICED_RANGE
        {
            return Self::Sliced;
        }
        let most = greatest_count(rule);
        Self::Summed {
            taps: Taps::of(rule),
            lanes: [4, 2].into_iter().find(|lanes| most < 1 << (32 / lanes)).unwrap_or(1),
        }
    }

    /// In the order that they run.
    pub fn sources(&self, rule: &Larger) -> Result<Vec<ShaderSource>> {
        let own_weight = i64::from(rule.neighbourhood.weight(rule.range, 0, 0)) - i64::from(rule.counts_itself);
        let linker = engine_linker()
            .with_number("PLANES", (rule.states - 1).ilog2() + 1)
            .with_number("STATES", rule.states.into())
            .with_module("host/word", "alias Word = vec4u;")
            .with_module(
                "host/limits",
                test("is_born", &rule.birth, 0) + &test("survives", &rule.survival, own_weight),
            );
        let (linker, shaders): (_, &[(_, &[_])]) = match self {
            Self::Sliced => {
                // Of a column of a square, or with a sign, of two sides of a diamond.
                let part_bits = rule.range.ilog2() + 2;
                let is_square = rule.neighbourhood == Neighbourhood::Square;
                let linker = linker
                    .with_number("LANES", 1)
                    .with_number("OUTPUT_BINDING", 3)
                    .with_number("RANGE", rule.range.into())
                    .with_number("PART_BITS", part_bits)
                    .with_number("COUNT_BITS", greatest_count(rule).ilog2() + 1)
                    .with_number("DOUBLINGS", part_bits - 1);
                (
                    linker,
                    if is_square {
                        &[("larger/square", &[WordArrayOut])]
                    } else {
                        &[("larger/diamond", &[WordArrayOut])]
                    },
                )
            }
            Self::Summed { taps, lanes } => {
                let pairs = taps.taps.len().div_ceil(2) as u32;
                let linker = linker
                    .with_number("LANES", *lanes)
                    .with_number("OUTPUT_BINDING", 4)
                    .with_number("NUMBERS_A_TURN", 4)
                    .with_number("TAP_PAIRS", pairs)
                    .with_number("WRITTEN_OUT_PAIRS", if pairs <= 8 { pairs } else { 0 });
                (
                    linker,
                    &[
                        ("larger/spread", &[BufferOut]),
                        ("larger/sum", &[BufferOut]),
                        ("larger/decide", &[BufferOut, WordArrayOut, Uniform]),
                    ],
                )
            }
        };
        let source = |&(label, own_slots): &(&'static str, &[_])| {
            let slots = [&[Uniform, WordArray, Uniform], own_slots].concat();
            // SAFETY: their loops count up to the side of a block or to the taps, and the margins hold every tap.
            Ok(unsafe { ShaderSource::new(label, linker.link(label)?.text, &slots).unchecked() })
        };
        shaders.iter().map(source).collect()
    }
}

/// No count is higher, even with the cell itself.
fn greatest_count(rule: &Larger) -> u32 {
    rule.size() + rule.neighbourhood.weight(rule.range, 0, 0)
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
