//! Encodes an animated GIF, whose frames store only what has changed.

use std::io::Write;

use anyhow::Result;

use crate::view::{Image, Resolution};

/// How fast colours are chosen: from 1, which is the best and the slowest, to 30.
const QUANTISING_SPEED: i32 = 20;

pub(super) fn encode_gif(
    out: &mut dyn Write,
    size: Resolution,
    per_second: u32,
    images: impl Iterator<Item = Result<Image>>,
) -> Result<()> {
    let mut encoder = gif::Encoder::new(out, size.0[0] as u16, size.0[1] as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Delays are whole hundredths of a second, so each frame starts as near to its time as it can.
    let start_of = |number: u32| (100 * number + per_second / 2) / per_second;
    let mut last = None;
    for (image, number) in images.zip(0..) {
        let image = image?;
        let delay = (start_of(number + 1) - start_of(number)) as u16;
        encoder.write_frame(&gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            ..changes(last.as_ref(), &image)
        })?;
        last = Some(image);
    }
    Ok(encoder.into_inner().map(drop)?)
}

/// The smallest rectangle round the pixels that differ, with those that do not left transparent.
fn changes(last: Option<&Image>, image: &Image) -> gif::Frame<'static> {
    let width = image.size.0[0] as usize;
    let pixels = image.rgb.as_chunks::<3>().0;
    let differs = |&at: &usize| last.is_none_or(|last| last.rgb.as_chunks::<3>().0[at] != pixels[at]);
    let widened = |[left, top, right, bottom]: [usize; 4], at: usize| {
        [left.min(at % width), top.min(at / width), right.max(at % width), bottom.max(at / width)]
    };
    let [left, top, right, bottom] = (0..pixels.len()).filter(differs).fold([usize::MAX, usize::MAX, 0, 0], widened);
    let (left, top) = (left.min(right), top.min(bottom));
    let inside = || (top..=bottom).flat_map(|y| (left..=right).map(move |x| y * width + x));

    // The palette is of the changed pixels alone, with one more entry for all the rest.
    let changed = inside().filter(differs).flat_map(|at| [pixels[at][0], pixels[at][1], pixels[at][2], 255]);
    let (palette, indices) = quantised(changed.collect());
    let transparent = (palette.len() / 3) as u8;
    let mut indices = indices.into_iter();
    let buffer: Vec<u8> =
        inside().map(|at| differs(&at).then(|| indices.next()).flatten().unwrap_or(transparent)).collect();
    let [left, top, width, height] = [left, top, right + 1 - left, bottom + 1 - top].map(|length| length as u16);
    let palette = Some([palette, vec![0; 3]].concat());
    gif::Frame {
        left,
        top,
        width,
        height,
        palette,
        transparent: Some(transparent),
        buffer: buffer.into(),
        ..gif::Frame::default()
    }
}

/// At most 255 colours, and the index of each pixel's. They are exact if there are no more than that.
fn quantised(rgba: Vec<u8>) -> (Vec<u8>, Vec<u8>) {
    const MAX_COLOURS: usize = 255;
    let pixels = rgba.as_chunks::<4>().0;
    let mut index_of = rustc_hash::FxHashMap::default();
    let mut palette = Vec::new();
    for &pixel in pixels {
        index_of.entry(pixel).or_insert_with(|| {
            palette.extend(&pixel[..3]);
            (palette.len() / 3 - 1) as u8
        });
    }
    if index_of.len() > MAX_COLOURS {
        let quantiser = color_quant::NeuQuant::new(QUANTISING_SPEED, MAX_COLOURS, &rgba);
        for (pixel, index) in &mut index_of {
            *index = quantiser.index_of(pixel) as u8;
        }
        palette = quantiser.color_map_rgb();
    }
    (palette, pixels.iter().map(|pixel| index_of[pixel]).collect())
}
