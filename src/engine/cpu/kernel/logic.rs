//! How the kernel works out a rule: Life in machine code, and any other by a program.

use super::life::MARGIN;
use super::program::{Program, Scratch};
use super::rows::Rows;
use super::word::Word;
use crate::life::{Counts, Generation, Phase, Rule, rule_circuit};

/// A rule with a costlier circuit is quicker to work out cell by cell.
const MAX_COST: usize = 3000;

pub(crate) enum KernelLogic {
    Life,
    /// A program for each generation of the rule's period in time.
    Programs(Vec<Program>),
}

impl KernelLogic {
    /// `corner` is the phase of a square's first cell at generation 0. `None` for a wide rule or a large table.
    pub fn of(rule: Rule, corner: Phase) -> Option<Self> {
        if rule.time_period() == 1 && rule.two_state_transitions().and_then(|rule| rule.counts()) == Some(Counts::LIFE)
        {
            return Some(Self::Life);
        }
        if rule.range() as usize > MARGIN {
            return None;
        }
        let program = |generation: u32| {
            let circuit = rule_circuit(rule, corner.later(generation.into()), MAX_COST)?;
            (circuit.cost() <= MAX_COST || rule.reach()[1] == 1).then(|| Program::new(&circuit, rule))
        };
        (0..rule.time_period()).map(program).collect::<Option<_>>().map(Self::Programs)
    }

    /// About how long a generation takes, where 1 is Life's.
    pub fn cost(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Programs(programs) => 2 + programs[0].length() / 4,
        }
    }

    /// Steps the bits of the cells' states, lowest first, from one generation to a later one.
    #[inline(always)]
    pub fn advance<W: Word, const N: usize>(
        &self,
        simd: W::Simd,
        planes: &mut [Rows<W, N>],
        generations: std::ops::Range<Generation>,
        scratch: &mut Scratch,
    ) {
        match self {
            Self::Life => {
                for _ in generations {
                    planes[0].step_life();
                }
            }
            Self::Programs(programs) => {
                for generation in generations {
                    programs[(generation % programs.len() as u64) as usize].run(simd, planes, scratch);
                }
            }
        }
    }
}
