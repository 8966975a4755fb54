//! A picture whose brightness gives a soup its density.

use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::life::serde_text::packed_bytes;

/// A byte for each pixel, row by row.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct GreyPicture {
    size: [u32; 2],
    #[serde(with = "packed_bytes")]
    pixels: Vec<u8>,
}

impl GreyPicture {
    pub const LONGEST_SIDE: u32 = 4096;

    pub fn new(size: [u32; 2], pixels: Vec<u8>) -> Result<Self> {
        let has_sides = size.iter().all(|side| (1..=Self::LONGEST_SIDE).contains(side));
        ensure!(has_sides && pixels.len() == (size[0] * size[1]) as usize, "a picture has an impossible size");
        Ok(Self { size, pixels })
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The share of the density at a place, from 0 for black to 256 for white. `place` is in 2^-32 of the sides.
    pub(super) fn level(&self, place: [u32; 2]) -> u32 {
        let [x, y] = [0, 1].map(|axis| ((place[axis] >> 12) * self.size[axis]) >> 20);
        let pixel = u32::from(self.pixels[(y * self.size[0] + x) as usize]);
        pixel + (pixel >> 7)
    }
}

impl fmt::Debug for GreyPicture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a picture of {}x{}", self.size[0], self.size[1])
    }
}

impl Serialize for GreyPicture {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, out)
    }
}

impl<'de> Deserialize<'de> for GreyPicture {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Self { size, pixels } = Self::deserialize(input)?;
        Self::new(size, pixels).map_err(serde::de::Error::custom)
    }
}
