//! The CPU engine: when it is chosen, its limit and its benchmark.

use crate::Sandbox;

#[test]
fn a_small_plane_needs_no_adapter_and_a_long_leap_goes_to_hashlife() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("run gun.rle -g 30")["engine"], "cpu");
    assert_eq!(sandbox.json("run gun.rle -g 1000000000")["engine"], "hashlife");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_at_all_a_torus_runs_on_the_cpu() {
    let sandbox = Sandbox::new();
    let without_drivers = |arguments: &str| {
        let nothing =
            ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, "none"));
        sandbox.command(arguments).envs(nothing).output().unwrap()
    };
    for world in ["--size 300", "--size 100 --rule Bosco", "--size 90 --edges cross --rule WireWorld"] {
        let run = format!("run {world} --seed 1 -g 20 -o -");
        let output = without_drivers(&run);
        assert!(output.stdout == sandbox.ok(&format!("{run} --engine gpu")).as_bytes(), "{world}: {output:?}");
    }
    crate::assert_refusal(&without_drivers("run --size 300 -g 1 --engine gpu"), 1, "adapter");
}

#[test]
fn a_world_that_does_not_fit_is_refused_with_a_size_that_does() {
    let sandbox = Sandbox::new();
    let output = sandbox.command("run --engine cpu --memory 1 --size 4000000 -g 1").output().unwrap();
    crate::assert_refusal(&output, 1, "the CPU engine");
    let message = String::from_utf8(output.stderr).unwrap();
    let size = message.trim_end().rsplit(' ').next().unwrap();
    assert_eq!(sandbox.json(&format!("run --engine cpu --memory 1 --size {size} -g 9"))["generation"], 9, "{message}");
}

#[test]
fn its_benchmark_has_the_stepping_keys() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("bench --engine cpu --size 500 --seconds 0.02");
    assert!(report["engine"] == "cpu" && report["verified"] == true && report["width"] == 500, "{report}");
    for key in ["cell_updates_per_second", "generations_per_second", "skipping_generations_per_second", "memory_bytes"]
    {
        assert!(report[key].as_f64().unwrap() > 0.0, "{key}");
    }
    sandbox.refuses("bench --engine cpu --suite", 2, "only the stepping");
}
