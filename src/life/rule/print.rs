//! The canonical form of a rule: the simplest notation that can express its table, as Golly reads it.

use std::fmt;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};

use super::{CENTRE, HEXAGONAL, MOORE, Rule, SQUARES, Table, VON_NEUMANN, hensel};

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (totalistic(self.table).or_else(|| isotropic(self.table)), self.states) {
            (Some((birth, survival, suffix)), 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            (Some((birth, survival, suffix)), states) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            (None, 2) => write!(f, "MAP{}", base64_of(self.table)),
            (None, states) => write!(f, "MAP{}/{states}", base64_of(self.table)),
        }
    }
}

/// Births, survivals and the letter of the neighbourhood.
type Spelling = (String, String, &'static str);

fn totalistic(table: Table) -> Option<Spelling> {
    let digits = |counts: u16| (0..9).filter(|n| (counts >> n) & 1 == 1).map(|n| n.to_string()).collect();
    [(MOORE, ""), (HEXAGONAL, "H"), (VON_NEUMANN, "V")].into_iter().find_map(|(neighbours, suffix)| {
        let counts = table.counts_over(neighbours)?;
        Some((digits(counts.birth), digits(counts.survival), suffix))
    })
}

fn isotropic(table: Table) -> Option<Spelling> {
    let example = |square: usize| {
        let mut examples = hensel::letters((square & MOORE).count_ones());
        let example = examples.find(|(letter, _)| Some(*letter) == hensel::letter(square));
        example.map_or(square, |(_, neighbours)| neighbours | (square & CENTRE))
    };
    let half = |centre: usize| (0..=8).map(|count| condition(table, centre, count)).collect();
    (0..SQUARES).all(|square| table.get(square) == table.get(example(square))).then(|| (half(0), half(CENTRE), ""))
}

fn condition(table: Table, centre: usize, count: u32) -> String {
    let letters = |lives: bool| -> String {
        hensel::letters(count)
            .filter(|(_, example)| table.get(example | centre) == lives)
            .map(|(letter, _)| letter)
            .collect()
    };
    let (included, excluded) = (letters(true), letters(false));
    let holds_without_letters = match count {
        0 => table.get(centre),
        8 => table.get(MOORE | centre),
        _ => excluded.is_empty(),
    };
    if holds_without_letters {
        count.to_string()
    } else if included.is_empty() {
        String::new()
    } else if included.len() > excluded.len() + 1 {
        format!("{count}-{excluded}")
    } else {
        format!("{count}{included}")
    }
}

fn base64_of(table: Table) -> String {
    let byte = |first: usize| (first..first + 8).fold(0, |byte, square| byte * 2 + u8::from(table.get(square)));
    BASE64_STANDARD_NO_PAD.encode((0..SQUARES).step_by(8).map(byte).collect::<Vec<_>>())
}
