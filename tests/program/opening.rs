//! A file gives the world that it gives in Golly, with no option to make it so.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::golly::bgolly;
use crate::{Sandbox, cells_of};

impl Sandbox {
    /// With the files of `tests/faults`.
    pub fn with_faults() -> Self {
        fn copy(from: &Path, to: &Path) {
            if from.is_dir() {
                std::fs::create_dir_all(to).unwrap();
                for entry in from.read_dir().unwrap().flatten() {
                    copy(&entry.path(), &to.join(entry.file_name()));
                }
            } else {
                std::fs::copy(from, to).unwrap();
            }
        }
        let sandbox = Self::new();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faults"), &sandbox.path(""));
        sandbox
    }
}

#[test]
fn each_case_gives_what_its_source_does() {
    let sandbox = Sandbox::with_faults();
    for case in sandbox.read("expected.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let arguments = case["arguments"].as_str().unwrap();
        let Some(expected) = case["expected"].as_object() else {
            sandbox.refuses(arguments, 1, "state");
            continue;
        };
        let mut found = sandbox.json(arguments);
        if let Some(rows) = found["objects"].as_array() {
            found["objects"] =
                json!(BTreeMap::from_iter(rows.iter().map(|row| (row["apgcode"].as_str().unwrap(), &row["count"]))));
        }
        for (key, value) in expected {
            assert_eq!(&found[key], value, "{arguments}: {key}");
        }
    }
}

#[test]
fn a_file_that_names_no_grid_opens_on_the_plane_where_it_lay() {
    let sandbox = Sandbox::with_faults();
    let gun = sandbox.json("run gun.rle -g 20000 -o later.rle");
    assert_eq!((&gun["population"], &gun["edges"]), (&json!(3384), &json!("open")));
    assert!(sandbox.read("later.rle").contains("rule = B3/S23\n"));
    assert_eq!(sandbox.json("run plane.rle --size 64 -g 1000")["population"], 156);
    assert_eq!(sandbox.json("run gun.rle --size 64 -g 0")["edges"], "wrap");

    sandbox.write("far.rle", "#CXRLE Pos=7000000000,-5\nx = 3, y = 3\nbo$2bo$3o!");
    for engine in ["auto", "gpu", "hashlife"] {
        assert!(sandbox.ok(&format!("run far.rle --engine {engine} -g 400 -o -")).contains("Pos=7000000100,95"));
    }
    assert_eq!(
        cells_of(&sandbox.ok("run moved_on_plane.rle -g 9 -o -")),
        cells_of(&sandbox.read("moved_on_plane.rle"))
    );
}

#[test]
fn a_plane_needs_no_adapter() {
    let sandbox = Sandbox::new();
    for arguments in ["run gun.rle -g 99", "census gun.rle", "identify gun.rle"] {
        let output = sandbox.command(arguments).env("WGPU_BACKEND", "noop").output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}

#[test]
fn saving_in_place_keeps_marks_words_and_rules() {
    let sandbox = Sandbox::with_faults();
    let marked = cells_of(&sandbox.read("hist.rle")).into_iter().map(|cell| cell.2);
    assert!(cells_of(&sandbox.ok("run hist.rle -g 0 -o -")).into_iter().map(|cell| cell.2).eq(marked));
    for (name, kept) in [
        ("hist.rle", "rule = LifeHistory"),
        ("tail.rle", "Found by me on Tuesday"),
        ("tail.rle", "second note"),
        ("hex_map_a.rle", "rule = MAPEMSYs7EgAMgBhBCQCQDgnQ\n"),
        ("m1_a.rle", "R2,C0,M1,S3..6,B3..4,N+"),
    ] {
        sandbox.ok(&format!("run {name} -g 0 -o {name}"));
        assert!(sandbox.read(name).contains(kept), "{}", sandbox.read(name));
    }
    sandbox.ok("run hex_letters_a.rle -g 0 -o hex.rle");
    assert_eq!(sandbox.json("run hex.rle -g 0")["rule"], "B2o/S2m34H");
    sandbox.ok("run saved_table_a/saved_table_a.rle -g 0 -o table.mc");
    bgolly(&sandbox, "-a RuleLoader -s saved_table_a/ -m 0 -o golly.rle table.mc");
    assert_eq!(
        cells_of(&sandbox.read("golly.rle")).len(),
        cells_of(&sandbox.read("saved_table_a/saved_table_a.rle")).len()
    );
    assert!(!sandbox.ok("run escape.rle -g 0 -o -").contains(['\x1b', '\x07']));
}

#[test]
fn what_golly_reads_is_read() {
    let sandbox = Sandbox::with_faults();
    assert!(sandbox.json("run packed_a.zip -g 0")["population"].as_u64() > Some(0));
    assert_eq!(sandbox.json("run gun.rle --rule B3/S23- -g 0")["rule"], "B3/S23");
}

#[test]
fn a_sweep_of_the_plane_has_no_final_density() {
    let sandbox = Sandbox::new();
    let rows = |engine: &str| {
        sandbox
            .ok(&format!("sweep --size 16 --edges open --densities 0.4:0.4:0.1 --seed 1 -g 50 --engine {engine} -o -"))
    };
    assert!(rows("gpu") == rows("hashlife") && rows("hashlife").ends_with(",,\n"), "{}", rows("gpu"));
}
