//! Reads the PNG that gives a soup its shape.

use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use image::{DynamicImage, ImageFormat, ImageReader};

use crate::life::GreyPicture;
use crate::support::open_to_read;

/// What is transparent counts as black, and a very large picture is scaled down.
pub(crate) fn open_picture(path: &Path) -> Result<GreyPicture> {
    let attempt = || {
        let picture = ImageReader::with_format(BufReader::new(open_to_read(path)?), ImageFormat::Png).decode()?;
        let mut picture = DynamicImage::from(picture.into_luma_alpha8());
        let longest = GreyPicture::LONGEST_SIDE;
        if picture.width().max(picture.height()) > longest {
            picture = picture.thumbnail(longest, longest);
        }
        let picture = picture.into_luma_alpha8();
        let pixels = picture.pixels().map(|pixel| (u16::from(pixel[0]) * u16::from(pixel[1]) / 255) as u8);
        GreyPicture::new(picture.dimensions().into(), pixels.collect())
    };
    attempt().with_context(|| format!("cannot read {} as a PNG", path.display()))
}
