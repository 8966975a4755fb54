//! Writes the labels of a pattern's own commands onto a picture.

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};

use crate::formats::Label;
use crate::life::Point;
use crate::view::{Image, Scene};

/// The labels, and the cell that their places are counted from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels {
    pub labels: Vec<Label>,
    pub corner: Point,
    /// The bytes of the font's file.
    pub font: &'static [u8],
}

impl Labels {
    /// Draws the labels on an image, which may be one tile of the scene.
    pub(super) fn draw(&self, image: &mut Image, scene: &Scene) {
        let corner = scene.camera.pixel_of(self.corner, scene.resolution);
        for label in &self.labels {
            let Some(size) = label.size_at(scene.camera.zoom) else { continue };
            let middle = [0, 1]
                .map(|axis| corner[axis] + (label.place[axis] + 0.5) * scene.camera.zoom - f64::from(scene.tile[axis]));
            if middle.iter().all(|along| along.abs() < 1e6) {
                self.write(image, &label.text, middle.map(|along| along as f32), size as f32);
            }
        }
    }

    /// Writes in white on a dark plate, which can be read on any ground.
    fn write(&self, image: &mut Image, text: &str, middle: [f32; 2], size: f32) {
        let font = FontRef::try_from_slice(self.font).expect("it is built in").into_scaled(1.2 * size);
        let top = middle[1] - font.height() * text.lines().count() as f32 / 2.0;
        let width_of = |line: &str| line.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum::<f32>();
        let reach = text.lines().map(width_of).fold(0.0, f32::max) / 2.0 + 5.0;
        for y in (top - 2.0) as i64..(2.0 * middle[1] - top + 2.0) as i64 {
            for x in (middle[0] - reach) as i64..(middle[0] + reach) as i64 {
                blend(image, [x, y], 0.0, 0.7);
            }
        }
        for (line, row) in text.lines().zip(0u16..) {
            let mut left = middle[0] - width_of(line) / 2.0;
            let top = top + f32::from(row) * font.height();
            for letter in line.chars() {
                let glyph = Glyph { position: point(left, top + font.ascent()), ..font.scaled_glyph(letter) };
                left += font.h_advance(glyph.id);
                let Some(outline) = font.outline_glyph(glyph) else { continue };
                let at = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    blend(image, [at.x as i64 + i64::from(x), at.y as i64 + i64::from(y)], 255.0, cover)
                });
            }
        }
    }
}

fn blend(image: &mut Image, [x, y]: [i64; 2], grey: f32, share: f32) {
    let [width, height] = image.size.0.map(i64::from);
    if (0..width).contains(&x) && (0..height).contains(&y) {
        let pixel = &mut image.rgb[3 * (y * width + x) as usize..][..3];
        for level in pixel.iter_mut() {
            *level = (f32::from(*level) + (grey - f32::from(*level)) * share.min(1.0)) as u8;
        }
    }
}
