use std::process::Stdio;
use std::time::Duration;

use crate::{Sandbox, wait_for};

const WORLD: &str = "--size 300x200 --seed 4 --density 0.4";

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
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(9));
    sandbox.ok(&format!("run {WORLD} -g 1 --journal a.journal"));
    let modified = || sandbox.path("a.journal").metadata().unwrap().modified().unwrap();
    let mut reached = 1;
    for round in 0..5 {
        let (before, mut child) = (
            modified(),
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
        child.kill().unwrap();
        child.wait().unwrap();

        let generation = sandbox.json("replay a.journal -o replayed.rle")["generation"].as_u64().unwrap();
        assert!(generation >= reached);
        sandbox.ok(&format!("run {WORLD} -g {generation} -o straight.rle"));
        assert_eq!(sandbox.read("replayed.rle"), sandbox.read("straight.rle"));
        reached = generation;
    }
    assert!(reached > 1);
}
