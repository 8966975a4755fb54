//! The subcommands, from their arguments to their output and their exit status.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::{Sandbox, assert_refusal, cells_of, wait_for};

#[test]
fn each_case_gives_its_population_or_is_refused() {
    let sandbox = Sandbox::new();
    let cases = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    for row in std::fs::read_to_string(cases.join("expected.tsv")).unwrap().lines().skip(1) {
        let [file, size, steps, population, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        std::fs::copy(cases.join(file), sandbox.path(file)).unwrap();
        let arguments = format!("run {file} --size {size} --generations {steps}");
        match population.parse::<u64>() {
            Ok(population) => assert_eq!(sandbox.json(&arguments)["population"], population, "{file}"),
            Err(_) => sandbox.refuses(&arguments, 1, file),
        }
    }
}

#[test]
fn the_json_of_a_run_has_its_keys() {
    let sandbox = Sandbox::new();
    let soup = sandbox.json("run --generations 0");
    assert_eq!(
        [&soup["width"], &soup["height"], &soup["rule"], &soup["generation"]],
        [&json!(4096), &json!(4096), &json!("B3/S23"), &json!(0)]
    );
    assert!((soup["population"].as_f64().unwrap() / 4096f64.powi(2) - 0.2).abs() < 0.001);
    assert_eq!(sandbox.json(&format!("run --generations 0 --seed {}", soup["seed"]))["population"], soup["population"]);

    let gun = sandbox.json("--kernel portable run gun.rle --size 200x100 --generations 120");
    assert!(gun["seed"].is_null() && gun["seconds"].as_f64().unwrap() > 0.0 && gun["population"] == 56);
}

#[test]
fn a_saved_world_reopens_as_itself() {
    let sandbox = Sandbox::new();
    for world in ["--size 131x77", "--size 90x50 --edges dead --rule StarWars", "--size 40x33 --rule B03/S23"] {
        sandbox.ok(&format!("run {world} --seed 3 --generations 11 --output half.rle.gz"));
        sandbox.ok("run half.rle.gz --generations 12 --output twice.rle");
        sandbox.ok(&format!("run {world} --seed 3 --generations 23 --output once.rle"));
        assert_eq!(sandbox.read("twice.rle").replace("#N half.rle.gz\n", ""), sandbox.read("once.rle"), "{world}");
    }
    let recipe = "#C From the soup of: torus-life --size 40x33 --rule B03/S23 --density 0.2 --seed 3";
    assert!(
        sandbox
            .read("once.rle")
            .starts_with(&format!("#CXRLE Pos=-20,-16 Gen=23\n{recipe}\nx = 40, y = 33, rule = B03/S23:T40,33\n"))
    );
}

#[test]
fn a_pattern_can_come_through_a_pipe_and_a_lossy_format_says_so() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run - --size 16 --generations 1 --output out.cells");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"OOO").unwrap();
    assert!(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap().contains("drops the rule"));
    assert_eq!(sandbox.read("out.cells"), "!Name: \nO\nO\nO\n");
}

