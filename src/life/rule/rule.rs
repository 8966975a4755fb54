//! A rule of any family.

use anyhow::{Result, bail, ensure};

use super::interning::Interner;
use super::larger::Larger;
use super::margolus::Margolus;
use super::marks::Marks;
use super::neighbourhood::Neighbourhood;
use super::table::Table;
use super::transitions::{CENTRE, Counts, HEXAGONAL, NE, NW, SE, SQUARES, SW, TRIPOD, Transitions};
use super::{investigator, marks};
use crate::life::generation::Generation;
use crate::life::orientation::Orientation;
use crate::life::phase::Phase;
use crate::life::tiling::Tiling;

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
    Investigator(Transitions),
    Larger(&'static Larger),
    Margolus(Margolus),
    Table(&'static Table),
    /// The rule that steps even generations, and the one that steps odd ones. They differ only in which cells live.
    Alternating(&'static [Rule; 2]),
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
        Ok(Self::Marked { transitions: self.base_of(marks.name())?, marks })
    }

    pub fn investigated(self) -> Result<Self> {
        self.base_of(investigator::NAME).map(Self::Investigator)
    }

    /// The transitions of a rule that can take a suffix.
    fn base_of(self, suffix: &str) -> Result<Transitions> {
        match self {
            Self::LifeLike { transitions, states: 2 } if !transitions.strobes() => Ok(transitions),
            _ => bail!("{suffix} needs a Life-like rule of two states, and with B0 it needs S8"),
        }
    }

    pub(super) fn alternating(even: Self, odd: Self) -> Result<Self> {
        static KNOWN: Interner<[Rule; 2]> = Interner::new();
        let are_alike = match (even, odd) {
            (Self::LifeLike { transitions: a, .. }, Self::LifeLike { transitions: b, .. }) => {
                a.neighbours() == b.neighbours()
            }
            (Self::Larger(a), Self::Larger(b)) => (a.weights, &a.state_weights) == (b.weights, &b.state_weights),
            (Self::Margolus(_), Self::Margolus(_)) => true,
            _ => false,
        };
        ensure!(
            are_alike && even.states() == odd.states(),
            "rules that alternate need the same states, range and neighbourhood"
        );
        ensure!(!even.has_b0() && !odd.has_b0(), "rules that alternate cannot have B0");
        Ok(if even == odd { even } else { Self::Alternating(KNOWN.intern([even, odd])) })
    }

    /// Of two rules that alternate, the first, which has the states and the neighbourhood of both.
    fn first(self) -> Self {
        if let Self::Alternating([even, _]) = self { *even } else { self }
    }

    /// The same rule without History or Super.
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

    /// Whether cells that are not alive only wait to become dead, as under Generations.
    pub fn only_decays(self) -> bool {
        matches!(self.first(), Self::LifeLike { .. } | Self::Larger(_) | Self::Margolus(_))
    }

    pub fn table(self) -> Option<&'static Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Whether all that a cell must know of its neighbours is which of them are in state 1.
    pub fn sees_only_live_neighbours(self) -> bool {
        self.only_decays() && self.first().larger().is_none_or(|larger| larger.state_weights.is_empty())
    }

    /// Whether the 3x3 square is all that a cell heeds, and in the same way wherever it is.
    pub fn heeds_only_the_square(self) -> bool {
        self.range() == 1 && self.space_period() == 1
    }

    /// The transitions as they are shown at generation 0, for any rule of two states that heeds only the 3x3 square.
    pub fn two_state_transitions(self) -> Option<Transitions> {
        (self.states() == 2 && self.heeds_only_the_square()).then(|| self.live_transitions(0))
    }

    /// The table that takes the cells shown at `generation` to those shown next, if which cells of a 3x3 square are
    /// alive decides what lives. It never has B0.
    pub fn shown_transitions(self, generation: Generation) -> Option<Transitions> {
        let rule = self.unmarked();
        (rule.sees_only_live_neighbours() && rule.heeds_only_the_square()).then(|| rule.live_transitions(generation))
    }

    /// What happens where all nine cells are in states 0 and 1.
    fn live_transitions(self, generation: Generation) -> Transitions {
        let cells = |square: usize| std::array::from_fn(|at| (square >> (8 - at)) as u8 & 1);
        match self.stepping_from(generation) {
            Self::LifeLike { transitions, .. } => transitions,
            rule => Transitions::from_fn(|square| rule.next_state(cells(square), Phase::EVEN) == 1),
        }
    }

    /// The least width and height of a bounded grid. As in Golly, a wide neighbourhood needs its reach to both sides.
    /// A rule that has such a limit runs only on a torus or a plane.
    pub fn shortest_side(self) -> u32 {
        if matches!(self.first(), Self::Larger(_) | Self::Margolus(_)) { 2 * self.range() } else { 0 }
    }

    /// Whether it cuts the grid into blocks of 2x2 cells.
    pub fn has_blocks(self) -> bool {
        matches!(self.first(), Self::Margolus(_))
    }

    /// The transitions of a Life-like rule, with or without History or Super.
    pub fn transitions(self) -> Option<Transitions> {
        match self {
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } => Some(transitions),
            _ => None,
        }
    }

    pub fn states(self) -> u16 {
        match self {
            Self::LifeLike { states, .. } => states,
            Self::Marked { marks, .. } => marks.states(),
            Self::Investigator(_) => investigator::STATES.len() as u16,
            Self::Larger(larger) => larger.states,
            Self::Margolus(_) => 2,
            Self::Table(table) => table.states(),
            Self::Alternating(_) => self.first().states(),
        }
    }

    /// How far across, and how far up and down, a cell's neighbours reach.
    pub fn reach(self) -> [u32; 2] {
        self.first().larger().map_or([1; 2], |larger| larger.weights.reach())
    }

    /// The longer of the two [reaches](Self::reach).
    pub fn range(self) -> u32 {
        self.reach()[0]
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

    /// The name and the colour of each state, if its family gives them.
    fn built_in_states(self) -> &'static [(&'static str, u32)] {
        match self {
            Self::Marked { .. } => &marks::STATES,
            Self::Investigator(_) => &investigator::STATES,
            _ => &[],
        }
    }

    /// A state's colour in sRGB, if the rule gives its states colours.
    pub fn colour(self, state: u8) -> Option<[u8; 3]> {
        if let Self::Table(table) = self {
            return table.colour(state);
        }
        let [_, rgb @ ..] = self.built_in_states().get(usize::from(state))?.1.to_be_bytes();
        (state > 0).then_some(rgb)
    }

    pub fn has_colours(self) -> bool {
        self.colour(1).is_some()
    }

    pub fn state_name(self, state: u8) -> Option<&'static str> {
        match self {
            Self::Table(table) => table.state_name(state),
            _ if self.only_decays() => Some(["dead", "alive", "dying"][usize::from(state.min(2))]),
            _ => self.built_in_states().get(usize::from(state)).map(|(name, _)| *name),
        }
    }

    pub fn tiling(self) -> Tiling {
        match self.first() {
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } | Self::Investigator(transitions)
                if [HEXAGONAL, TRIPOD].contains(&transitions.neighbours()) =>
            {
                Tiling::Hexagons
            }
            Self::Table(table) if table.is_hexagonal() => Tiling::Hexagons,
            Self::Larger(larger) => larger.weights.neighbourhood().tiling(),
            _ => Tiling::Squares,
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
            _ if self.space_period() > 1 => false,
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } | Self::Investigator(transitions) => {
                (0..SQUARES)
                    .all(|square| transitions.get(orientation.apply_to_square(square)) == transitions.get(square))
            }
            Self::Larger(larger) => larger.weights.has_symmetry(orientation),
            Self::Alternating(halves) => halves.iter().all(|half| half.orientations().contains(&orientation)),
            Self::Margolus(_) | Self::Table(_) => false,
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
    pub fn next_state(self, square: [u8; 9], phase: Phase) -> u8 {
        match self {
            Self::LifeLike { transitions, states } => {
                aged(square[4], transitions.lives(square.map(|state| state == 1)), states)
            }
            Self::Marked { transitions, .. } => Marks::next_state(transitions, square),
            Self::Investigator(transitions) => investigator::next_state(transitions, square),
            Self::Margolus(margolus) => margolus.lives(square, phase).into(),
            Self::Table(table) => table.next_state(square),
            Self::Alternating(halves) => halves[usize::from(phase.generation)].next_state(square, phase),
            Self::Larger(larger) => {
                let state_at = |x: i32, y: i32| larger.state_weight(square[(4 + 3 * y + x) as usize]);
                let weighed = larger.weights.seen_from(phase).map(|(x, y, weight)| weight * i32::from(state_at(x, y)));
                aged(square[4], larger.lives(square[4] == 1, weighed.sum::<i32>().into()), larger.states)
            }
        }
    }

    /// Whether a nearly empty region can fill in one step, and so can flash.
    pub fn can_flash(self) -> bool {
        let Some(transitions) = self.transitions() else {
            return self.fills_empty_space() || (self.has_b0() && !self.has_blocks());
        };
        let most = if self.unmarked().states() == 2 { 2 } else { 1 };
        (0..SQUARES).any(|square| square & CENTRE == 0 && square.count_ones() <= most && transitions.get(square))
    }
}

