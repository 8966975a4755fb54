//! Encodes images as PNG or GIF.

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

pub(super) fn encode_gif(
    out: &mut dyn Write,
    size: Resolution,
    per_second: u32,
    images: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let ([width, height], delay) = (size.0.map(|side| side as u16), (100.0 / f64::from(per_second)).round() as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for image in images {
        encoder.write_frame(&gif::Frame { delay, ..gif::Frame::from_rgb_speed(width, height, &image?.rgb, 20) })?;
    }
    Ok(encoder.into_inner().map(drop)?)
}
