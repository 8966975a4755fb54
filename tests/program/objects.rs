//! `census`, `identify`, soups with a shape, and `run --populations`.

use serde_json::json;

use super::{Sandbox, cells_of};

#[test]
fn identify_takes_a_file_or_an_apgcode() {
    let sandbox = Sandbox::new();
    let essence = |arguments: &str| {
        let found = sandbox.json(&format!("identify {arguments}"));
        json!(["apgcode", "name", "period", "dx", "dy"].map(|key| &found[key]))
    };
    assert_eq!(essence("xq4_153"), json!(["xq4_153", "glider", 4, 1, -1]));
    assert_eq!(essence("gun.rle"), json!([null, "Gosper glider gun", 30, 0, 0]));
    assert_eq!(essence("xp2_7 --rule B/S"), json!([null, null, null, null, null]));
    sandbox.write("code.txt", "\u{feff}\r\n XP2_7E \r\n");
    assert_eq!(essence("code.txt"), json!(["xp2_7e", "toad", 2, 0, 0]));
    assert!(sandbox.ok("identify xp2_7").ends_with("a = 1, b = 2\n.b.\nbab\n.b.\n"));
    assert_eq!(sandbox.json("run xq4_6frc/B36/S23 --size 64 -g 0")["rule"], "B36/S23");
    sandbox.refuses("identify xs5_33", 1, "has 4 cells, not 5");
    sandbox.refuses("identify nothing.rle", 1, "cannot open nothing.rle");
}

#[test]
fn census_accounts_for_every_cell() {
    let sandbox = Sandbox::new();
    // Its ash is well known: 8 blocks, 6 gliders, 4 beehives, 4 blinkers, a boat, a loaf and a ship.
    sandbox.write("r.rle", "b2o$2o$bo!");
    let census = sandbox.json("census r.rle --size 256 --edges open --until-settled -o ash.csv");
    let objects: Vec<_> = census["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|kind| format!("{} {}", kind["count"], kind["name"].as_str().unwrap()))
        .collect();
    assert_eq!(objects, ["8 block", "6 glider", "4 blinker", "4 beehive", "1 loaf", "1 boat", "1 ship"]);
    assert_eq!([&census["population"], &census["unsettled_cells"]], [116, 0]);
    assert!(sandbox.read("ash.csv").starts_with("apgcode,name,count,period,x,y\nxs4_33,block,8,1,"));

    assert!(sandbox.ok("census r.rle --size 64 -o none.csv").contains("Population 5, of which 5 unsettled"));
    assert_eq!(sandbox.read("none.csv"), "apgcode,name,count,period,x,y\n");
    sandbox.refuses("census --size 64 --rule /2/3", 1, "more than two states");
    sandbox.refuses("census --size 64 --rule B03/S23", 1, "B0");
}

#[test]
fn a_picture_shapes_a_soup_and_bad_shapes_are_refused() {
    let sandbox = Sandbox::new();
    let pixel = |x: u32, y: u32| image::Rgba(if x == y { [255; 4] } else { [255, 255, 255, 0] });
    image::RgbaImage::from_fn(8, 6, pixel).save(sandbox.path("line.png")).unwrap();
    sandbox.ok("run --size 8x10 --soup picture:line.png --density 1 -g 0 -o line.rle --journal a.journal");
    assert_eq!(cells_of(&sandbox.read("line.rle")), (0..6).map(|at| (at - 4, at - 3, 1)).collect::<Vec<_>>());
    std::fs::remove_file(sandbox.path("line.png")).unwrap();
    assert_eq!(sandbox.json("replay a.journal")["population"], 6);

    sandbox.refuses("run -g 0 --soup picture:line.png", 1, "cannot read line.png");
    sandbox.refuses("run -g 0 --soup picture:gun.rle", 1, "as a PNG");
    sandbox.refuses("run -g 0 --soup lakes", 2, "is not a soup");
    sandbox.refuses("run -g 0 --symmetry C3", 2, "is not a symmetry");
    sandbox.refuses("run -g 0 --size 64x32 --symmetry d8_1", 2, "needs a square grid");
    sandbox.refuses("run gun.rle -g 0 --soup islands", 2, "cannot be used with");
}

#[test]
fn populations_has_a_row_for_every_generation() {
    let sandbox = Sandbox::new();
    // The second starts too full for the host to step, and thins out on the way.
    for (world, steps) in [("gun.rle --size 60x50", 600), ("--size 400 --density 0.4 --seed 1", 40)] {
        let table = sandbox.ok(&format!("run {world} -g {steps} --populations -"));
        let rows: Vec<_> = table.lines().collect();
        assert_eq!((rows[0], rows.len()), ("generation,population", steps + 2));
        for generation in [1, steps - 1] {
            let population = &sandbox.json(&format!("run {world} -g {generation}"))["population"];
            assert_eq!(rows[generation + 1], format!("{generation},{population}"));
        }
    }
    sandbox.write("a.rle", "2o$o!");
    sandbox.ok("run a.rle --size 64 -g 1000 --until-settled --populations p.csv");
    assert_eq!(sandbox.read("p.csv"), "generation,population\n0,3\n1,4\n");
    sandbox.refuses("run a.rle -g 1 --populations - -o -", 2, "the same place");
}
