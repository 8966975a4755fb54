//! Reading tables and trees, and compiling one to the other.

use proptest::prelude::*;

use super::file::{Logic, Table};
use super::lines::read_table;
use super::masks::RowMasks;
use super::text::section;
use crate::life::testing::{exploding_table, random_table, seeded};
use crate::life::{Cell, CellList, Rule};

const HEAD: &str = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

fn stepped_row(text: &str, row: &[u8]) -> Vec<u8> {
    let cells: CellList =
        row.iter().zip(0..).filter(|(state, _)| **state > 0).map(|(&state, x)| Cell { x, y: 0, state }).collect();
    let next = crate::engine::SmallWorld::alone(&cells, Rule::of_table("T", text).unwrap(), 0).advance(1).cells();
    (0..row.len() as i32).map(|x| next.state_at(Cell::live(x, 0))).collect()
}

#[test]
fn the_first_match_wins_in_the_order_of_the_bound_values() {
    assert_eq!(stepped_row(&format!("{HEAD}var a={{1,2}}\nvar b={{1,2}}\n0,a,0,b,0,a"), &[1, 0, 2]), [1, 1, 2]);
    assert_eq!(stepped_row(&format!("{HEAD}var a={{2,1}}\nvar b={{1,2}}\n0,a,0,b,0,a"), &[1, 0, 2]), [1, 2, 2]);
    assert_eq!(stepped_row(&format!("{HEAD}var a={{1,2}}\n0 a 0 a 0 a surplus"), &[1, 0, 1, 0, 2]), [1, 1, 1, 0, 2]);
    assert_eq!(stepped_row(&format!("{HEAD}var a{{1,2}}\nvar b=a\n0,a,0,b,0,b"), &[2, 0, 2]), [2, 2, 2]);
    assert_eq!(stepped_row(&format!("{HEAD}010102 # compact"), &[1, 0, 1]), [1, 2, 1]);
}

#[test]
fn a_tree_is_indexed_from_the_north() {
    let text =
        "@TREE \nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6";
    assert_eq!(stepped_row(text, &[1, 0, 1, 1, 0]), [0, 1, 0, 1, 1]);
}

#[test]
fn colours_and_names_are_read_and_can_be_shared() {
    let text = Table::completed(
        &format!("{HEAD}@COLORS\n0 0 0 10 20 40\n0 1 2 3 ground\n9 1 1 1"),
        "@COLORS\n1 5 5 5\n@NAMES\n2 the second",
    );
    let table = Table::read("T", &text).unwrap();
    assert_eq!([0, 1, 2].map(|state| table.colour(state).unwrap()), [[1, 2, 3], [0, 0, 0], [10, 20, 40]]);
    assert_eq!([1, 2].map(|state| table.state_name(state)), [None, Some("the second")]);
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let all: String = (0..9).map(|name| format!("var v{name}={{0,1,2,3,4,5,6,7,8}}\n")).collect();
    for (text, cause) in [
        (format!("{HEAD}0,1,0,0,3,1"), "line 6: there is no state 3"),
        (format!("{HEAD}\n0,x,0,0,0,1"), "line 7: \"x\" is neither"),
        (format!("{HEAD}0,1,0"), "6 fields, not 3"),
        (format!("{HEAD}0,{{1,2}},0,0,0,1"), "give it a name"),
        (format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), "line 7: the result is a variable"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: this neighborhood has no symmetry"),
        (HEAD.replace('3', "257"), "line 3: a rule has from 2 to 256"),
        ("@RULE T\n@COLORS".to_owned(), "neither a @TABLE nor a @TREE"),
        (
            "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 1".to_owned(),
            "line 6: 1 is not an earlier node",
        ),
        (
            format!("@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:permute\n{all}v0,v0,v1,v1,v2,v2,v3,v3,v4,v4"),
            "limit of 1,000,000 rows",
        ),
    ] {
        let error = format!("{:#}", Table::read("T", &text).err().unwrap());
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_table_whose_tree_would_explode_stays_as_masks() {
    assert!(matches!(Table::read("T", &exploding_table()).unwrap().logic(), Logic::Masks(_)));
}

proptest! {
#![proptest_config(seeded(60))]

#[test]
fn a_compiled_table_gives_what_its_rows_give(states in 2..9u16, seed: u64) {
    let (text, mut random) = (random_table(states, seed), fastrand::Rng::with_seed(seed));
    let rows = read_table(&section(&text, &["TABLE"]).unwrap().1).unwrap();
    let (table, masks) = (Table::read("Random", &text).unwrap(), RowMasks::of(&rows));
    for _ in 0..300 {
        let square = [(); 9].map(|()| random.u16(..states) as u8);
        let allows = |row: &&super::lines::Row| masks.places.iter().all(|&at| rows.sets[row.square[at] as usize].contains(&square[at]));
        let expected = rows.rows.iter().find(allows).map_or(square[4], |row| row.result);
        prop_assert_eq!((table.next_state(square), masks.next_state(square)), (expected, expected));
    }
}

}

#[test]
fn a_mutated_file_is_refused_or_gives_only_states_that_it_has() {
    let mut accepted = 0;
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let tree = Rule::built_in("JvN29").unwrap().table().unwrap().text();
        for text in [&random_table(5, seed), tree, include_str!("../../../../assets/rules/WireWorld.rule")].repeat(4) {
            let mut letters: Vec<char> = text.chars().collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..letters.len());
                letters.splice(
                    at..(at + random.usize(..3)).min(letters.len()),
                    random.choice(["9", "\n", "@", "=", "{", "é", ",", "", "99999999999999999999"]).unwrap().chars(),
                );
            }
            if let Ok(table) = Table::read("Mutated", &String::from_iter(letters)) {
                assert!(
                    u16::from(table.next_state([(); 9].map(|()| random.u16(..table.states()) as u8))) < table.states()
                );
                accepted += 1;
            }
        }
    }
    assert!((20..340).contains(&accepted), "{accepted}");
}
