//! A whole rule file: its text, its logic, and the colours and names of its states.

use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, ensure};

use super::lines::read_table;
use super::masks::RowMasks;
use super::text::{Neighbours, logic_section, section};
use super::tree::DecisionTree;
use crate::life::rule::interning::Interner;
use crate::support::{byte_size, grouped, printable};

/// For each cell the GPU goes through the masks in a loop, which must not take too long.
const MAX_UNCOMPILED_ROWS: usize = 16_384;
const LONGEST_STATE_NAME: usize = 60;

pub(crate) enum Logic {
    Tree(DecisionTree),
    /// The slower form, for a table whose tree would be too large.
    Masks(RowMasks),
}

pub(crate) struct Table {
    name: String,
    text: String,
    logic: Logic,
    is_hexagonal: bool,
    colours: Vec<Option<[u8; 3]>>,
    state_names: Vec<Option<String>>,
}

impl Table {
    pub const LONGEST_TEXT: u64 = 16 << 20;

    pub fn read(name: &str, text: &str) -> Result<&'static Self> {
        static KNOWN: Interner<Table> = Interner::new();
        ensure!(
            text.len() as u64 <= Self::LONGEST_TEXT,
            "it is larger than the limit of {}",
            byte_size(Self::LONGEST_TEXT)
        );
        let text = plain_lines(text);
        if let Some(known) = KNOWN.find(|known| known.name == name && known.text == text) {
            return Ok(known);
        }
        let (kind, lines) = logic_section(&text).context("it has neither a @TABLE nor a @TREE")?;
        let (logic, is_hexagonal) = if kind == "TREE" {
            (Logic::Tree(DecisionTree::read(&lines)?), false)
        } else {
            let rows = read_table(&lines)?;
            (compiled(RowMasks::of(&rows))?, rows.neighbours == Neighbours::Hexagonal)
        };
        let (Logic::Tree(DecisionTree { states, .. }) | Logic::Masks(RowMasks { states, .. })) = logic;
        let colours = colours(&text, states);
        let state_names = state_names(&text, states);
        Ok(KNOWN.intern(Self { name: name.to_owned(), text, logic, is_hexagonal, colours, state_names }))
    }

    /// Whether a rule file has more than colours and names.
    pub fn has_logic(text: &str) -> bool {
        logic_section(&plain_lines(text)).is_some()
    }

    /// A rule file with the colours and the names that it lacks, from another.
    pub fn completed(text: &str, other: &str) -> String {
        let mut text = plain_lines(text);
        let other = plain_lines(other);
        for name in ["COLORS", "NAMES"] {
            if let (None, Some((_, lines))) = (section(&text, &[name]), section(&other, &[name])) {
                text.extend(["@", name, "\n"].into_iter().chain(lines.into_iter().flat_map(|(_, line)| [line, "\n"])));
            }
        }
        text
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with this name at its head, as a pattern carries it.
    pub fn embedded_text(&self) -> String {
        let is_heading = |line: &&str| line.trim().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("@RULE"));
        let lines = String::from_iter(self.text.lines().filter(|line| !is_heading(line)).flat_map(|line| [line, "\n"]));
        let missing = logic_section(&self.text).filter(|_| section(&self.text, &["TABLE", "TREE"]).is_none());
        let heading = missing.map(|(kind, _)| format!("@{kind}\n")).unwrap_or_default();
        format!("@RULE {}\n{heading}{lines}", self.name)
    }

    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    pub fn states(&self) -> u16 {
        self.colours.len() as u16
    }

    pub fn is_hexagonal(&self) -> bool {
        self.is_hexagonal
    }

    /// A state's colour in sRGB. State 0 has one only if the file gives it.
    pub fn colour(&self, state: u8) -> Option<[u8; 3]> {
        *self.colours.get(usize::from(state))?
    }

    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.state_names.get(usize::from(state))?.as_deref()
    }

    #[inline]
    pub fn next_state(&self, square: [u8; 9]) -> u8 {
        match &self.logic {
            Logic::Tree(tree) => tree.next_state(square),
            Logic::Masks(masks) => masks.next_state(square),
        }
    }
}

/// The text with a line feed after every line, and with nothing that would act on a terminal.
fn plain_lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), " ").trim_end().to_owned() + "\n"
}

fn compiled(masks: RowMasks) -> Result<Logic> {
    let tree = DecisionTree::compile(&masks);
    ensure!(
        tree.is_some() || masks.results.len() <= MAX_UNCOMPILED_ROWS,
        "the table is too large to compile, and its {} rows are more than the limit of {} for one that is not compiled",
        grouped(masks.results.len() as u64),
        grouped(MAX_UNCOMPILED_ROWS as u64)
    );
    Ok(tree.map_or(Logic::Masks(masks), Logic::Tree))
}

fn colours(text: &str, states: usize) -> Vec<Option<[u8; 3]>> {
    let gradient = |ends: [u8; 6]| {
        (1..states).map(move |state| {
            let share = (state - 1) as f32 / (states - 2).max(1) as f32;
            Some(
                [0, 1, 2]
                    .map(|at| (f32::from(ends[at]) * (1.0 - share) + f32::from(ends[at + 3]) * share).round() as u8),
            )
        })
    };
    let mut colours: Vec<_> = [None].into_iter().chain(gradient([255, 0, 0, 255, 255, 0])).collect();
    for (_, line) in section(text, &["COLORS"]).unwrap_or_default().1 {
        let numbers: Vec<u8> = line
            .split([' ', '\t', ','])
            .filter(|word| !word.is_empty())
            .map_while(|word| word.parse::<u8>().ok())
            .collect();
        match numbers[..] {
            [a, b, c, d, e, f, ..] => {
                colours.truncate(1);
                colours.extend(gradient([a, b, c, d, e, f]));
            }
            [state, red, green, blue, ..] if usize::from(state) < states => {
                colours[usize::from(state)] = Some([red, green, blue])
            }
            _ => {}
        }
    }
    colours
}

fn state_names(text: &str, states: usize) -> Vec<Option<String>> {
    let mut names = vec![None; states];
    for (state, name) in
        section(text, &["NAMES"]).unwrap_or_default().1.iter().filter_map(|(_, line)| line.split_once([' ', '\t']))
    {
        if let Some(slot) = state.parse::<usize>().ok().and_then(|state| names.get_mut(state)) {
            *slot = Some(printable(&name.trim().chars().take(LONGEST_STATE_NAME).collect::<String>()));
        }
    }
    names
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.text.len()).hash(hasher);
    }
}
