//! Generators and comparisons that tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cells::Cells;
use super::edges::{Axis, Edges};
use super::rect::Point;
use super::reference::Board;
use super::rule::{Larger, Listed, Neighbourhood, Weights, limits_of};
use super::tiling::Tiling;
use super::{Pattern, Rule, Span, Transitions};

/// The same few cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..ProptestConfig::default()
    }
}

/// Rows of `.` and `o`, with spaces between them.
pub(crate) fn picture(rows: &str) -> Pattern {
    let cells = rows.split(' ').zip(0..).flat_map(|(row, y)| row.bytes().zip(0..).map(move |(cell, x)| (cell, x, y)));
    cells.filter(|cell| cell.0 == b'o').map(|(_, x, y)| Span { x, y, length: 1, state: 1 }).collect()
}

/// A board on which about a third of the cells live, and some of the rest are dying.
pub(crate) fn random_board(width: u32, height: u32, states: u16, seed: u64) -> Board {
    let mut random = fastrand::Rng::with_seed(seed);
    let cell = |_| match random.u8(..6) {
        0 | 1 => 1,
        2 => random.u16(..states) as u8,
        _ => 0,
    };
    Board { width, height, cells: (0..width * height).map(cell).collect() }
}

impl Cells {
    #[track_caller]
    pub(crate) fn as_spans(&self) -> &Pattern {
        if let Self::Spans(pattern) = self { pattern } else { panic!("it is a tree") }
    }

    /// With the corner of their bounds at the origin.
    pub(crate) fn trimmed_spans(&self) -> Pattern {
        self.spans_at(Point::default()).unwrap().0.trimmed()
    }
}

impl Board {
    pub(crate) fn pattern(&self) -> Pattern {
        let cells = self.cells.iter().zip(0..).filter(|(state, _)| **state != 0);
        cells.map(|(&state, i)| Span { x: i % self.width, y: i / self.width, length: 1, state }).collect()
    }

    /// Names the first cell that differs.
    #[track_caller]
    pub(crate) fn assert_same(&self, expected: &Self, context: &str) {
        assert_eq!((self.width, self.height), (expected.width, expected.height), "{context}");
        if let Some(index) = self.cells.iter().zip(&expected.cells).position(|(a, b)| a != b) {
            let (x, y) = (index as u32 % self.width, index as u32 / self.width);
            let found = self.get(x, y);
            let wanted = expected.get(x, y);
            panic!("{context}: column {x}, row {y} of {}x{} is {found}, not {wanted}", self.width, self.height);
        }
    }
}

/// Names of families for [`random_rule`]. [`every_family`] joins this list and the three below.
pub(crate) const LIFE_LIKE_FAMILIES: [&str; 11] = [
    "hexagonal with letters",
    "von Neumann MAP",
    "totalistic",
    "strobing",
    "inverted",
    "hexagonal",
    "von Neumann",
    "Hensel",
    "MAP",
    "Generations",
    "Hensel Generations",
];

/// The families that see only which of the cells in three rows are alive, and are not Life-like.
pub(crate) const NARROW_FAMILIES: [&str; 7] = [
    "Margolus",
    "strobing Margolus",
    "triangular",
    "strobing triangular",
    "alternating",
    "alternating triangular",
    "small weighted",
];

pub(crate) const WEIGHTED_FAMILIES: [&str; 8] = [
    "Investigator",
    "small weighted states",
    "weighted",
    "weighted states",
    "custom",
    "far cells",
    "Larger than Life with B0",
    "alternating Larger than Life",
];

pub(crate) const OTHER_FAMILIES: [&str; 4] = ["History", "Super", "table", "Larger than Life"];

pub(crate) fn every_family() -> Vec<&'static str> {
    [&LIFE_LIKE_FAMILIES[..], &NARROW_FAMILIES, &WEIGHTED_FAMILIES, &OTHER_FAMILIES].concat()
}

