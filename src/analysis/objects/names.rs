//! The names of objects: Catagolue's commonest, and the patterns of the library.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cycle::Cycle;
use super::future::future;
use crate::formats::library::{ENTRIES, Entry};
use crate::life::{Cell, CellList, Orientation, Rule, shape_code};

/// The only growing patterns that soups often leave.
const SWITCH_ENGINES: [(&str, &str, Option<f64>); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine", Some(0.396)),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine", None),
];

pub(crate) struct Known {
    pub name: String,
    /// How often it comes in a million objects of Catagolue's census of Life.
    pub occurrences: Option<f64>,
}

pub(super) fn catalogue() -> impl Iterator<Item = (&'static str, Known)> {
    let lines = include_str!("../../../assets/objects.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| {
        let mut fields = line.split('\t');
        Some((fields.next()?, Known { occurrences: fields.next()?.parse().ok(), name: fields.next()?.to_owned() }))
    })
}

pub(crate) fn known(apgcode: &str) -> Option<&'static Known> {
    static BY_CODE: LazyLock<HashMap<String, Known>> = LazyLock::new(|| {
        let orientations = Rule::life().orientations();
        let periodic = library(&["Spaceships", "Oscillators", "Still lifes", "Eaters"]).filter_map(|(name, cells)| {
            Some((Cycle::of(Rule::life(), &cells, 0, 64)?.apgcode(&orientations), Known { name, occurrences: None }))
        });
        let growing =
            SWITCH_ENGINES.map(|(code, name, occurrences)| (code, Known { name: name.to_owned(), occurrences }));
        periodic.chain(catalogue().chain(growing).map(|(code, known)| (code.to_owned(), known))).collect()
    });
    BY_CODE.get(apgcode)
}

pub(super) fn methuselah_name(cells: &CellList) -> Option<String> {
    let code = |cells: &CellList| shape_code(cells, &Vec::from_iter(Orientation::all()));
    library(&["Methuselahs"])
        .find(|(_, known)| known.len() == cells.len() && code(known) == code(cells))
        .map(|(name, _)| name)
}

/// The name of the library's gun that some cells are, with nothing else but its gliders.
pub(super) fn gun_name(cells: &CellList, period: usize) -> Option<String> {
    let is_just = |phase: &CellList, gun: &CellList| {
        let placed = |at: &Cell| gun.shifted([at.x - gun[0].x, at.y - gun[0].y]);
        let shows = |at: &&Cell| gun.iter().all(|cell| phase.holds(cell.shifted([at.x - gun[0].x, at.y - gun[0].y])));
        phase.iter().find(shows).map(placed).is_some_and(|gun| {
            let rest = phase.filtered(|cell| !gun.holds(cell));
            rest.is_empty() || Cycle::of(Rule::life(), &rest, 0, 4).is_some_and(|gliders| gliders.moves())
        })
    };
    let phases =
        Vec::from_iter(future(cells, Rule::life(), 0).take(if cells.len() < 1000 { period.min(1000) } else { 0 }));
    let is_there = |gun: &CellList| {
        Orientation::all().map(|way| gun.oriented(way)).any(|gun| phases.iter().any(|phase| is_just(phase, &gun)))
    };
    library(&["Guns"]).find(|(_, gun)| is_there(gun)).map(|(name, _)| name)
}

fn library(kinds: &'static [&str]) -> impl Iterator<Item = (String, CellList)> {
    // Catagolue's names start in lower case, unless they are someone's or a letter's.
    let name = |entry: &Entry| match entry.name() {
        name if entry.kind == "Guns" || name.starts_with("R-") => name.to_owned(),
        name => name.to_lowercase(),
    };
    ENTRIES
        .iter()
        .filter(|entry| kinds.contains(&entry.kind))
        .map(move |entry| (name(entry), CellList::of(&entry.part_and_input()[0])))
}