#[test]
fn bad_input_gets_one_sentence_and_the_right_status() {
    let sandbox = Sandbox::new();
    for (arguments, status, cause) in [
        ("run", 2, "--generations"),
        ("run -g -1", 2, "--generations"),
        ("run -g 1 --sise 5", 2, "--size"),
        ("run -g 1 --size 0", 2, "each side"),
        ("run -g 1 --density 35", 2, "35%"),
        ("run -g 1 --rule B9/S23", 2, "only 8 neighbours"),
        ("run -g 1 --rule M1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 --edges open", 2, "needs a bounded grid"),
        ("run gun.rle -g 1 --seed 1", 2, "cannot be used with"),
        ("--size 64 run -g 1", 2, "after the command"),
        ("run -g 1 -o out.txt", 2, ".rle"),
        ("run -g 1 -o a.rle --journal a.rle", 2, "overwrite the journal"),
        ("run -g 99999999999 -o nowhere/out.rle", 1, "cannot write nowhere/out.rle"),
        ("run -g 99999999999 --rule /2/3 --size 8 -o out.cells", 1, "3 states"),
        ("run -g 18446744073709551615 --size 8", 1, "no generation comes after"),
        ("run missing.rle -g 1", 1, "missing.rle"),
        ("run gun.rle -g 1 --size 20", 1, "36x9, too large for the 20x20 torus"),
        ("run -g 1 --size 2000000 --engine gpu", 1, "931.3 GiB"),
        ("run -g 1 --size 2000000 --journal new.journal", 1, "the largest square that fits"),
        ("run -g 1 --adapter nonesuch", 1, "torus-life adapters"),
        ("render -o a.jpg", 2, ".png, .gif, .mp4 or .webm"),
        ("render -o a.png --resolution 70000x1", 2, "resolution"),
        ("render -o a.png --zoom 0", 2, "zoom"),
        ("render -o a.gif -g 9 --until 3", 2, "before its start"),
        ("render -o a.gif --until 99999", 2, "limit of 10,000"),
        ("render -o a.gif --until 9 --resolution 5000x9", 2, "4096 pixels"),
        ("sweep --densities 0.5:0.1:0.1 -g 1 -o a.csv", 2, "lower first"),
        ("sweep --densities 0:1:0 -g 1 -o a.csv", 2, "step"),
        ("sweep --densities 0:1:0.001 --repeats 9999 -g 1 -o a.csv", 2, "limit"),
        ("bench --seconds 0", 2, "seconds"),
        ("replay gun.rle", 1, "not a torus-life journal"),
        ("", 1, "no display"),
    ] {
        sandbox.refuses(arguments, status, cause);
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1, "a refusal leaves no file behind");

    let mut without_drivers = sandbox.command("run -g 1 --engine gpu");
    without_drivers
        .env("WGPU_BACKEND", "vulkan")
        .env("VK_ICD_FILENAMES", "/nonexistent")
        .env("VK_DRIVER_FILES", "/nonexistent");
    assert_refusal(&without_drivers.output().unwrap(), 1, "no graphics adapter");
}

fn picture(sandbox: &Sandbox, name: &str) -> (u32, Vec<[u8; 3]>) {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(std::fs::read(sandbox.path(name)).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut bytes).unwrap().width, bytes.as_chunks().0.to_vec())
}

#[test]
fn render_draws_the_cells_that_run_saves() {
    let sandbox = Sandbox::new();
    let view = "gun.rle -g 75 --theme dark --resolution 640x480 --center -3,4 --zoom 4";
    sandbox.ok("run gun.rle -g 75 -o gun75.rle");
    sandbox.ok(&format!("render {view} -o plain.png"));
    sandbox.ok(&format!("render {view} -o overlay.png --overlay"));
    let (width, plain) = picture(&sandbox, "plain.png");
    let (_, overlaid) = picture(&sandbox, "overlay.png");
    let lit = (0..640 * 480).filter(|&i| i % 4 == 0 && i / 640 % 4 == 0 && plain[i as usize][0] > 128);
    let drawn: Vec<_> = lit.map(|i| (i % 640 / 4 - 80 - 3, i / 640 / 4 - 60 + 4, 1)).collect();
    assert_eq!((width, drawn), (640, cells_of(&sandbox.read("gun75.rle"))));
    // Between the bars, the middle of the view is 16 pixels higher.
    let is_same = |y: usize| plain[(y + 16) * 640..][60..640] == overlaid[y * 640..][60..640];
    assert!((150..290).all(is_same) && !is_same(20) && !is_same(440));
}

#[test]
fn bench_sets_each_kind_of_world_beside_life_once_its_cells_are_checked() {
    let report = Sandbox::new().json("bench --ratios --size 256 --depth 2 --seconds 0.01");
    let rows = report["rows"].as_array().unwrap();
    assert_eq!((rows.len(), &rows[1]["size"]), (9, &"241x241".into()));
    for row in rows {
        let [own, life, share, verified] =
            ["cell_updates_per_second", "life_cell_updates_per_second", "share", "cells_verified"]
                .map(|key| row[key].as_f64().unwrap());
        assert!(own > 0.0 && verified > 0.0 && (own / life / share - 1.0).abs() < 1e-9, "{row}");
    }
}