/// What a rule does to empty space, and how it repeats in time and in space.
impl Rule {
    /// Whether empty space comes alive, and that is hidden by showing the cells inverted.
    pub fn has_b0(self) -> bool {
        match self {
            Self::LifeLike { transitions, .. } | Self::Marked { transitions, .. } | Self::Investigator(transitions) => {
                transitions.has_b0()
            }
            Self::Larger(larger) => larger.has_b0(),
            Self::Margolus(margolus) => margolus.strobes(),
            Self::Table(_) | Self::Alternating(_) => false,
        }
    }

    /// The rule that takes the cells shown at `generation` to those shown next. It neither alternates nor has B0.
    pub fn stepping_from(self, generation: Generation) -> Self {
        match self {
            Self::LifeLike { transitions, states } => {
                Self::LifeLike { transitions: transitions.shown_from(generation), states }
            }
            Self::Marked { transitions, marks } => {
                Self::Marked { transitions: transitions.shown_from(generation), marks }
            }
            Self::Investigator(transitions) => Self::Investigator(transitions.shown_from(generation)),
            Self::Larger(larger) => Self::Larger(larger.shown_from(generation)),
            Self::Margolus(margolus) => Self::Margolus(margolus.shown_from(generation)),
            Self::Table(_) => self,
            Self::Alternating(halves) => halves[(generation % 2) as usize],
        }
    }

