//! A card that refuses, stalls or runs short, beside an adapter that works. `tests/faulty-gpu/driver.c` plays the card.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::x11::{Desktop, Window};
use crate::{Process, Sandbox, assert_refusal, signal, wait_for};

const SOUP: &str = "--size 300 --seed 1 --density 0.3";

/// The files that name the two drivers.
static DRIVERS: LazyLock<String> = LazyLock::new(|| {
    let [library, manifest] =
        ["so", "json"].map(|kind| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("faulty.{kind}")));
    let mut compiler = Command::new("cc");
    compiler.args(["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "tests/faulty-gpu/driver.c", "-ldl", "-o"]);
    assert!(compiler.arg(&library).status().unwrap().success(), "the headers of Vulkan are needed");
    let description =
        json!({ "file_format_version": "1.0.0", "ICD": { "api_version": "1.1.230", "library_path": library } });
    std::fs::write(&manifest, description.to_string()).unwrap();
    let installed = std::fs::read_dir("/usr/share/vulkan/icd.d").unwrap().flatten().map(|entry| entry.path());
    let lavapipe: PathBuf =
        installed.filter(|path| path.to_string_lossy().contains("lvp_icd")).max().expect("lavapipe is needed");
    format!("{}:{}", manifest.display(), lavapipe.display())
});

/// `fault` is a setting of the driver, as NAME=VALUE.
fn on_the_card(sandbox: &Sandbox, arguments: &str, fault: &str) -> Command {
    let mut command = sandbox.command(arguments);
    command.env("VK_ICD_FILENAMES", &*DRIVERS).envs(fault.split_once('='));
    command
}

#[test]
fn whatever_the_card_refuses_the_cells_are_right_and_a_warning_says_why() {
    let sandbox = Sandbox::new();
    let arguments = format!("run {SOUP} -g 300 --populations - -o a.rle");
    let rows = sandbox.ok(&arguments);
    let cells = sandbox.read("a.rle");
    for refused in
        ["device", "pipelines", "pipeline-1", "pipeline-2", "pipeline-4", "pipeline-6", "submission-1", "submission-30"]
    {
        let output = on_the_card(&sandbox, &arguments, &format!("GPU_REFUSES={refused}")).output().unwrap();
        let messages = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && messages.starts_with("warning: "), "{refused}: {messages}");
        assert!(output.stdout == rows.as_bytes() && sandbox.read("a.rle") == cells, "{refused}");
    }
    let named = on_the_card(&sandbox, &format!("run {SOUP} -g 1 --adapter faulty"), "GPU_REFUSES=device").output();
    assert_refusal(&named.unwrap(), 1, "Faulty GPU cannot be opened");
}

#[test]
fn bench_measures_the_card_or_else_the_adapter_beside_it() {
    let sandbox = Sandbox::new();
    for (fault, adapter) in [("", "Faulty GPU"), ("GPU_REFUSES=pipelines", "llvmpipe")] {
        let output = on_the_card(&sandbox, &format!("bench {SOUP} --seconds 0.01 --json"), fault).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(report["verified"] == true && report["adapter"].as_str().unwrap().starts_with(adapter), "{report}");
    }
}

#[test]
fn a_small_budget_runs_what_fits_and_refuses_the_rest() {
    let sandbox = Sandbox::new();
    let run =
        |size: &str, fault: &str| on_the_card(&sandbox, &format!("run --size {size} -g 2"), fault).output().unwrap();
    assert!(run("300", "GPU_BUDGET=4").status.success());
    assert_refusal(&run("16384", "GPU_BUDGET=4"), 1, "the largest square that fits");
    assert_refusal(&run("32768", "GPU_ALLOCATION=100"), 1, "too much for Faulty GPU");
}

#[test]
fn a_compiler_that_never_ends_holds_up_no_interruption() {
    let sandbox = Sandbox::new();
    let mut command = on_the_card(&sandbox, &format!("run {SOUP} --rule LifeSuper -g 9 -o a.rle"), "GPU_STALLS=40000");
    let mut run = Process(command.stderr(std::fs::File::create(sandbox.path("stderr")).unwrap()).spawn().unwrap());
    wait_for("the compiler", || sandbox.read("stderr").contains("stalled"));
    signal(&run.0, "-INT");
    assert_eq!(run.output().status.code(), Some(1));
    assert!(sandbox.read("stderr").contains("saved as a.partial.rle"), "{}", sandbox.read("stderr"));
}

/// The title changes only once a frame has been presented.
fn assert_steps_and_draws(window: &Window) {
    let before = window.title();
    window.send("key n");
    wait_for("a step", || window.title() != before && window.title().contains("paused at"));
}

#[test]
fn the_window_moves_on_from_a_card_that_cannot_draw() {
    for refused in ["swapchain", "pipelines", "submission-5", "submission-12", "submission-25"] {
        println!("The card refuses: {refused}");
        let desktop = Desktop::new();
        let command = on_the_card(&desktop.sandbox, &format!("{SOUP} --paused"), &format!("GPU_REFUSES={refused}"));
        let window = desktop.open_by(command, 1.0);
        window.wait_for_title("paused at 0");
        wait_for("the warning", || {
            window.send("key n");
            desktop.sandbox.read("stderr").contains("warning: ")
        });
        assert_steps_and_draws(&window);
        let middle = Vec::from_iter((100..700).flat_map(|x| (200..400).map(move |y| (x, y))));
        wait_for("a picture", || window.lit(&middle).contains(&true));
        window.terminate();
        assert_eq!(window.exit().0, Some(0), "{refused}");
    }
}

#[test]
fn the_window_fits_a_small_budget_and_outlives_one_that_falls() {
    let desktop = Desktop::new();
    desktop.sandbox.write("budget", "32");
    let window = desktop.open_by(on_the_card(&desktop.sandbox, "--paused", "GPU_BUDGET=budget"), 1.0);
    window.wait_for_title("Islands");
    assert_steps_and_draws(&window);
    desktop.sandbox.write("budget", "1");
    assert_steps_and_draws(&window);
    window.quit();
}
