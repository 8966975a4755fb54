//! Agreement with bgolly, cell for cell.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};

use crate::{Sandbox, cells_of};

/// Runs bgolly, and returns what it printed.
pub fn bgolly(sandbox: &Sandbox, arguments: &str) -> String {
    let output = Command::new("bgolly")
        .args(arguments.split(' ').map(|word| word.replace("Larger_than_Life", "Larger than Life")))
        .current_dir(sandbox.path(""))
        .output()
        .expect("bgolly, from Golly, is needed");
    assert!(output.status.success(), "bgolly {arguments}: {}", String::from_utf8_lossy(&output.stdout));
    String::from_utf8(output.stdout).unwrap()
}

pub fn cropped(cells: Vec<(i64, i64, u32)>) -> Vec<(i64, i64, u32)> {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.first().map_or(0, |cell| cell.1);
    cells.into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect()
}

/// Golly gets the file that we saved, with the rule respelled as it was typed.
fn assert_agrees(rule: &str, algorithm: &str, edges: &str, random: &mut fastrand::Rng) {
    let sandbox = Sandbox::new();
    let width = random.u32(1..280);
    let height = random.u32(1..60);
    let seed = random.u32(..);
    let first = random.u32(..2);
    let steps = random.u32(1..3) * 8;
    sandbox.ok(&format!(
        "run --size {width}x{height} --rule {rule} --edges {edges} --density 0.3 --seed {seed} -g {first} -o start.rle"
    ));
    sandbox.run_on_both_engines(&format!("start.rle -g {steps}"));
    let start = sandbox.read("start.rle");
    let ours = cells_of(&sandbox.read("ours.rle"));
    let canonical = start.split_once("rule = ").unwrap().1.split(':').next().unwrap();
    sandbox.write("typed.rle", start.replace(canonical, rule));

    let context = format!("{rule} on {width}x{height}, {edges}, seed {seed}");
    for input in ["start.rle", "typed.rle"] {
        bgolly(&sandbox, &format!("-a {algorithm} -m {} -o golly.rle {input}", first + steps));
        assert_eq!(cropped(cells_of(&sandbox.read("golly.rle"))), cropped(ours.clone()), "{context}");
    }
    // Only macrocell output keeps the position, and QuickLife cannot write it.
    if algorithm != "QuickLife" {
        bgolly(&sandbox, &format!("-a {algorithm} -m {} -o golly.mc start.rle", first + steps));
        sandbox.ok("run golly.mc -g 0 -o placed.rle");
        assert_eq!(cells_of(&sandbox.read("placed.rle")), ours, "{context}");
    }
}

fn some(choices: &str, random: &mut fastrand::Rng) -> String {
    choices.split(' ').filter(|_| random.bool()).collect()
}

#[test]
fn totalistic_rules_agree() {
    let random = &mut fastrand::Rng::with_seed(1);
    for edges in ["wrap", "wrap", "dead"] {
        assert_agrees("B3/S23", "HashLife", edges, random);
    }
    let births = "1 2 3 4 5 6 7 8";
    let survivals = "0 1 2 3 4 5 6 7";
    for (b0, s8, algorithm, edges) in [
        ("", "", "HashLife", "wrap"),
        ("", "8", "HashLife", "dead"),
        ("0", "", "QuickLife", "wrap"),
        ("0", "8", "QuickLife", "wrap"),
    ] {
        let rule = format!("B{b0}{}/S{}{s8}", some(births, random), some(survivals, random));
        assert_agrees(&rule, algorithm, edges, random);
    }
}

#[test]
fn other_neighbourhoods_and_generations_agree() {
    let random = &mut fastrand::Rng::with_seed(2);
    let rules = [
        (format!("B2{}/S{}H", some("1 3 4 5 6", random), some("0 1 2 3 4 5 6", random)), "HashLife"),
        (format!("B0{}/S{}H", some("1 2 3 4 5 6", random), some("0 1 2 3 4 5", random)), "QuickLife"),
        (format!("B2{}/S{}V", some("1 3 4", random), some("0 1 2 3 4", random)), "HashLife"),
        (format!("{}/2{}/5", some("1 2 3 4 5", random), some("3 4 5", random)), "Generations"),
        (format!("{}/23/256", some("1 2 3 4 5", random)), "Generations"),
        ("12/2/4H".to_owned(), "Generations"),
        ("12-k/2-a3i/3".to_owned(), "Generations"),
    ];
    for (rule, algorithm) in rules {
        assert_agrees(&rule, algorithm, "wrap", random);
    }
}

#[test]
fn hensel_and_map_rules_agree() {
    let random = &mut fastrand::Rng::with_seed(3);
    let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    for _ in 0..3 {
        let mut half = || -> String {
            let chosen = letters
                .iter()
                .zip(1..)
                .map(|(letters, count)| (count, letters.chars().filter(|_| random.bool()).collect::<String>()));
            chosen
                .filter(|(_, letters)| !letters.is_empty())
                .map(|(count, letters)| format!("{count}{}{letters}", ["", "-"][letters.len() % 2]))
                .collect()
        };
        let rule = format!("B{}/S{}", half(), half());
        assert_agrees(&rule, "HashLife", "wrap", random);
    }
    for _ in 0..2 {
        let mut table: Vec<u8> = (0..64).map(|_| random.u8(..)).collect();
        table[0] &= 0x7f;
        assert_agrees(&format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(table)), "HashLife", "wrap", random);
    }
}

#[test]
fn an_open_plane_agrees_with_gollys_unbounded_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("run --size 60x40 --edges open --density 0.4 --seed 5 -g 0 -o start.rle");
    sandbox.run_on_both_engines("--size 60x40 --edges open --density 0.4 --seed 5 -g 2000");
    bgolly(&sandbox, "-a HashLife -m 2000 -o golly.mc start.rle");
    sandbox.ok("run golly.mc --edges open -g 0 -o placed.rle");
    assert_eq!(cells_of(&sandbox.read("placed.rle")), cells_of(&sandbox.read("ours.rle")));
}

#[test]
fn golly_reads_every_format_that_we_write() {
    let sandbox = Sandbox::new();
    sandbox.ok("run gun.rle -g 45 -o ours.rle");
    for name in ["a.cells", "a.lif", "a.rle.gz", "a.cells.gz", "a.lif.gz"] {
        sandbox.ok(&format!("run gun.rle -g 45 -o {name}"));
        bgolly(&sandbox, &format!("-m 0 -o golly.rle {name}"));
        assert_eq!(
            cropped(cells_of(&sandbox.read("golly.rle"))),
            cropped(cells_of(&sandbox.read("ours.rle"))),
            "{name}"
        );
    }
}
