//! Encodes MP4 and WebM, by piping images to `ffmpeg`.

use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::support::FileFormat;
use crate::support::printable;
use crate::view::{Image, Resolution};

/// Refuses before any work if there is nothing to encode with.
pub(super) fn check_ffmpeg() -> Result<()> {
    match ffmpeg().arg("-version").stdout(Stdio::null()).stdin(Stdio::null()).stderr(Stdio::null()).status() {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            bail!(
                "a video needs the program ffmpeg, which is not installed or not on the PATH; install it, or save a .gif"
            )
        }
        Err(error) => Err(error).context("cannot start ffmpeg"),
    }
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error"]);
    // CREATE_NO_WINDOW, or it would open a console beside the window.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
    command
}

/// Ends the encoder however the export ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// ffmpeg writes into a temporary folder and never sees the output's name, so it can neither misread that nor
/// leave a broken file there.
pub(super) fn encode_video(
    out: &mut dyn Write,
    format: FileFormat,
    size: Resolution,
    per_second: u32,
    mut images: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let (folder, mut messages) = (tempfile::tempdir()?, tempfile::tempfile()?);
    let (name, codec): (_, &[&str]) = match format {
        FileFormat::Mp4 => ("video.mp4", &["-crf", "16", "-movflags", "+faststart"]),
        _ => ("video.webm", &["-crf", "24", "-b:v", "0", "-cpu-used", "4"]),
    };
    let started = ffmpeg()
        .args([
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgb24",
            "-video_size",
            &size.to_string(),
            "-framerate",
            &per_second.to_string(),
            "-i",
            "-",
        ])
        // Players want even sides, and colours of half the resolution.
        .args([
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
            "-pix_fmt",
            "yuv420p",
            "-colorspace",
            "bt709",
        ])
        .args(codec)
        .arg(name)
        .current_dir(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(messages.try_clone()?)
        .spawn();
    let mut encoder = Running(started.context("cannot start ffmpeg")?);
    let mut pipe = encoder.0.stdin.take().context("ffmpeg has no input")?;
    // If it stops reading, its own message says why.
    let mut is_whole = true;
    while is_whole && let Some(image) = images.next() {
        is_whole = pipe.write_all(&image?.rgb).is_ok();
    }
    drop(pipe);
    let (status, mut message) = (encoder.0.wait()?, Vec::new());
    messages.rewind().and_then(|()| messages.take(400).read_to_end(&mut message))?;
    ensure!(
        status.success() && is_whole,
        "ffmpeg failed ({status}): {}",
        printable(String::from_utf8_lossy(&message).lines().next().unwrap_or_default())
    );
    Ok(io::copy(&mut std::fs::File::open(folder.path().join(name))?, out).map(drop)?)
}
