//! Generators and comparisons that tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cells::Cells;
use super::edges::{Axis, Edges};
use super::grid::Point;
use super::reference::Board;
use super::rule::{Larger, Neighbourhood};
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
            let (found, wanted) = (self.get(x, y), expected.get(x, y));
            panic!("{context}: column {x}, row {y} of {}x{} is {found}, not {wanted}", self.width, self.height);
        }
    }
}

/// With [`OTHER_FAMILIES`], those that [`random_rule`] knows.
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

pub(crate) const OTHER_FAMILIES: [&str; 4] = ["History", "Super", "table", "Larger than Life"];

pub(crate) fn every_family() -> Vec<&'static str> {
    [&LIFE_LIKE_FAMILIES[..], &OTHER_FAMILIES].concat()
}

pub(crate) fn random_rule(family: &str, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = [3, 4, 5, 17, 256][random.usize(..5)];
    let mut some = |choices: &str| choices.split(' ').filter(|_| random.u8(..5) < 2).collect::<String>();
    let (births, survivals) = ("1 2 3 4 5 6 7 8", "0 1 2 3 4 5 6 7 8");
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
        "History" | "Super" => {
            format!("B{}/S{}{}{family}", some("1 2 3 4"), some("0 1 2 3 4"), ["", "H", "V"][seed as usize % 3])
        }
        "table" => return Rule::of_table("Random", &random_table([2, 3, 5, 30][seed as usize / 4 % 4], seed)).unwrap(),
        "Larger than Life" => return random_larger(2, Neighbourhood::ALL[seed as usize % 14].0, seed),
        "Generations" => format!("{}/2{}/{states}", some(survivals), some("3 4 5 6 7 8")),
        "Hensel Generations" => format!("{}/2e{}/{states}", some(shapes), some(shapes)),
        _ => {
            let bits: Vec<bool> = (0..512).map(|_| random.bool()).collect();
            return Rule::new(Transitions::from_fn(|square| bits[square]), 2).unwrap();
        }
    };
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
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

/// Its limits are near the counts that a [`random_board`] has, so that any miscount changes cells.
pub(crate) fn random_larger(range: u16, neighbourhood: Neighbourhood, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let (states, counts_itself) = (random.choice([2, 2, 3, 19]).unwrap(), random.bool());
    let rule = Larger { range, states, neighbourhood, counts_itself, birth: Vec::new(), survival: Vec::new() };
    let (usual, most) = (rule.size() / 3 + 1, rule.size());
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

/// Each cell of the square has its own say in so many rows that no tree is small enough.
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
