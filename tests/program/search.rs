//! `search`, its files, and the guns that `identify` must tell apart.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Process, Sandbox, cells_of, wait_for};

const SEARCH: &str = "search --root k_toruslife01";

#[test]
fn a_tally_is_written_as_json_as_csv_and_as_a_haul() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("{SEARCH} --soups 60 -o a.csv"));
    assert_eq!([&report["rule"], &report["symmetry"], &report["soups"]], [&json!("B3/S23"), &json!("C1"), &json!(60)]);
    let tie = report["objects"].as_array().unwrap().iter().find(|object| object["name"] == "ship-tie").unwrap();
    assert_eq!((&tie["first_soup"], &tie["seed"]), (&json!(53), &json!("k_toruslife0153")));
    let csv = sandbox.read("a.csv");
    assert!(csv.starts_with("apgcode,name,count,first_soup,seed\n") && csv.contains("\nxs4_33,block,"), "{csv}");
    let census = sandbox.json("census --soup catagolue:k_toruslife0153 --until-settled");
    assert!(census["objects"].as_array().unwrap().iter().any(|object| object["name"] == "ship-tie"));

    sandbox.ok(&format!("{SEARCH} --soups 60 -o a.txt"));
    let head = "@MD5 94ef7ca3462b4fe6fb30e256aad9c338\n@ROOT k_toruslife01\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 60\n";
    let haul = sandbox.read("a.txt");
    assert!(haul.contains(head) && haul.contains("@SAMPLE_SOUPIDS\n") && haul.contains("\nxs4_33 0 1 2 "), "{haul}");
    sandbox.ok("run --soup catagolue:k_toruslife010 --symmetry C2_1 -g 0 -o soup.rle");
    assert!(cells_of(&sandbox.read("soup.rle")).len() == 273 && sandbox.read("soup.rle").contains("--symmetry C2_1"));
}

#[test]
#[cfg(unix)]
fn a_state_survives_a_kill_and_ctrl_c_gives_the_tally_so_far() {
    let sandbox = Sandbox::new();
    let soups_in_state = || {
        let state = std::fs::read(sandbox.path("state")).ok();
        state.map_or(0, |bytes| serde_json::from_slice::<Value>(&bytes).unwrap()["soups"].as_u64().unwrap())
    };
    let start = |arguments: &str| {
        Process(sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    };
    let mut first = start(&format!("{SEARCH} --state state"));
    wait_for("some soups", || soups_in_state() > 0);
    first.0.kill().unwrap();
    first.0.wait().unwrap();

    let before = soups_in_state();
    let mut second = start("search --state state --json");
    wait_for("more soups", || soups_in_state() > before);
    crate::signal(&second.0, "-INT");
    let report: Value = serde_json::from_slice(&second.output().stdout).unwrap();
    assert_eq!(report["soups"], soups_in_state());
    assert_eq!(report["objects"], sandbox.json(&format!("{SEARCH} --soups {}", report["soups"]))["objects"]);
}

#[test]
fn searches_add_up_unless_they_share_soups() {
    let sandbox = Sandbox::new();
    let blocks = |arguments: &str| {
        let report = sandbox.json(&format!("search {arguments}"));
        let block = report["objects"].as_array().unwrap().iter().find(|object| object["name"] == "block");
        block.unwrap()["count"].as_u64().unwrap()
    };
    let apart = blocks("--root a1 --soups 40 --state a") + blocks("--root b --soups 30 -o b.json");
    assert_eq!(blocks("--sum a b.json -o sum.json"), apart);
    sandbox.ok("search --root a12 --soups 5 --state c");
    sandbox.ok("search --root d --soups 5 --symmetry D8_1 --state d");
    sandbox.refuses("search --sum sum.json a", 1, "soups in common");
    sandbox.refuses("search --sum a c", 1, "soups in common");
    sandbox.refuses("search --sum a d", 1, "D8_1");
    sandbox.refuses("search --state sum.json", 1, "a sum of several");
}

#[test]
fn bad_input_is_refused_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SEARCH} --soups 20 --state state"));
    let good = sandbox.read("state");
    for other in ["--root b", "--rule B36/S23", "--symmetry C2_1"] {
        sandbox.refuses(&format!("search {other} --soups 30 --state state"), 1, "another search");
    }
    sandbox.refuses("search --soups 10 --state state", 1, "has 20 soups already");
    sandbox.refuses("search --soups 30 --state state -o state", 2, "the same place");
    assert_eq!(sandbox.read("state"), good);
    for damaged in [good.replace("\"soups\":20", "\"soups\":21"), good[..good.len() / 2].to_owned(), String::new()] {
        sandbox.write("state", &damaged);
        sandbox.refuses("search --soups 30 --state state", 1, "damaged");
        assert_eq!(sandbox.read("state"), damaged);
    }
    sandbox.refuses("search --rule B2/S --state new", 1, "explode");
    assert!(!sandbox.path("new").exists());
    sandbox.refuses("search --rule 345/2/4", 2, "more than two states");
    sandbox.refuses("run --soup catagolue:a --seed 1 -g 1", 2, "its own seed");
}

#[test]
fn a_gun_has_the_period_of_its_cells_and_only_its_own_name() {
    let sandbox = Sandbox::new();
    for (name, period, growth) in
        [("barrels_a", 30, 15), ("gun_period_a", 60, 5), ("gun_name_a", 30, 10), ("gun_long_a", 690, 115)]
    {
        let gun = sandbox.json(&format!("identify {}/tests/guns/{name}.rle", env!("CARGO_MANIFEST_DIR")));
        assert_eq!(
            json!([gun["kind"], gun["period"], gun["growth"], gun["name"]]),
            json!(["gun", period, growth, null]),
            "{name}"
        );
    }
    assert_eq!(sandbox.json("identify gun.rle")["name"], "Gosper glider gun");
}
