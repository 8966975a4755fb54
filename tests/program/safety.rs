//! Signals, clashing paths and closed pipes lose no work.

use std::process::Stdio;

use crate::{Process, Sandbox, cells_of, signal, wait_for};

const ENDLESS: &str = "run --size 64 --seed 1 -g 1000000000000";

fn has_rows(sandbox: &Sandbox, name: &str, rows: usize) -> bool {
    std::fs::read_to_string(sandbox.path(name)).is_ok_and(|text| text.lines().count() > rows)
}

#[test]
fn nohup_protects_a_run_and_no_partial_file_replaces_another() {
    let sandbox = Sandbox::new();
    sandbox.write("a.partial.rle", "of another run");
    let script = format!("trap '' HUP; exec \"$PROGRAM\" {ENDLESS} --populations p.csv -o a.rle");
    let mut run = Process(sandbox.shell_command(&script).stderr(Stdio::piped()).spawn().unwrap());
    wait_for("the first rows", || has_rows(&sandbox, "p.csv", 1));
    signal(&run.0, "-HUP");
    let rows = sandbox.read("p.csv").lines().count();
    wait_for("many more rows", || has_rows(&sandbox, "p.csv", 3 * rows + 5000));
    assert!(run.0.try_wait().unwrap().is_none());

    signal(&run.0, "-TERM");
    assert!(String::from_utf8_lossy(&run.output().stderr).contains("saved as a.partial-2.rle"));
    assert_eq!(sandbox.read("a.partial.rle"), "of another run");
    assert!(!cells_of(&sandbox.read("a.partial-2.rle")).is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn one_interruption_lets_the_final_save_finish() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    let mut command = sandbox.command("run --size 6000 --density 0.5 --seed 1 -g 0 -o out/a.rle --json");
    let mut run = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let is_being_written = |file: std::fs::DirEntry| {
        let is_the_output = file.path().read_link().is_ok_and(|target| target.starts_with(sandbox.path("out")));
        is_the_output && file.path().metadata().is_ok_and(|metadata| metadata.len() > 0)
    };
    wait_for("the save", || {
        std::fs::read_dir(format!("/proc/{}/fd", run.0.id())).unwrap().flatten().any(is_being_written)
    });
    signal(&run.0, "-INT");
    assert!(run.output().status.success() && sandbox.read("out/a.rle").ends_with("!\n"));
}

#[test]
fn a_world_that_its_format_cannot_hold_is_kept_as_macrocell() {
    let sandbox = Sandbox::new();
    sandbox.refuses("run gun.rle -g 1000000000000 -o a.cells", 1, "saved as a.partial.mc");
    assert_eq!(sandbox.json("run a.partial.mc -g 0")["generation"], 1_000_000_000_000u64);
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.ok("render gun.rle --resolution 9x9 -o me.png");
    sandbox.write("b.txt", sandbox.ok("bench --size 64 --seconds 0.01 --json"));
    let before = ["me.png", "b.txt"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    sandbox.refuses("render --size 64 --soup picture:me.png -o ./me.png", 1, "it is the input");
    sandbox.refuses("bench --size 64 --compare b.txt --output b.txt", 1, "it is the input");
    sandbox.refuses("sweep --size 8 --densities 0:1:1 -g 1 -o t.txt --plot ./t.txt", 2, "same place");
    sandbox.refuses("run gun.rle -g 1 -o - --populations /dev/stdout", 2, "same place");
    sandbox.refuses("run gun.rle -g 1 --journal j.txt --populations ./j.txt", 2, "overwrite the journal");
    assert_eq!(["me.png", "b.txt"].map(|name| std::fs::read(sandbox.path(name)).unwrap()), before);
}

#[test]
fn a_continued_journal_says_so_and_keeps_its_earlier_populations() {
    let sandbox = Sandbox::new();
    let said = |arguments: &str| String::from_utf8(sandbox.command(arguments).output().unwrap().stderr).unwrap();
    assert!(said("run gun.rle -g 30 --journal a.journal --populations p.csv").contains("new journal, a.journal."));
    assert!(said("run -g 20 --journal a.journal --populations p.csv").contains("from generation 30"));
    assert!(said("run -g 0 --journal a.jornal").contains("new journal, a.jornal, with a random soup"));
    assert_eq!(sandbox.read("p.csv"), sandbox.ok("run gun.rle -g 50 --populations -"));
}

#[test]
fn a_reader_that_leaves_ends_only_its_own_output() {
    let sandbox = Sandbox::new();
    let without_reader = |arguments: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    without_reader("sweep --size 16 --densities 0.2:0.4:0.1 -g 1 -o - --plot p.svg");
    without_reader("run gun.rle -g 2000 --populations - -o a.rle");
    assert!(sandbox.read("p.svg").contains("</svg>") && sandbox.read("a.rle").contains("Gen=2000"));
    assert_eq!(without_reader(&format!("{ENDLESS} --populations -")), "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_video_leaves_no_temporary_file_and_names_a_folder_that_it_cannot_use() {
    let sandbox = Sandbox::new();
    let video = |folder: &str| {
        let mut command = sandbox.command("render gun.rle --resolution 64x64 --until 9000 -o a.mp4");
        Process(command.env("TMPDIR", sandbox.path(folder)).stderr(Stdio::piped()).spawn().unwrap())
    };
    assert!(String::from_utf8_lossy(&video("missing").output().stderr).contains("missing: No such file"));

    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let render = video("tmp");
    let is_temporary =
        |file: std::fs::DirEntry| file.path().read_link().is_ok_and(|to| to.starts_with(sandbox.path("tmp")));
    wait_for("the video", || {
        std::fs::read_dir(format!("/proc/{}/fd", render.0.id())).unwrap().flatten().any(is_temporary)
    });
    drop(render);
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn tuning_that_is_stopped_prints_what_it_has_found() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("bench --size 256 --rule /2/3 --seconds 3600 --tune");
    let mut bench = Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let records = || serde_json::from_slice(&std::fs::read(sandbox.path("data/torus-life/tuning.json")).ok()?).ok();
    let has_a_timing = |records: serde_json::Map<_, _>| records.values().any(|record| record["beaten"][0].is_object());
    wait_for("a timing", || records().is_some_and(has_a_timing));
    signal(&bench.0, "-INT");
    let printed = String::from_utf8(bench.output().stdout).unwrap();
    assert!(printed.starts_with("Candidates") && printed.lines().count() > 1, "{printed}");
}