pub(crate) fn random_rule(family: &str, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = [3, 4, 5, 17, 256][random.usize(..5)];
    let mut some = |choices: &str| choices.split(' ').filter(|_| random.u8(..5) < 2).collect::<String>();
    let births = "1 2 3 4 5 6 7 8";
    let survivals = "0 1 2 3 4 5 6 7 8";
    let shapes = "1c 2a 2-ak 3-jqr 3ny 4twz 4-ci 5ek 6n 7e 8";
    let text = match family {
        "totalistic" => format!("B{}/S{}", some(births), some(survivals)),
        "strobing" => format!("B0{}/S{}", some(births), some("0 1 2 3 4 5 6 7")),
        "inverted" => format!("B0{}/S{}8", some(births), some("0 1 2 3 4 5 6 7")),
        "hexagonal" => format!("B2{}/S{}H", some("0 1 3 4 5 6"), some("0 1 2 3 4 5 6")),
        "von Neumann" => format!("B2{}/S{}V", some("0 1 3 4"), some("0 1 2 3 4")),
        "Hensel" => format!("B2e{}/S{}", some(shapes), some(shapes)),
        "hexagonal with letters" => format!("B2o{}/S{}H", some("1 3m 4-p 5"), some("0 2mp 3o 4 6")),
        "von Neumann MAP" => format!("MAPA{}", &format!("{}hijkl", some("a 7 Q + z / M"))[..5]),
        "Margolus" | "strobing Margolus" => {
            let (empty, full) = if family == "Margolus" { (0, seed % 16) } else { (15, 0) };
            format!("M{empty},{}{full}", String::from_iter((1..15).map(|_| format!("{},", random.u8(..16)))))
        }
        "triangular" if seed.is_multiple_of(2) => format!("{}/4{}/{states}L", some("1 2 3 4 5 6 y"), some("3 5 6 7 x")),
        "triangular" => {
            format!("B2{}/S{}L{}", some("1 3"), some("0 1 2 3"), ["E", "R", "O", "I", "B", "V"][seed as usize / 2 % 6])
        }
        "strobing triangular" => format!("B0{}/S{}L", some("1 2 3 4 5 9"), some("1 3 4 5 7 8 z")),
        "alternating" => format!("B3{}/S{}|B2e{}/S{}", some(births), some(survivals), some(shapes), some(shapes)),
        "alternating triangular" => {
            format!("B4{}/S{}L|B3{}/S1{}L", some(births), some(survivals), some(births), some(survivals))
        }
        "small weighted" | "small weighted states" | "weighted" | "weighted states" | "custom" => {
            return random_listed(family, seed);
        }
        "far cells" => format!("R3,C{},S2-3,B3,NFC{}E{}", 2 + seed % 3, random.u8(1..4), random.u8(1..4)),
        "Larger than Life with B0" => {
            let (letter, most) = [("M", 24), ("N", 12), ("+", 8), ("L", 36), ("G", 81)][seed as usize % 5];
            format!("R2,C2,S2-{},{},B0-{},N{letter}", most / 3, most - random.u8(..2), most / 4)
        }
        "alternating Larger than Life" => {
            format!("R2,C3,M1,S4..8,B4..5,N{0}|R2,C3,S2,5-6,B3,N{0}", ["M", "C", "L"][seed as usize % 3])
        }
        "Investigator" if seed % 4 == 3 => format!("B0{}/S{}8{family}", some("1 2 3 4"), some("0 1 2 3 4")),
        "History" | "Super" | "Investigator" => {
            format!("B{}/S{}{}{family}", some("1 2 3 4"), some("0 1 2 3 4"), ["", "H", "V"][seed as usize % 3])
        }
        "table" => return Rule::of_table("Random", &random_table([2, 3, 5, 30][seed as usize / 4 % 4], seed)).unwrap(),
        "Larger than Life" => return random_larger(2, Neighbourhood::PLAIN[seed as usize % 15].0, seed),
        "Generations" => format!("{}/2{}/{states}", some(survivals), some("3 4 5 6 7 8")),
        "Hensel Generations" => format!("{}/2e{}/{states}", some(shapes), some(shapes)),
        _ => {
            let bits: Vec<bool> = (0..512).map(|_| random.bool()).collect();
            return Rule::new(Transitions::from_fn(|square| bits[square]), 2).unwrap();
        }
    };
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

/// A rule whose weights are listed. Half of all counts give life, so that any miscount changes cells.
fn random_listed(family: &str, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let range = if family.starts_with("small") { 1 } else { random.u16(2..4) };
    let states = random.u16(2..7);
    let weights = if family == "custom" { 0..=1 } else { [-3..=7, -20..=20][usize::from(range == 1)].clone() };
    let mut listed = Vec::from_iter((0..(2 * range + 1).pow(2)).map(|_| random.i8(weights.clone())));
    let tiling = [Tiling::Squares, Tiling::Triangles, Tiling::Hexagons][seed as usize % 3];
    let neighbourhood = if family == "custom" {
        listed[usize::from(2 * range * (range + 1))] = 1;
        Neighbourhood::Custom(Listed::of(listed, tiling))
    } else {
        Neighbourhood::Weighted(Listed::of(listed, tiling))
    };
    let weighed_states = if family.ends_with("states") { states } else { 0 };
    let state_weights = (0..weighed_states).map(|state| random.u8(..if state == 0 { 2 } else { 6 })).collect();
    let rule = Larger { states, state_weights, ..Larger::over(Weights::new(neighbourhood, range).unwrap()) };
    let [birth, survival] = [1, 0].map(|least| limits_of((least..=rule.size().min(120)).filter(|_| random.bool())));
    Rule::Larger(Larger { birth, survival, ..rule }.checked().unwrap())
}

/// The text of a rule file with a random table, in which empty space stays empty.
pub(crate) fn random_table(states: u16, seed: u64) -> String {
    let kinds = [
        ("vonNeumann", 4, "none permute rotate4 rotate4reflect reflect_horizontal"),
        ("Moore", 8, "none permute rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect"),
        ("hexagonal", 6, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
        ("oneDimensional", 2, "none permute reflect"),
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    let (neighbourhood, count, symmetries) = kinds[seed as usize % 4];
    let symmetry = random.choice(Vec::from_iter(symmetries.split(' '))).unwrap();
    let list = |states: Vec<u16>| states.iter().map(u16::to_string).collect::<Vec<_>>().join(",");
    let mut text =
        format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
    for name in ["a", "b"] {
        text += &format!("var {name}={{{}}}\n", list((0..3).map(|_| random.u16(..states.min(6))).collect()));
    }
    text.extend((0..=count).map(|place| format!("var any{place}={{{}}}\n", list((0..states).collect()))));
    text += &format!("{}0\n", "0,".repeat(count + 1));
    for _ in 0..random.usize(4..12) {
        let mut fields: Vec<String> = (0..=count).map(|place| format!("any{place}")).collect();
        for _ in 0..3 {
            fields[random.usize(..=count)] = random.choice(["a", "b", "0", "1"]).unwrap().to_owned();
        }
        let result = if fields.contains(&"a".to_owned()) && random.bool() {
            "a".to_owned()
        } else {
            random.u16(..states).to_string()
        };
        text += &format!("{},{result}\n", fields.join(","));
    }
    text
}

/// A rule whose limits are near the counts that a [`random_board`] has, so that any miscount changes cells.
pub(crate) fn random_larger(range: u16, neighbourhood: Neighbourhood, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = random.choice([2, 2, 3, 19]).unwrap();
    let counts_itself = random.bool();
    let rule = Larger { states, counts_itself, ..Larger::over(Weights::new(neighbourhood, range).unwrap()) };
    let usual = rule.size() / 3 + 1;
    let most = rule.size();
    // Every other rule that counts the cell itself has single limits, or it would be turned into one that does not.
    let skipped = usize::from(counts_itself && random.bool());
    let mut counts = || [1..=random.u32(1..=usual.div_ceil(2)), usual..=random.u32(usual..=most)][skipped..].to_vec();
    Rule::Larger(Larger { birth: counts(), survival: counts(), ..rule }.checked().unwrap())
}

/// One of each kind of twist.
pub(crate) fn twisted_edges(random: &mut fastrand::Rng) -> [Edges; 6] {
    [
        Edges::Shifted(Axis::X, random.i32(-700..700)),
        Edges::Shifted(Axis::Y, random.i32(-99..99)),
        Edges::Klein(Axis::X, random.bool()),
        Edges::Klein(Axis::Y, random.bool()),
        Edges::Cross,
        Edges::Sphere,
    ]
}

/// A table with so many unrelated rows that its decision tree would be too large.
pub(crate) fn exploding_table() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = "@TABLE\nn_states:12\nneighborhood:Moore\nsymmetries:none\n0,0,0,0,0,0,0,0,0,0\n".to_owned();
    for _ in 0..150 {
        for place in 0..9 {
            let states: String = (0..12).filter(|_| random.u8(..5) < 3).map(|state| format!("{state},")).collect();
            text += &format!("var v{place}={{{states}{}}}\n", random.u8(..2));
        }
        text += &format!("v0,v1,v2,v3,v4,v5,v6,v7,v8,{}\n", random.u8(..12));
    }
    text
}
