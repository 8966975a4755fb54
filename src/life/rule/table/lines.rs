//! Reads a `@TABLE`, and expands its bound variables and its symmetries into plain rows.

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::text::{Line, MIDDLE, Neighbours, each_line, number, state_count};
use crate::support::{grouped, quoted};

const MAX_ROWS: usize = 1_000_000;
/// The masks of the rows have a bit for each row, cell and state.
const MAX_MASK_BITS: usize = 1 << 29;

/// An index of [`Rows::sets`]. The first are the single states.
pub(super) type SetId = u32;

pub(super) struct Row {
    /// The states that each cell of the square may have.
    pub square: [SetId; 9],
    pub result: u8,
}

/// A table with its variables and symmetries expanded. The first row that matches decides; with none, a cell stays as
/// it is.
pub(super) struct Rows {
    pub states: usize,
    pub neighbours: Neighbours,
    pub sets: Vec<Vec<u8>>,
    pub rows: Vec<Row>,
}

/// A field of a transition: its states, and the name of its variable if it is one.
type Field<'a> = (SetId, Option<&'a str>);

#[derive(Default)]
struct Reader<'a> {
    states: Option<usize>,
    neighbours: Option<Neighbours>,
    /// The last `symmetries` line, which governs the whole table.
    symmetries: Option<Line<'a>>,
    sets: Vec<Vec<u8>>,
    set_ids: FxHashMap<Vec<u8>, SetId>,
    variables: FxHashMap<&'a str, SetId>,
    transitions: Vec<(usize, Vec<Field<'a>>)>,
}

