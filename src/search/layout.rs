//! Catagolue's soups, which are the SHA-256 of a text, laid out in a square of 16x16 with its images.

use sha2::{Digest, Sha256};

use crate::life::{Cell, CellList, Symmetry};

/// Where the bits of a digest go. With its images, a soup lies from -16 to 15 each way.
#[derive(Clone)]
pub(crate) struct SoupLayout {
    /// Each cell with the number of a bit that makes it live, in reading order. A cell on a mirror can come twice.
    pub places: Vec<(Cell, u8)>,
}

impl SoupLayout {
    pub fn of(symmetry: Symmetry) -> Self {
        let name = symmetry.to_string();
        let mut places = Vec::new();
        for bit in 0..=u8::MAX {
            let (x, y) = (i32::from(bit % 16), i32::from(bit / 16));
            let first = match &name[..] {
                "C2_2" => vec![[y, x]],
                // The half that the diagonal mirror would cover fills the other diagonal's quarter.
                "D4_x1" | "D4_x4" => {
                    let turned = [y, -x - symmetry.offsets[1]];
                    [(x >= y, [x, y]), (x <= y, turned)]
                        .into_iter()
                        .filter(|(is_used, _)| *is_used)
                        .map(|(_, at)| at)
                        .collect()
                }
                "D2_x" | "D8_1" | "D8_4" if x < y => Vec::new(),
                _ => vec![[x, y]],
            };
            // Catagolue's C2_2 has its mirror between columns, and ours between rows.
            let offsets = if name == "C2_2" { [1, 0] } else { symmetry.offsets };
            for (at, way) in first.into_iter().flat_map(|at| symmetry.orientations().map(move |way| (at, way))) {
                let [x, y] = [0, 1].map(|axis| way.apply(at)[axis] - if way.flips[axis] { offsets[axis] } else { 0 });
                places.push((Cell::live(x, y), bit));
            }
        }
        places.sort_unstable();
        places.dedup();
        Self { places }
    }

    pub fn soup(&self, seed: &str) -> CellList {
        let digest = Sha256::digest(seed);
        let is_set = |bit: u8| (digest[usize::from(bit / 8)] << (bit % 8)) >= 128;
        self.places.iter().filter(|(_, bit)| is_set(*bit)).map(|(cell, _)| *cell).collect()
    }
}
