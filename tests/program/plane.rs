//! The open plane: its engines, its files and its limits.

use crate::golly::bgolly;
use crate::{Sandbox, cells_of};

const GOLLY_PATTERNS: &str = "/usr/share/golly/Patterns";

/// Our writer numbers the nodes of equal trees alike.
fn nodes(macrocell: &str) -> Vec<&str> {
    macrocell.lines().filter(|line| !line.starts_with('#')).collect()
}

/// Both step the file, and Golly also reads what we have saved.
fn assert_agrees(sandbox: &Sandbox, file: &str, algorithm: &str, steps: u64) {
    let ours = sandbox.json(&format!("run {file} --engine hashlife -g {steps} -o ours.mc"));
    let end = &ours["generation"];
    let printed = bgolly(sandbox, &format!("-a {algorithm} -i {steps} -m {end} -o golly.mc {file}")).replace(',', "");
    assert!(printed.contains(&format!("{end}: {}", ours["population"])), "{file}: {printed}");
    bgolly(sandbox, &format!("-a {algorithm} -m 0 -o reread.mc ours.mc"));
    for theirs in ["golly.mc", "reread.mc"] {
        sandbox.ok(&format!("run {theirs} --engine hashlife -g 0 -o theirs.mc"));
        assert!(nodes(&sandbox.read("theirs.mc")) == nodes(&sandbox.read("ours.mc")), "{file}: {theirs}");
    }
}

#[test]
fn every_file_of_gollys_hashlife_folder_agrees() {
    let sandbox = Sandbox::new();
    let mut files = 0;
    for entry in std::fs::read_dir(format!("{GOLLY_PATTERNS}/HashLife")).expect("Golly's patterns are needed") {
        // An RLE file with no position is centred here and not by bgolly, so both start from our copy.
        let path = entry.unwrap().path().display().to_string();
        sandbox.ok(&format!("run {path} --engine hashlife -g 0 -o start.mc"));
        assert_agrees(&sandbox, if path.contains(".mc") { &path } else { "start.mc" }, "HashLife", 96);
        files += 1;
    }
    assert!(files > 20);
}

#[test]
fn random_rules_and_counts_of_steps_agree_with_golly() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(12);
    for (rule, algorithm) in [
        ("B3{}/S23", "HashLife"),
        ("B3-jq{}/S2-i34q", "HashLife"),
        ("B2/S34H", "HashLife"),
        ("B0123478/S01234678", "HashLife"),
        ("W110", "HashLife"),
        ("23/3{}/5", "Generations"),
        ("345/2/4", "Generations"),
    ] {
        let extra: String = "5678".chars().filter(|_| random.bool()).collect();
        let rule = rule.replace("{}", &extra);
        let seed = random.u32(..);
        sandbox
            .ok(&format!("run --engine hashlife --size 40 --density 0.4 --rule {rule} --seed {seed} -g 0 -o start.mc"));
        assert_agrees(&sandbox, "start.mc", algorithm, random.u64(1..300));
    }
}

#[test]
fn a_population_past_64_bits_is_exact_needs_no_adapter_and_survives_a_journal() {
    let sandbox = Sandbox::new();
    let breeder = format!("{GOLLY_PATTERNS}/Life/Breeders/breeder.lif");
    let run = format!("run {breeder} --engine hashlife --adapter none -g {} --json", 1u64 << 40);
    for report in [sandbox.ok(&format!("{run} --journal a.journal")), sandbox.ok("replay a.journal --json")] {
        assert!(
            report.contains(r#""population":1574122161887697318401,"#) && report.contains(r#""engine":"hashlife""#),
            "{report}"
        );
    }
    sandbox.refuses(&format!("{run} -o far.rle"), 1, "save it as macrocell");
    assert!(!sandbox.path("far.rle").exists());
}

#[test]
fn every_engine_gives_the_same_plane_and_a_saved_one_reopens_as_a_plane() {
    let sandbox = Sandbox::new();
    let soup = "--size 90 --seed 3 --soup islands --edges open";
    let [gpu, cpu, hashlife] = ["gpu", "cpu", "hashlife"].map(|engine| {
        assert_eq!(sandbox.json(&format!("run {soup} --engine {engine} -g 700 -o {engine}.rle"))["engine"], engine);
        sandbox.json(&format!("census {engine}.rle --engine {engine}"))["objects"].to_string()
    });
    assert!(gpu == hashlife && cpu == hashlife && gpu.contains("xs4_33"), "{gpu}\n{cpu}\n{hashlife}");
    for file in ["gpu.rle", "cpu.rle"] {
        assert_eq!(sandbox.read(file), sandbox.read("hashlife.rle"));
    }
    sandbox.ok("run gpu.rle -g 0 -o saved.mc.gz");
    assert_eq!(sandbox.json("run saved.mc.gz -g 0 -o again.rle")["edges"], "open");
    assert_eq!(cells_of(&sandbox.read("again.rle")), cells_of(&sandbox.read("gpu.rle")));
}

#[test]
fn a_pattern_too_wide_for_any_grid_runs_and_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("far.rle", "x = 0, y = 0\n2o$2o3999999$4000000b2o$4000000b2o!");
    sandbox.write("further.rle", "x = 0, y = 0\n2o$2o1000000000$1000000000b2o$1000000000b2o!");
    sandbox.write("further.lif", "#Life 1.06\n0 0\n0 1\n1 0\n1 1\n9000000 0\n9000000 1\n9000001 0\n9000001 1\n");
    for file in ["far.rle", "further.rle", "further.lif"] {
        sandbox.ok(&format!("run {file} -g 5 -o saved.rle"));
        assert_eq!(sandbox.json("run saved.rle -g 5")["population"], 8);
    }
}

#[test]
fn what_hashlife_cannot_do_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("beyond.rle", "#CXRLE Pos=4000000000000000000,0\nx = 1, y = 1\no!");
    for (arguments, status, cause) in [
        ("--rule B0/S -g 1", 2, "steps odd generations differently"),
        ("gun.rle --edges wrap -g 1", 2, "only the open plane"),
        ("gun.rle -g 9223372036854775808", 1, "no generation comes after"),
        ("beyond.rle -g 0", 1, "2^61"),
        ("--size 3000 --memory 1 -g 9", 1, "--memory"),
    ] {
        sandbox.refuses(&format!("run --engine hashlife {arguments}"), status, cause);
    }
}
