//! Encodes MP4 and WebM, by piping images to `ffmpeg`.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::support::{FileFormat, KillOnDrop, printable};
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

/// Gives ffmpeg a file to write, which it must be able to seek in. Returns a way to read that afterwards. The file has
/// no name, so the system removes it however the program ends.
#[cfg(target_os = "linux")]
fn add_temporary_output(command: &mut Command) -> io::Result<impl io::Read + use<>> {
    let file = tempfile::tempfile()?;
    command.arg("/dev/stdout").stdout(file.try_clone()?);
    Ok(file)
}

/// Only Linux lets another program open a file that has no name.
#[cfg(not(target_os = "linux"))]
fn add_temporary_output(command: &mut Command) -> io::Result<impl io::Read + use<>> {
    let file = tempfile::NamedTempFile::new()?;
    command.arg(file.path()).stdout(Stdio::null());
    Ok(file)
}

/// ffmpeg never sees the output's name, so it can neither misread that nor leave a broken file there.
pub(super) fn encode_video(
    out: &mut dyn Write,
    format: FileFormat,
    size: Resolution,
    per_second: u32,
    mut images: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    // `-q:v` is for an ffmpeg without H.264, whose MPEG-4 ignores `-crf`.
    let codec = match format {
        FileFormat::Mp4 => "-f mp4 -crf 16 -q:v 2 -movflags +faststart",
        _ => "-f webm -crf 24 -b:v 0 -cpu-used 4",
    };
    // Players want even sides, and colours of half the resolution.
    let arguments = format!(
        "-f rawvideo -pixel_format rgb24 -video_size {size} -framerate {per_second} -i - \
         -vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 {codec} -y"
    );
    let place = || format!("cannot make the video in the temporary folder {}", std::env::temp_dir().display());
    let mut command = ffmpeg();
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut video = add_temporary_output(&mut command).with_context(place)?;
    let mut encoder = KillOnDrop(command.spawn().context("cannot start ffmpeg")?);
    let messages = BufReader::new(encoder.0.stderr.take().context("ffmpeg has no output")?);
    // All of them are read, or ffmpeg could wait for room in the pipe.
    let first_message = std::thread::spawn(|| messages.split(b'\n').map_while(Result::ok).reduce(|first, _| first));
    let mut pipe = encoder.0.stdin.take().context("ffmpeg has no input")?;
    // If it stops reading, its own message says why.
    let mut is_whole = true;
    while is_whole && let Some(image) = images.next() {
        is_whole = pipe.write_all(&image?.rgb).is_ok();
    }
    drop(pipe);
    let status = encoder.0.wait()?;
    // Some versions end with success after a write has failed, but none complains about a video that is whole.
    let message = first_message.join().ok().flatten().map(|line| printable(&String::from_utf8_lossy(&line)));
    if message.is_some() || !status.success() || !is_whole {
        bail!("{}: ffmpeg failed: {}", place(), message.unwrap_or_else(|| status.to_string()));
    }
    Ok(io::copy(&mut video, out).map(drop)?)
}