#[test]
fn bench_reports_verified_figures_and_a_row_for_each_frame() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("bench --size 700x300 --seconds 0.2 --rewind --output frames.csv");
    let figure = |key: &str| report[key].as_f64().filter(|figure| *figure > 0.0).expect(key);
    // Four checks, of 27 patches of 128x128 cells each.
    assert_eq!(["width", "height", "cells_verified"].map(figure), [700.0, 300.0, 4.0 * 27.0 * 128.0 * 128.0]);
    assert!(
        ["cell_updates_per_second", "recorded_share", "step_back_ms_p50"]
            .map(figure)
            .iter()
            .all(|figure| figure.is_finite())
    );

    let csv = sandbox.read("frames.csv");
    assert_eq!(csv.lines().next(), Some("frame,seconds,frame_ms,generation"));
    let mut times: Vec<f64> = csv.lines().skip(1).map(|row| row.split(',').nth(2).unwrap().parse().unwrap()).collect();
    times.sort_by(f64::total_cmp);
    let frames = times.len() as f64;
    let seconds = times.iter().sum::<f64>() / 1e3;
    assert!(figure("frames") == frames && (figure("fps") * seconds / frames - 1.0).abs() < 1e-6);
    assert!((figure("frame_ms_p50") - times[(times.len() - 1) / 2]).abs() < 1e-6);
    assert!(sandbox.json("adapters").as_array().unwrap().iter().any(|adapter| adapter["name"] == report["adapter"]));
}

#[test]
fn until_settled_stops_at_the_first_settled_generation() {
    let sandbox = Sandbox::new();
    sandbox.write("diehard.rle", "6bo$2o$bo3b3o!");
    sandbox.write("row.rle", "10o!");
    let outcome = |arguments: &str| {
        let report = sandbox.json(&format!("run {arguments} --size 64 --until-settled"));
        (report["generation"].as_u64().unwrap(), report["period"].as_u64())
    };
    assert_eq!(outcome("diehard.rle -g 9999"), (130, Some(1)));
    assert_eq!(outcome("row.rle -g 9999"), (2, Some(15)));
    assert_eq!(outcome("diehard.rle -g 50"), (50, None));
}

#[test]
fn a_sweep_finds_the_density_of_ash() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep --size 1024 --densities 0:100%:50% --repeats 2 --seed 7 --generations 12000 --output ash.csv");
    let csv = sandbox.read("ash.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    let heads: Vec<_> = rows.iter().map(|row| row[..3].join(" ")).collect();
    assert_eq!(
        heads,
        ["density seed generation", "0 7 12000", "0 8 12000", "0.5 7 12000", "0.5 8 12000", "1 7 12000", "1 8 12000"]
    );
    let density = rows[3..5].iter().map(|row| row[3].parse::<f64>().unwrap()).sum::<f64>() / 2.0 / 1024f64.powi(2);
    assert!((density - 0.0287).abs() < 0.0006, "{density}");
    assert_eq!([rows[0][3], rows[1][3], rows[6][3]], ["population", "0", "0"]);
}

#[test]
#[cfg(unix)]
fn an_interrupted_sweep_keeps_its_finished_rows() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("sweep --size 256 --densities 0.3:0.3:1 --repeats 100000 -g 800 -o a.csv");
    let mut child = crate::Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    wait_for("three rows", || sandbox.path("a.csv").exists() && sandbox.read("a.csv").lines().count() > 3);
    crate::signal(&child.0, "-INT");
    assert_refusal(&child.output(), 1, "interrupted");
    let csv = sandbox.read("a.csv");
    assert!(csv.ends_with('\n') && csv.lines().all(|row| row.split(',').count() == 6));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(Sandbox::new().ok(&format!("completions {shell}")).contains("until-settled"));
    }
}

#[test]
fn bench_is_one_fixed_workload_and_compares_with_the_first_release() {
    let sandbox = Sandbox::new();
    let earlier = r#"{"adapter":"other\u001b","backend":"vulkan","width":64,"height":64,"rule":"B3/S23","seed":5,
        "generations_per_second":0.5,"fps":2.0,"fps_1_percent_low":1.0,"generations_per_second_while_drawing":0.0}"#;
    sandbox.write("earlier.json", format!("\u{feff}{earlier}\r\n"));
    let arguments = "bench --size 256 --seconds 0.05 --compare earlier.json";
    let report = sandbox.json(arguments);
    assert_eq!((report["seed"].as_u64(), report["earlier"]["fps"].as_f64()), (Some(1), Some(2.0)));
    assert_eq!(report["version"], env!("CARGO_PKG_VERSION"));
    let mut repeats: Vec<_> = report["repeats"].as_array().unwrap().iter().map(|rate| rate.as_f64().unwrap()).collect();
    repeats.sort_by(f64::total_cmp);
    assert_eq!((repeats.len(), Some(repeats[2])), (5, report["generations_per_second"].as_f64()));

    let table = sandbox.ok(arguments);
    assert!(table.contains("another world: 64x64, B3/S23") && table.contains("another adapter: other?"), "{table}");
    sandbox.refuses("bench --compare gun.rle", 1, "gun.rle cannot be read as the output of `bench --json`");
}