    /// Whether empty space comes alive, with nothing to hide that. Such a rule needs a bounded grid.
    pub fn fills_empty_space(self) -> bool {
        match self {
            Self::Larger(larger) => !larger.has_b0() && larger.lives(false, larger.count_in_empty_space()),
            Self::Margolus(margolus) => !margolus.strobes() && margolus.0[0] != 0,
            Self::Table(table) => table.next_state([0; 9]) != 0,
            Self::Alternating(halves) => halves.iter().any(|half| half.fills_empty_space()),
            Self::LifeLike { .. } | Self::Marked { .. } | Self::Investigator(_) => false,
        }
    }

    /// After how many generations the same cells are sure to be stepped in the same way again: 1 or 2.
    pub fn time_period(self) -> u32 {
        1 + u32::from(match self {
            Self::LifeLike { transitions, .. } => transitions.strobes(),
            Self::Larger(larger) => larger.strobes(),
            Self::Margolus(_) | Self::Alternating(_) => true,
            Self::Marked { .. } | Self::Investigator(_) | Self::Table(_) => false,
        })
    }

    /// How far along a row or a column the same cells are sure to be stepped in the same way again: 1 or 2.
    pub fn space_period(self) -> u32 {
        1 + u32::from(self.has_blocks() || self.tiling() == Tiling::Triangles)
    }

    /// The phase, with every part that this rule cannot tell apart set to even.
    pub fn relevant_part(self, phase: Phase) -> Phase {
        let in_space = self.space_period() > 1;
        let in_time = self.time_period() > 1;
        Phase { column: phase.column && in_space, row: phase.row && in_space, generation: phase.generation && in_time }
    }

    /// How far a cell lies across and down from the nearest one that is stepped as the origin is at generation 0: the
    /// corner of its block, or a triangle that points down. Cells do the same wherever this is the same.
    pub fn misalignment(self, phase: Phase) -> [i64; 2] {
        match self.space_period() {
            1 => [0; 2],
            _ if self.has_blocks() => Margolus::place_in_block(phase).map(i64::from),
            _ => [phase.points_up().into(), 0],
        }
    }

    /// How far cells must move, by a cell at most each way, to go on from a place with the phase `found` as they would
    /// from one with the phase `wanted`.
    pub fn realignment(self, found: Phase, wanted: Phase) -> [i64; 2] {
        let [found, wanted] = [found, wanted].map(|phase| self.misalignment(phase));
        [0, 1].map(|axis| wanted[axis] - found[axis])
    }

    /// Whether an RLE's top-left cell is taken to be in an even column and row, wherever it is put. That is LifeViewer's
    /// way, and so that of its notations. In Golly's, the cell's place decides.
    pub fn counts_from_the_rle(self) -> bool {
        self.has_blocks()
            || self
                .first()
                .larger()
                .is_some_and(|larger| matches!(larger.weights.neighbourhood(), Neighbourhood::Rings(_)))
    }

    /// Whether cells that are moved so far go on as they would have.
    pub fn allows_shift(self, [across, down]: [impl Into<i64>; 2]) -> bool {
        self.misalignment(Phase::EVEN.moved(across, down)) == [0; 2]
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
