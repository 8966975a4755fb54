//! Tables, Larger than Life and the surfaces, against bgolly and through a journal.

use crate::golly::{bgolly, cropped};
use crate::{Sandbox, cells_of};

/// Both programs step the soup that `world` describes.
fn assert_agrees(sandbox: &Sandbox, world: &str, algorithm: &str, steps: u32) {
    sandbox.ok(&format!("run {world} --seed 1 -g 0 -o start.rle"));
    if world.contains("hashlife") {
        sandbox.ok(&format!("run start.rle --engine hashlife -g {steps} -o ours.rle"));
    } else {
        sandbox.run_on_both_engines(&format!("start.rle -g {steps}"));
    }
    bgolly(sandbox, &format!("-a {algorithm} -s ./ -m {steps} -o golly.rle start.rle"));
    assert_eq!(cropped(cells_of(&sandbox.read("golly.rle"))), cropped(cells_of(&sandbox.read("ours.rle"))), "{world}");
}

#[test]
fn every_surface_agrees() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(1);
    for edges in ["shifted-x:7", "shifted-y:-3", "klein-x:1", "klein-y", "cross", "sphere", "tube-x", "strip-y"] {
        let (width, height) = (2 * random.u32(1..30), random.u32(1..40));
        let size = if edges == "sphere" { format!("{width}") } else { format!("{width}x{height}") };
        assert_agrees(&sandbox, &format!("--size {size} --edges {edges} --density 0.4"), "QuickLife", 16);
    }
}

#[test]
fn larger_than_life_agrees() {
    let sandbox = Sandbox::new();
    for world in [
        "--size 150x41 --rule Bosco",
        "--size 14x90 --rule R7,C4,M0,S20..60,B30..40,NN --edges dead --density 0.3",
        "--size 30 --rule R3,C0,M1,S9..17,B10..14,NC --edges open --density 0.4",
    ] {
        assert_agrees(&sandbox, world, "Larger_than_Life", 9);
    }
}

#[test]
fn random_tables_agree_under_every_symmetry() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(2);
    let kinds = [
        ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
        ("Moore", 8, "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect permute"),
        ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect"),
        ("oneDimensional", 2, "none reflect"),
    ];
    for (neighbourhood, count, symmetries) in kinds {
        for symmetry in symmetries.split(' ') {
            let mut text = format!(
                "@RULE Random\n@TABLE\nn_states:4\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\nvar b={{3,1}}\nvar a={{2,1,3}}\n"
            );
            text.extend((0..=count).map(|place| format!("var any{place}={{0,1,2,3}}\n")));
            for _ in 0..8 {
                let mut fields: Vec<String> = (0..=count).map(|place| format!("any{place}")).collect();
                for field in ["b", "b", "0", "a"] {
                    fields[random.usize(..=count)] = field.to_owned();
                }
                text += &format!("{},{}\n", fields.join(","), random.choice(["0", "2", "a"]).unwrap());
            }
            sandbox.write("Random.rule", text);
            assert_agrees(&sandbox, "--size 24 --rule Random.rule --density 0.6 --engine hashlife", "RuleLoader", 4);
        }
    }
}

#[test]
fn the_built_in_rules_are_gollys() {
    let sandbox = Sandbox::new();
    for (rule, algorithm) in [
        ("WireWorld", "RuleLoader"),
        ("Langtons-Ant", "RuleLoader"),
        ("LifeHistory", "RuleLoader"),
        ("Nobili32", "JvN"),
    ] {
        sandbox.ok(&format!("run --size 90 --rule {rule} --density 0.7 --seed 1 --engine hashlife -g 0 -o start.rle"));
        sandbox.ok(&format!("run start.rle --rule {rule} --engine hashlife -g 6 -o ours.rle"));
        bgolly(&sandbox, &format!("-a {algorithm} -s /usr/share/golly/Rules/ -m 6 -o golly.rle start.rle"));
        assert_eq!(
            cropped(cells_of(&sandbox.read("golly.rle"))),
            cropped(cells_of(&sandbox.read("ours.rle"))),
            "{rule}"
        );
    }
}

#[test]
fn a_journal_holds_its_table() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Spread.rule",
        "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n2,0,0,0,0,1",
    );
    let population =
        sandbox.json("run --size 40 --rules . --rule Spread -g 5 --journal a.journal")["population"].clone();
    std::fs::remove_file(sandbox.path("Spread.rule")).unwrap();
    assert_eq!(sandbox.json("replay a.journal -o a.rle")["rule"], "Spread");
    assert_eq!(sandbox.json("run a.rle -g 0")["population"], population);
    sandbox.refuses("run --rule Spread -g 1", 2, "Spread.rule");
    sandbox.refuses("run --rule Bosco --engine hashlife -g 1", 2, "range");
}
