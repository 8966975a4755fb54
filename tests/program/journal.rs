//! Journals on the command line: continuing, replaying, and surviving a kill.

use std::process::Stdio;
use std::time::Duration;

use crate::{Sandbox, assert_refusal, cells_of, wait_for};

/// It never settles, so no engine finishes a long run at once.
const WORLD: &str = "--size 300x200 --seed 4 --density 0.4 --rule B34/S34";

#[test]
fn a_journal_is_continued_and_replayed_but_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run {WORLD} -g 100 --journal a.journal"));
    assert_eq!(sandbox.json("run -g 50 --journal a.journal")["generation"], 150);
    let bytes = std::fs::read(sandbox.path("a.journal")).unwrap();
    sandbox.refuses("run -g 1 --size 64 --journal a.journal", 2, "holds a world already");
    sandbox.refuses("run gun.rle -g 1 --journal a.journal", 2, "holds a world already");
    sandbox.refuses("run -g 1 --journal nowhere/a.journal", 1, "folder");
    sandbox.refuses("replay missing.journal", 1, "missing.journal");

    for (to, generation) in [("", 150), ("--to 77", 77), ("--to 0", 0)] {
        let report = sandbox.json(&format!("replay a.journal {to} -o replayed.rle"));
        sandbox.ok(&format!("run {WORLD} -g {generation} -o straight.rle"));
        assert_eq!((sandbox.read("replayed.rle"), &report["seed"]), (sandbox.read("straight.rle"), &4.into()));
    }
    assert_eq!(std::fs::read(sandbox.path("a.journal")).unwrap(), bytes);
}

#[test]
fn a_journal_holds_its_own_pattern() {
    let sandbox = Sandbox::new();
    sandbox.ok("run gun.rle --size 200 -g 120 --journal a.journal");
    std::fs::remove_file(sandbox.path("gun.rle")).unwrap();
    assert_eq!(sandbox.json("replay a.journal")["population"], 56);
}

#[test]
fn after_a_kill_at_any_moment_the_replay_equals_a_straight_run() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(9);
    sandbox.ok(&format!("run {WORLD} -g 1 --journal a.journal"));
    let modified = || sandbox.path("a.journal").metadata().unwrap().modified().unwrap();
    let mut reached = 1;
    for round in 0..5 {
        let before = modified();
        let mut child = crate::Process(
            sandbox.command("run -g 9999999999 --journal a.journal").stdout(Stdio::null()).spawn().unwrap(),
        );
        // Some are killed as they start, and the others once they have written.
        let has_written = round % 2 == 0;
        if has_written {
            wait_for("a write", || modified() != before);
            sandbox.refuses("run -g 1 --journal a.journal", 1, "another process");
            sandbox.refuses("replay a.journal", 1, "another process");
        }
        std::thread::sleep(Duration::from_millis(random.u64(..500)));
        child.0.kill().unwrap();
        child.0.wait().unwrap();

        let generation = sandbox.json("replay a.journal -o replayed.rle")["generation"].as_u64().unwrap();
        assert!(generation >= reached);
        sandbox.ok(&format!("run {WORLD} -g {generation} -o straight.rle"));
        assert_eq!(sandbox.read("replayed.rle"), sandbox.read("straight.rle"));
        reached = generation;
    }
    assert!(reached > 1);
}

#[test]
fn a_damaged_snapshot_is_passed_over_with_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("a.journal", include_bytes!("../damaged-snapshot.journal"));
    let output = sandbox.command("replay a.journal").output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("Generation 195: population 144"));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("note: A damaged snapshot"));
}

#[test]
#[cfg(unix)]
fn a_failing_journal_is_reported_at_once_and_again_at_the_end() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run {WORLD} -g 4 --journal a.journal"));
    // SQLite needs this name for every write, so a link that leads nowhere stops them all, even for root.
    std::os::unix::fs::symlink("nowhere/at/all", sandbox.path("a.journal-journal")).unwrap();
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let mut child =
        crate::Process(sandbox.command("run -g 9999999999 --journal a.journal").stderr(log).spawn().unwrap());
    wait_for("the warning", || sandbox.read("log").contains("warning: cannot write the journal"));
    crate::signal(&child.0, "-INT");
    assert_eq!(child.0.wait().unwrap().code(), Some(1));
    let log = sandbox.read("log");
    let last = log.lines().last().unwrap();
    assert!(last.starts_with("error: stopped at") && last.contains("has reached only generation 4"), "{log}");
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_keeps_what_it_reached_beside_its_output() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle.gz", "precious");
    let mut command = sandbox.command(&format!("run {WORLD} -g 9999999999 --journal a.journal -o out.rle.gz"));
    let mut child = crate::Process(command.stderr(Stdio::piped()).spawn().unwrap());
    wait_for("the journal", || sandbox.path("a.journal").metadata().is_ok_and(|file| file.len() > 0));
    crate::signal(&child.0, "-TERM");
    assert_refusal(&child.output(), 1, "saved as out.partial.rle.gz");
    assert_eq!(sandbox.read("out.rle.gz"), "precious");
    let [partial, replayed] =
        ["run out.partial.rle.gz -g 0 -o -", "replay a.journal -o -"].map(|command| sandbox.ok(command));
    assert_eq!((partial.lines().next(), cells_of(&partial)), (replayed.lines().next(), cells_of(&replayed)));
}

#[test]
fn a_run_that_reaches_the_end_of_the_plane_keeps_what_it_reached() {
    let sandbox = Sandbox::new();
    let widest = (sandbox.json("adapters")[0]["max_texture_side"].as_u64().unwrap() * 128).min(1 << 22);
    let ship = "o2bo$4bo$o3bo$b4o!".replace('$', &format!("${}b", widest - 400));
    sandbox.write(
        "ship.rle",
        format!("#CXRLE Pos={},0\nx = 0, y = 0\n2o$2o2${}b{ship}", 200 - widest as i64 / 2, widest - 400),
    );
    sandbox.refuses(
        &format!("run ship.rle --size {widest}x300 --edges open --engine gpu -g 2000 -o op.rle"),
        1,
        "op.partial.rle",
    );
    assert!(!sandbox.path("op.rle").exists() && sandbox.read("op.partial.rle").contains("Gen=192"));
    // Left to choose, it goes on.
    assert_eq!(sandbox.json(&format!("run ship.rle --size {widest}x300 --edges open -g 2000"))["population"], 4 + 9);
}
