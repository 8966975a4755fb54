//! What every command's output may replace, and how it reaches a stream.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::{Sandbox, assert_refusal, cells_of, signal, wait_for};

const SWEEP: &str = "sweep --size 16 --densities 0.2:0.4:0.1 --seed 1 -g 1";
const WRITERS: [(&str, &str); 5] = [
    ("run gun.rle --size 64 -g 1", "rle"),
    ("replay w.journal", "cells"),
    ("render gun.rle --size 64 --resolution 9x9", "png"),
    ("bench --size 64 --seconds 0.01", "csv"),
    (SWEEP, "csv"),
];

#[test]
fn no_output_replaces_a_journal_or_a_read_only_file() {
    let sandbox = Sandbox::new();
    sandbox.ok("run gun.rle --size 64 -g 1 --journal w.journal");
    let journal = std::fs::read(sandbox.path("w.journal")).unwrap();
    for (command, extension) in WRITERS {
        let disguised = format!("disguised.{extension}");
        let locked = format!("locked.{extension}");
        sandbox.write(&disguised, &journal);
        sandbox.refuses(&format!("{command} -o {disguised}"), 1, "it is a journal");
        assert_eq!(std::fs::read(sandbox.path(disguised)).unwrap(), journal);

        sandbox.write(&locked, "precious");
        std::fs::set_permissions(sandbox.path(&locked), PermissionsExt::from_mode(0o444)).unwrap();
        sandbox.refuses(&format!("{command} -o {locked}"), 1, "read-only");
        assert_eq!(sandbox.read(&locked), "precious");
        std::fs::remove_file(sandbox.path(locked)).unwrap();
    }
    sandbox.write("a-000002.png", &journal);
    sandbox.refuses("render gun.rle --resolution 9x9 --until 3 -o a.png", 1, "a-000002.png: it is a journal");
    assert!(!sandbox.path("a-000000.png").exists());
}

#[test]
fn the_input_is_replaced_only_by_its_own_format() {
    let sandbox = Sandbox::new();
    let gun = include_str!("../../assets/patterns/gosper-gun.rle");
    for (command, name) in [("bench", "gun.txt"), ("render", "gun.png"), ("run -g 1", "gun.lif")] {
        sandbox.write(name, gun);
        sandbox.refuses(&format!("{command} {name} -o ./{name}"), 1, "it is the input");
        assert_eq!(sandbox.read(name), gun);
    }
    sandbox.refuses("bench gun.rle -o gun.rle", 2, "a name for RLE");
    sandbox.refuses(&format!("{SWEEP} -o p.png"), 2, "a name for PNG");
    sandbox.refuses(&format!("{SWEEP} -o w.journal"), 2, "a name for a journal");
    sandbox.ok("run gun.rle --size 64 -g 4 -o gun.rle");
    assert!(sandbox.read("gun.rle").contains("Gen=4"));
}

#[test]
fn standard_output_pipes_and_devices_are_streams() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{SWEEP} -o rows.txt"));
    let rows = sandbox.read("rows.txt");
    assert_eq!((rows.lines().count(), sandbox.ok(&format!("{SWEEP} -o -"))), (4, rows.clone()));
    assert!(!sandbox.path("-").exists());
    sandbox.shell(&format!("echo old > log; life {SWEEP} -o /dev/stdout >> log; life {SWEEP} -o /dev/fd/3 3>> log"));
    assert_eq!(sandbox.read("log"), format!("old\n{rows}{rows}"));
    sandbox.shell(&format!("mkfifo pipe; cat pipe > piped & life {SWEEP} -o pipe; wait"));
    assert_eq!(sandbox.read("piped"), rows);

    assert_eq!(cells_of(&sandbox.ok("run gun.rle --size 64 -g 0 -o - --json")).len(), 36);
    assert_eq!(sandbox.json("run gun.rle --size 64 -g 0 -o /dev/null")["population"], 36);
    assert!(sandbox.shell("life render gun.rle --resolution 9x9 -o -").stdout.starts_with(b"\x89PNG"));
}

#[test]
fn a_reader_that_leaves_is_no_error() {
    let sandbox = Sandbox::new();
    for arguments in ["run --size 64 -g 1", "run --size 2000 -g 1 -o -", &format!("{SWEEP} -o -"), "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn a_pipe_that_nobody_reads_can_be_interrupted() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkfifo pipe");
    let child =
        sandbox.command("run --size 64 -g 1 --journal a.journal -o pipe").stderr(Stdio::piped()).spawn().unwrap();
    wait_for("the journal", || sandbox.path("a.journal").metadata().is_ok_and(|file| file.len() > 0));
    signal(&child, "-TERM");
    assert_refusal(&child.wait_with_output().unwrap(), 1, "interrupted");
}

#[test]
fn any_legal_name_works_and_reaches_the_terminal_as_text() {
    let sandbox = Sandbox::new();
    let long = "n".repeat(246) + ".rle";
    sandbox.ok(&format!("run gun.rle --size 64 -g 0 -o {long}"));
    assert_eq!(cells_of(&sandbox.read(&long)).len(), 36);

    let name = "a\x1b[31m\nb\u{202e}";
    assert_refusal(&sandbox.command("run -g 0").arg(name).output().unwrap(), 1, "cannot open a?[31m?b?:");
    let output = sandbox.command(&format!("{SWEEP} -o")).arg(name).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "Wrote 3 rows to a?[31m?b?\n");
}
