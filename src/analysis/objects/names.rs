//! The names of objects: Catagolue's commonest, and the patterns of the library.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cycle::Cycle;
use crate::formats::library::{ENTRIES, Entry};
use crate::life::{CellList, Orientation, Rule, shape_code};

pub(crate) struct Known {
    pub name: String,
    /// In a million objects of Catagolue's census of Life.
    pub occurrences: Option<f64>,
}

pub(super) fn catalogue() -> impl Iterator<Item = (&'static str, Known)> {
    let lines = include_str!("../../../assets/objects.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| {
        let mut fields = line.split('\t');
        Some((fields.next()?, Known { occurrences: fields.next()?.parse().ok(), name: fields.next()?.to_owned() }))
    })
}

pub(super) fn known(apgcode: &str) -> Option<&'static Known> {
    static BY_CODE: LazyLock<HashMap<String, Known>> = LazyLock::new(|| {
        let orientations = Rule::life().orientations();
        let periodic = library(&["Spaceships", "Oscillators", "Still lifes", "Eaters"]).filter_map(|(name, cells)| {
            Some((Cycle::of(Rule::life(), &cells, 0, 64)?.apgcode(&orientations), Known { name, occurrences: None }))
        });
        periodic.chain(catalogue().map(|(code, known)| (code.to_owned(), known))).collect()
    });
    BY_CODE.get(apgcode)
}

pub(super) fn methuselah_name(cells: &CellList) -> Option<String> {
    let code = |cells: &CellList| shape_code(cells, &Vec::from_iter(Orientation::all()));
    library(&["Methuselahs"])
        .find(|(_, known)| known.len() == cells.len() && code(known) == code(cells))
        .map(|(name, _)| name)
}

/// The name of the library's gun that is at work in one of these phases.
pub(super) fn gun_name(phases: &[CellList]) -> Option<String> {
    let shows = |phase: &CellList, gun: &CellList| {
        phase.iter().any(|at| gun.iter().all(|cell| phase.holds(cell.shifted([at.x - gun[0].x, at.y - gun[0].y]))))
    };
    let is_there = |gun: &CellList| {
        Orientation::all().map(|way| gun.oriented(way)).any(|gun| phases.iter().any(|phase| shows(phase, &gun)))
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
