//! Random soups. Each is an integer function of its seed and the coordinates that must never change, because
//! journals store the seed and not the cells.

mod grey_picture;
mod islands;
mod shaped;
mod symmetry;
#[cfg(test)]
mod tests;
mod uniform;

pub(crate) use grey_picture::GreyPicture;
pub(crate) use shaped::{ShapedSoup, SoupShape, Terrain};
pub(crate) use symmetry::Symmetry;
pub(crate) use uniform::{Density, Soup};
