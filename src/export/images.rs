//! Encodes images as PNG.

use std::io::Write;

use anyhow::Result;

use crate::support::{Output, Watch};
use crate::view::{Image, Resolution};

pub(crate) fn save_png(output: &Output, image: &Image, watch: Watch) -> Result<()> {
    output.write(watch, |out| encode_image(out, image))
}

pub(super) fn encode_image(out: &mut dyn Write, image: &Image) -> Result<()> {
    encode_png(out, image.size, |out| Ok(out.write_all(&image.rgb)?))
}

pub(super) fn encode_png(
    out: &mut dyn Write,
    size: Resolution,
    rows: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.0[0], size.0[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;
    rows(&mut stream)?;
    stream.finish()?;
    Ok(writer.finish()?)
}
