//! Weights, blocks, triangles, old rule files and MCell's games, against the programs that they come from.

use std::path::Path;

use crate::{Sandbox, cells_of};

fn sandbox_with_the_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")).unwrap() {
        std::fs::copy(entry.as_ref().unwrap().path(), sandbox.path(entry.unwrap().file_name())).unwrap();
    }
    sandbox
}

#[test]
fn each_case_has_its_population_on_both_engines_and_goes_on_alike_from_a_file_or_a_journal() {
    let sandbox = sandbox_with_the_cases();
    // What is saved there has no rule file beside it.
    std::fs::create_dir(sandbox.path("away")).unwrap();
    for (number, row) in sandbox.read("expected.tsv").lines().skip(1).enumerate() {
        let [arguments, population, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        sandbox.run_on_both_engines(arguments);
        let run = sandbox.json(&format!("run {arguments} --journal {number}.journal -o away/a.rle"));
        assert_eq!(run["population"].to_string(), population, "{arguments}");

        let steps = run["generation"].as_u64().unwrap() + 3;
        let (file, others) = arguments.split_once(" --generations ").unwrap();
        let others = others.split_once(' ').unwrap_or_default().1;
        sandbox.ok(&format!("run {file} {others} -g {steps} -o straight.rle"));
        assert_eq!(sandbox.json("run away/a.rle -g 3 -o reopened.rle")["rule"], run["rule"]);
        sandbox.ok(&format!("run --journal {number}.journal -g 3 -o resumed.rle"));
        for file in ["reopened.rle", "resumed.rle"] {
            assert_eq!(cells_of(&sandbox.read(file)), cells_of(&sandbox.read("straight.rle")), "{arguments}: {file}");
        }
    }
}

#[test]
fn blocks_and_triangles_start_at_the_corner_of_an_rle_on_any_grid() {
    let sandbox = sandbox_with_the_cases();
    for (file, population) in [("margolus.rle", 78), ("triangular.rle", 55)] {
        for grid in ["", "--size 126", "--size 130x128 --edges dead", "--size 101 --edges open"] {
            assert_eq!(sandbox.json(&format!("run {file} {grid} -g 9"))["population"], population, "{file} {grid}");
        }
    }
    sandbox.refuses("run margolus.rle --size 127 -g 1", 1, "even sides");
    sandbox.refuses("run margolus.rle --engine hashlife -g 1", 2, "odd generations");
}

#[test]
fn a_ship_is_identified_in_the_phase_that_its_file_gives_it() {
    let sandbox = Sandbox::new();
    for (cells, shift) in [("o!", [2, 2]), ("bo!", [-2, 2]), ("$bo!", [-2, -2])] {
        sandbox.write("ball.rle", format!("x = 2, y = 2, rule = BBM\n{cells}"));
        let ball = sandbox.json("identify ball.rle");
        assert_eq!((&ball["period"], [&ball["dx"], &ball["dy"]]), (&2.into(), shift.map(Into::into).each_ref()));
    }
}

#[test]
fn a_script_runs_under_blocks_and_triangles() {
    let sandbox = sandbox_with_the_cases();
    sandbox.write("a.lua", "local g = golly() g.run(4) g.run(5) print(g.getpop(), g.getrule(), g.getgridtype())");
    assert_eq!(sandbox.ok("script a.lua triangular.rle"), "55\tB4/S345L\tTriangular\n");
    assert!(sandbox.ok("script a.lua margolus.rle").starts_with("78\tM0,8,4,7"));
}

/// Earlier versions ran B0 in Larger than Life as it is written, even with more than two states.
#[test]
fn a_world_with_its_background_shown_still_opens_and_goes_on_as_it_did() {
    let sandbox = sandbox_with_the_cases();
    assert_eq!(sandbox.json("replay shown-background.journal -o now.rle")["population"], 420);
    sandbox.write("then.rle", sandbox.read("now.rle").replace("S27-33,B24-26,NM,121", "M0,S3..9,B0..2,NM"));
    assert_ne!(sandbox.read("then.rle"), sandbox.read("now.rle"));
    assert_eq!(sandbox.json("run then.rle -g 3")["population"], 443);
}

#[test]
fn a_broken_table_file_is_reported_with_its_own_line() {
    let sandbox = sandbox_with_the_cases();
    sandbox.write("Ripple.table", "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,7,0,0,1");
    sandbox.refuses("run old_table.rle -g 1", 1, "Ripple.table: line 4");
}
