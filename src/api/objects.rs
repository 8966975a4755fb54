//! What a pattern is, and what a world is made of.

use super::error::{Classify, Error};
use super::pattern::Pattern;
use crate::analysis;
use crate::support::UNWATCHED;

/// What a pattern does when it is left alone on an endless plane.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// A phrase such as "a spaceship" or "dies out after 130 generations".
    pub description: String,
    /// The name that it is known by in Life.
    pub name: Option<String>,
    /// Catagolue's code, if it is periodic under a rule of two states.
    pub apgcode: Option<String>,
    /// The generations after which it repeats.
    pub period: Option<usize>,
    /// How far it moves in a period, in x and in y.
    pub shift: Option<[i32; 2]>,
}

impl Identity {
    /// Runs a pattern on the CPU until it knows, or until that has taken too long. It needs no adapter.
    pub fn of(pattern: &Pattern) -> Result<Self, Error> {
        let identify = || {
            analysis::check_identifiable(pattern.population())?;
            let cells = pattern.0.cell_list(pattern.0.rule)?;
            analysis::identify(&cells, pattern.0.rule, pattern.0.generation, UNWATCHED)
        };
        let found = identify().classify(Error::Invalid)?;
        Ok(Self {
            description: found.to_string(),
            name: found.name,
            apgcode: found.apgcode,
            period: found.period,
            shift: found.shift,
        })
    }
}

/// The objects of a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The commonest kind is first.
    pub objects: Vec<ObjectCount>,
    /// The live cells that belong to no still life, oscillator or spaceship.
    pub unsettled_cells: u64,
}

/// One kind of object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectCount {
    /// Catagolue's code, which [`Pattern::from_bytes`] reads.
    pub apgcode: String,
    /// The name that it is known by in Life.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: u64,
    /// Where one of them is, in x and in y.
    pub place: [i64; 2],
}

impl Census {
    pub(super) fn of(census: analysis::Census) -> Self {
        let object = |kind: analysis::Kind| ObjectCount {
            place: [kind.places[0].x, kind.places[0].y],
            apgcode: kind.apgcode,
            name: kind.name,
            count: kind.count,
        };
        Self { objects: census.kinds.into_iter().map(object).collect(), unsettled_cells: census.unsettled_cells }
    }
}
