//! Videos, GIFs, plots, and the recipe in a saved soup.

use std::process::Command;

use crate::{Sandbox, assert_refusal, cells_of};

#[test]
fn a_video_has_its_frames_whatever_its_name() {
    let sandbox = Sandbox::new();
    for name in ["-y%03d:a.mp4", "b.webm"] {
        sandbox.ok(&format!(
            "render gun.rle --size 99 --until 9 --fps 30 --resolution 65x49 --zoom-to 4 --follow --output={name}"
        ));
        std::fs::rename(sandbox.path(name), sandbox.path("video")).unwrap();
        let mut probe = Command::new("ffprobe");
        probe.args([
            "-v",
            "error",
            "-count_frames",
            "-show_entries",
            "stream=width,r_frame_rate,nb_read_frames",
            "-of",
            "csv=p=0",
        ]);
        let found = probe.arg(sandbox.path("video")).output().expect("ffmpeg is needed").stdout;
        assert_eq!(String::from_utf8(found).unwrap().trim(), "66,30/1,10");
    }
}

#[cfg(unix)]
#[test]
fn a_missing_or_failing_ffmpeg_leaves_no_file() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    let render = || {
        sandbox
            .command("render gun.rle --size 99 --until 3 --resolution 64 -o a.mp4")
            .env("PATH", sandbox.path(""))
            .output()
            .unwrap()
    };
    assert_refusal(&render(), 1, "ffmpeg, which is not installed");
    sandbox.write("ffmpeg", "#!/bin/sh\necho no encoder >&2\nexit 1");
    std::fs::set_permissions(sandbox.path("ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_refusal(&render(), 1, "no encoder");
    assert!(!sandbox.path("a.mp4").exists());
}

#[test]
fn a_gif_stores_only_what_changed_and_keeps_its_rate() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "x = 3, y = 1\n3o!");
    sandbox.ok("render a.rle --size 64 --until 29 --fps 30 --resolution 200 --zoom 4 --theme dark -o a.gif");
    let decoder = gif::Decoder::new(std::fs::File::open(sandbox.path("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);
    assert!(frames[0].width == 200 && frames[1..].iter().all(|frame| (frame.width, frame.height) == (12, 12)));
}

#[test]
fn the_comment_of_a_saved_soup_makes_it_again() {
    let sandbox = Sandbox::new();
    let saved = sandbox.ok("run --size 40x30 --edges dead --rule HighLife --soup patch:8x8 --symmetry C2_4 -g 5 -o -");
    let recipe = saved.lines().find_map(|line| line.strip_prefix("#C From the soup of: torus-life ")).unwrap();
    assert_eq!(
        cells_of(
            &sandbox
                .ok(&format!("run {recipe} -g {} -o -", saved.split("Gen=").nth(1).unwrap().lines().next().unwrap()))
        ),
        cells_of(&saved)
    );
}

#[test]
fn a_sweep_draws_its_plot() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep --size 32 --densities 0.2:0.4:0.1 --repeats 2 -g 8 -o a.csv --plot a.svg");
    assert_eq!(sandbox.read("a.svg").matches("<circle").count(), 3);
    sandbox.refuses("sweep --densities 0.2:0.4:0.1 -g 8 -o a.csv --plot a.png", 2, "SVG");
}
