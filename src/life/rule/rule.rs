//! A rule of any family.

use anyhow::{Result, ensure};

use super::larger::Larger;
use super::marks::Marks;
use super::table::Table;
use super::transitions::{CENTRE, Counts, FULL, HEXAGONAL, MOORE, NE, NW, SE, SQUARES, SW, Transitions, VON_NEUMANN};

use crate::life::generation::Generation;
use crate::life::orientation::Orientation;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// With more than two states it is a Generations rule, whose cells take a while to die.
    LifeLike {
        transitions: Transitions,
        states: u16,
    },
    /// History or Super: odd states are alive, and the rest of a state only marks the cell.
    Marked {
        transitions: Transitions,
        marks: Marks,
    },
    Larger(&'static Larger),
    Table(&'static Table),
}

/// The neighbourhoods of range 1 that a notation has a letter for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SmallNeighbourhood {
    Moore,
    VonNeumann,
    Hexagonal,
}

impl SmallNeighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::VonNeumann, Self::Hexagonal];

    pub(super) fn cells(self) -> usize {
        [MOORE, VON_NEUMANN, HEXAGONAL][self as usize]
    }

    pub fn size(self) -> u32 {
        self.cells().count_ones()
    }

    /// `None` unless the transitions only count these neighbours.
    pub fn counts(self, transitions: Transitions) -> Option<Counts> {
        transitions.counts_over(self.cells())
    }

    pub fn transitions(self, counts: Counts) -> Transitions {
        counts.transitions_over(self.cells())
    }
}

impl Rule {
    pub fn new(transitions: Transitions, states: u16) -> Result<Self> {
        ensure!((2..=256).contains(&states), "a Generations rule has from 2 to 256 states");
        ensure!(states == 2 || !transitions.get(0), "a Generations rule cannot have B0");
        Ok(Self::LifeLike { transitions, states })
    }

    pub fn life() -> Self {
        Self::LifeLike { transitions: Counts::LIFE.transitions(), states: 2 }
    }

    pub fn marked(self, marks: Marks) -> Result<Self> {
        match self {
            Self::LifeLike { transitions, states: 2 } if !self.has_b0() => Ok(Self::Marked { transitions, marks }),
            _ => anyhow::bail!("{} needs a rule of two states and range 1, without B0", marks.name()),
        }
    }

    /// Without History or Super.
    pub fn unmarked(self) -> Self {
        if let Self::Marked { transitions, .. } = self { Self::LifeLike { transitions, states: 2 } } else { self }
    }

    /// Whether only odd states are alive, and the rest of a state only marks the cell.
    pub fn has_marks(self) -> bool {
        self.marks().is_some()
    }

    pub fn marks(self) -> Option<Marks> {
        if let Self::Marked { marks, .. } = self { Some(marks) } else { None }
    }