pub(super) fn read_table(lines: &[Line]) -> Result<Rows> {
    let mut reader = Reader::default();
    each_line(lines, |line| reader.read(line))?;
    let (states, neighbours) =
        reader.states.zip(reader.neighbours).context("the table needs n_states and neighborhood")?;
    let (line, name) = reader.symmetries.context("the table needs a line of symmetries")?;
    let symmetry = Symmetry::named(name, neighbours).with_context(|| format!("line {line}"))?;
    let mut rows = Rows { states, neighbours, sets: reader.sets, rows: Vec::new() };
    for (line, fields) in reader.transitions {
        rows.add(&fields, &symmetry).with_context(|| format!("line {line}"))?;
    }
    Ok(rows)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

impl<'a> Reader<'a> {
    fn read(&mut self, (line_number, line): Line<'a>) -> Result<()> {
        if let Some((key, value)) = line.split_once(':') {
            return self.set_option(&key.trim().to_ascii_lowercase(), (line_number, value.trim()));
        }
        let (states, neighbours) =
            self.states.zip(self.neighbours).context("n_states and neighborhood must come first")?;
        if line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("var")) {
            return self.define(&line[3..], states);
        }
        ensure!(!line.contains('{'), "a set cannot stand in a transition; give it a name with var");
        let wanted = neighbours.clockwise().len() + 2;
        let is_compact = states <= 10
            && self.variables.is_empty()
            && line.len() >= wanted
            && line.bytes().take(wanted).all(|byte| byte.is_ascii_digit());
        let names: Vec<_> = if is_compact {
            (0..wanted).map(|at| &line[at..=at]).collect()
        } else {
            words(line).take(wanted).collect()
        };
        ensure!(names.len() == wanted, "a transition has {wanted} fields, not {}", names.len());
        let fields = names.into_iter().map(|name| self.field(name, states)).collect::<Result<_>>()?;
        self.transitions.push((line_number, fields));
        Ok(())
    }

    fn set_option(&mut self, key: &str, (line_number, value): Line<'a>) -> Result<()> {
        match key {
            "symmetries" => self.symmetries = Some((line_number, value)),
            _ if !self.transitions.is_empty() || !self.variables.is_empty() => bail!("{} is out of place", quoted(key)),
            "n_states" => {
                let states = *self.states.insert(state_count(value)?);
                self.sets = (0..states).map(|state| vec![state as u8]).collect();
                self.set_ids = self.sets.iter().cloned().zip(0..).collect();
            }
            "neighborhood" | "neighbourhood" => {
                self.neighbours = Some(match value.to_ascii_lowercase().as_str() {
                    "vonneumann" => Neighbours::VonNeumann,
                    "moore" => Neighbours::Moore,
                    "hexagonal" => Neighbours::Hexagonal,
                    "onedimensional" => Neighbours::OneDimensional,
                    _ => bail!(
                        "the neighborhood {} is not vonNeumann, Moore, hexagonal or oneDimensional",
                        quoted(value)
                    ),
                })
            }
            _ => bail!("{} is not n_states, neighborhood or symmetries", quoted(key)),
        }
        Ok(())
    }

    fn define(&mut self, definition: &'a str, states: usize) -> Result<()> {
        // Golly also takes `var a{0,1}`.
        let (name, list) = definition.trim_start().split_once(['=', '{']).context("write a variable as var a={0,1}")?;
        let mut members = Vec::new();
        let mut is_member = [false; 256];
        for word in words(list.trim().trim_matches(['{', '}'])) {
            let set = &self.sets[self.field(word, states)?.0 as usize];
            members.extend(set.iter().filter(|&&state| !std::mem::replace(&mut is_member[usize::from(state)], true)));
        }
        ensure!(!members.is_empty(), "the variable {} has no states", quoted(name.trim()));
        let id = *self.set_ids.entry(members).or_insert_with_key(|members| {
            self.sets.push(members.clone());
            self.sets.len() as SetId - 1
        });
        self.variables.insert(name.trim(), id);
        Ok(())
    }

    fn field(&self, name: &'a str, states: usize) -> Result<Field<'a>> {
        if let Some(&set) = self.variables.get(name) {
            return Ok((set, Some(name)));
        }
        let state = number(name).ok().with_context(|| format!("{} is neither a state nor a variable", quoted(name)))?;
        ensure!(state < states, "there is no state {state} among {states}");
        Ok((state as SetId, None))
    }
}

impl Rows {
    fn add(&mut self, fields: &[Field], symmetry: &Symmetry) -> Result<()> {
        let is_bound =
            |field: &Field| field.1.is_some() && fields.iter().filter(|other| other.1 == field.1).count() > 1;
        // The first by name varies fastest.
        let mut bound: Vec<Field> = fields.iter().copied().filter(is_bound).collect();
        bound.sort_by_key(|&(_, name)| name);
        bound.dedup();
        let output = fields[fields.len() - 1];
        ensure!(
            is_bound(&output) || self.sets[output.0 as usize].len() == 1,
            "the result is a variable that no cell binds"
        );

        let most = MAX_ROWS.min(MAX_MASK_BITS / self.states / (fields.len() - 1));
        let too_many = || format!("the table expands to more than the limit of {} rows", grouped(most as u64));
        let choices = bound.iter().map(|&(set, _)| self.sets[set as usize].len()).fold(1, usize::saturating_mul);
        ensure!(choices <= most, too_many());
        for mut choice in 0..choices {
            let mut chosen: Vec<SetId> = fields.iter().map(|&(set, _)| set).collect();
            for variable in &bound {
                let members = &self.sets[variable.0 as usize];
                for (set, _) in chosen.iter_mut().zip(fields).filter(|(_, field)| *field == variable) {
                    *set = members[choice % members.len()].into();
                }
                choice /= members.len();
            }
            let result = self.sets[chosen[fields.len() - 1] as usize][0];
            symmetry.each_image(&chosen[1..fields.len() - 1], |image| {
                let mut square = [0; 9];
                square[MIDDLE] = chosen[0];
                for (&place, &set) in self.neighbours.clockwise().iter().zip(image) {
                    square[place] = set;
                }
                self.rows.push(Row { square, result });
            });
            ensure!(self.rows.len() <= most, too_many());
        }
        Ok(())
    }
}

enum Symmetry {
    /// Each image lists the neighbours in the order that it reads them.
    Images(Vec<Vec<usize>>),
    Permute,
}

impl Symmetry {
    fn named(name: &str, neighbours: Neighbours) -> Result<Self> {
        use Neighbours::{Hexagonal, Moore, OneDimensional, VonNeumann};
        let (turns, reflects) = match (name.to_ascii_lowercase().as_str(), neighbours) {
            ("permute", _) => return Ok(Self::Permute),
            ("none", _) => (1, false),
            ("reflect_horizontal", VonNeumann | Moore) => (1, true),
            ("rotate2", Hexagonal) | ("reflect", OneDimensional) => (2, false),
            ("rotate3", Hexagonal) => (3, false),
            ("rotate4", VonNeumann | Moore) => (4, false),
            ("rotate4reflect", VonNeumann | Moore) => (4, true),
            ("rotate6", Hexagonal) => (6, false),
            ("rotate6reflect", Hexagonal) => (6, true),
            ("rotate8", Moore) => (8, false),
            ("rotate8reflect", Moore) => (8, true),
            _ => bail!("this neighborhood has no symmetry {}", quoted(name)),
        };
        let count = neighbours.clockwise().len();
        let directions = if reflects { vec![1, count - 1] } else { vec![1] };
        let image = |(direction, turn): (usize, usize)| {
            (0..count).map(|at| (at * direction + turn * count / turns) % count).collect()
        };
        Ok(Self::Images(
            directions
                .into_iter()
                .flat_map(|direction| (0..turns).map(move |turn| (direction, turn)))
                .map(image)
                .collect(),
        ))
    }

    /// Visits each distinct arrangement of the neighbours once.
    fn each_image(&self, neighbours: &[SetId], mut visit: impl FnMut(&[SetId])) {
        if let Self::Images(images) = self {
            let mut all: Vec<Vec<SetId>> =
                images.iter().map(|image| image.iter().map(|&at| neighbours[at]).collect()).collect();
            all.sort_unstable();
            all.dedup();
            return all.iter().for_each(|image| visit(image));
        }
        // In lexicographic order, which passes over those that are equal.
        let mut order = neighbours.to_vec();
        order.sort_unstable();
        loop {
            visit(&order);
            let Some(rise) = order.windows(2).rposition(|pair| pair[0] < pair[1]) else { return };
            let larger = order.iter().rposition(|&set| set > order[rise]).expect("there is a rise");
            order.swap(rise, larger);
            order[rise + 1..].reverse();
        }
    }
}