    pub fn larger(self) -> Option<&'static Larger> {
        if let Self::Larger(larger) = self { Some(larger) } else { None }
    }

    pub fn table(self) -> Option<&'static Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Whether all that a cell must know of its eight neighbours is which of them are in state 1.
    pub fn sees_only_live_neighbours(self) -> bool {
        matches!(self, Self::LifeLike { .. })
    }

    /// The transitions of any rule of two states and range 1, even a table, as they are shown at generation 0.
    pub fn two_state_transitions(self) -> Option<Transitions> {
        let lives = |square: usize| self.next_state(std::array::from_fn(|at| (square >> (8 - at)) as u8 & 1)) == 1;
        (self.states() == 2 && self.range() == 1)
            .then(|| self.shown_transitions(0).unwrap_or_else(|| Transitions::from_fn(lives)))
    }

    /// The least width and height of a bounded grid. As in Golly, a wide neighbourhood needs its reach to both sides.
    pub fn shortest_side(self) -> u32 {
        self.larger().map_or(0, |larger| 2 * u32::from(larger.range))
    }

    /// Of a rule in which the nine cells of a square, each alive or not, decide what lives.
    pub fn transitions(self) -> Option<Transitions> {
        match self {
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } => Some(transitions),
            Self::Larger(_) | Self::Table(_) => None,
        }
    }

    pub fn states(self) -> u16 {
        match self {
            Self::LifeLike { states, .. } => states,
            Self::Marked { marks, .. } => marks.states(),
            Self::Larger(larger) => larger.states,
            Self::Table(table) => table.states(),
        }
    }

    /// How far a cell's neighbours reach.
    pub fn range(self) -> u32 {
        self.larger().map_or(1, |larger| larger.range.into())
    }

    /// The bits that one cell needs.
    pub fn bit_planes(self) -> u32 {
        (self.states() - 1).ilog2() + 1
    }

    /// How many states, from 1 up, the cells of a soup are drawn from.
    pub fn soup_states(self) -> u32 {
        self.table().map_or(1, |table| u32::from(table.states()) - 1)
    }

    /// Whether a cell in this state counts toward the population.
    pub fn is_counted(self, state: u8) -> bool {
        if self.has_marks() { state % 2 == 1 } else { state != 0 }
    }

    /// In sRGB, for a rule whose states have colours of their own.
    pub fn colour(self, state: u8) -> Option<[u8; 3]> {
        match self {
            Self::Marked { marks, .. } => marks.colour(state),
            Self::Table(table) => table.colour(state),
            Self::LifeLike { .. } | Self::Larger(_) => None,
        }
    }

    pub fn has_colours(self) -> bool {
        self.colour(1).is_some()
    }

    pub fn state_name(self, state: u8) -> Option<&'static str> {
        match self {
            Self::Marked { marks, .. } => Some(marks.state_name(state)),
            Self::Table(table) => table.state_name(state),
            Self::LifeLike { .. } | Self::Larger(_) => Some(["dead", "alive", "dying"][usize::from(state.min(2))]),
        }
    }

    /// Whether its cells are hexagons, which touch all their neighbours but the north-east and the south-west.
    pub fn is_hexagonal(self) -> bool {
        match self {
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } => {
                transitions.neighbours() == HEXAGONAL
            }
            Self::Larger(larger) => larger.neighbourhood.is_hexagonal(),
            Self::Table(table) => table.is_hexagonal(),
        }
    }

    pub fn check_state(self, state: u8) -> Result<()> {
        ensure!(
            u16::from(state) < self.states(),
            "the pattern has cells in state {state}, which the rule {self} lacks"
        );
        Ok(())
    }

    /// Those of the eight ways to flip and turn a pattern that are known not to change how it behaves.
    pub fn orientations(self) -> Vec<Orientation> {
        let is_symmetry = |&orientation: &Orientation| match self {
            _ if orientation == Orientation::UNCHANGED => true,
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } => (0..SQUARES)
                .all(|square| transitions.get(orientation.apply_to_square(square)) == transitions.get(square)),
            Self::Larger(larger) => !larger.neighbourhood.is_hexagonal(),
            Self::Table(_) => false,
        };
        Orientation::all().filter(is_symmetry).collect()
    }

    /// Whether it is known to treat every flip and turn of a pattern alike.
    pub fn is_isotropic(self) -> bool {
        self.orientations().len() == 8
    }

    /// Whether two cells can affect each other from opposite corners of a square that is otherwise empty.
    pub fn joins_corners(self) -> bool {
        let squares = [NW + SE, NE + SW, NW, NE, SW, SE];
        self.transitions().is_none_or(|transitions| squares.into_iter().any(|square| transitions.get(square)))
    }

    /// What becomes of the middle one of nine cells in reading order, under a rule of range 1 with no hidden background.
    pub fn next_state(self, square: [u8; 9]) -> u8 {
        match self {
            Self::LifeLike { transitions, states } => {
                aged(square[4], transitions.lives(square.map(|state| state == 1)), states)
            }
            Self::Marked { transitions, .. } => Marks::next_state(transitions, square),
            Self::Table(table) => table.next_state(square),
            Self::Larger(larger) => {
                let neighbours = larger.neighbours().filter(|&(x, y, _)| square[(4 + 3 * y + x) as usize] == 1);
                aged(
                    square[4],
                    larger.lives(square[4] == 1, neighbours.map(|(.., weight)| weight).sum()),
                    larger.states,
                )
            }
        }
    }

    /// Whether it is Life-like, and gives birth with no neighbours. Only such a rule can hide its background.
    pub fn has_b0(self) -> bool {
        self.transitions().is_some_and(|transitions| transitions.get(0))
    }

    /// Whether empty space comes alive, with nothing to hide that.
    pub fn fills_empty_space(self) -> bool {
        match self {
            Self::Larger(larger) => larger.lives(false, 0),
            Self::Table(table) => table.next_state([0; 9]) != 0,
            Self::LifeLike { .. } | Self::Marked { .. } => false,
        }
    }

    /// Whether cells can be stepped by themselves, with endless space round them that never changes.
    pub fn suits_endless_space(self) -> bool {
        !self.strobes() && !self.fills_empty_space()
    }

    /// After how many generations the same cells are sure to be stepped in the same way again.
    pub fn time_period(self) -> u32 {
        1 + u32::from(self.strobes())
    }

    /// Whether the true background alternates between dead and alive.
    pub(in crate::life) fn strobes(self) -> bool {
        self.transitions().is_some_and(|transitions| transitions.get(0) && !transitions.get(FULL))
    }

    /// Whether a nearly empty region can fill in one step, and so can flash.
    pub fn can_flash(self) -> bool {
        let Some(transitions) = self.transitions() else { return self.fills_empty_space() };
        let most = if self.unmarked().states() == 2 { 2 } else { 1 };
        (0..SQUARES).any(|square| square & CENTRE == 0 && square.count_ones() <= most && transitions.get(square))
    }

    /// Golly hides a live background by showing the complement, and so do we.
    pub fn shown_inverted(self, generation: Generation) -> bool {
        self.has_b0() && (!self.strobes() || generation % 2 == 1)
    }

    /// The table that takes the cells shown at `generation` to those shown next. It never has B0.
    pub fn shown_transitions(self, generation: Generation) -> Option<Transitions> {
        let (transitions, flip) = (self.transitions()?, if self.shown_inverted(generation) { FULL } else { 0 });
        Some(Transitions::from_fn(|square| transitions.get(square ^ flip) != transitions.get(flip)))
    }
}

/// The next state of a cell under a rule with dying states, if by its neighbours it `lives` or does not.
pub(crate) fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        state => ((u16::from(state) + 1) % states) as u8,
    }
}
