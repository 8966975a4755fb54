//! The value of `--soup`.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::formats::open_picture;
use crate::life::Terrain;
use crate::support::quoted;

#[derive(Clone, PartialEq)]
pub(super) enum TerrainArg {
    Ready(Terrain),
    /// The file is read later, since one that cannot be read is a failure and not wrong usage.
    Picture(PathBuf),
    /// The seed of one of Catagolue's soups, which is loaded as a pattern.
    Catagolue(String),
}

impl TerrainArg {
    pub fn picture(&self) -> Option<&Path> {
        if let Self::Picture(path) = self { Some(path) } else { None }
    }

    pub fn terrain(&self) -> Result<Terrain> {
        Ok(match self {
            Self::Ready(terrain) => terrain.clone(),
            Self::Picture(path) => Terrain::Picture(Arc::new(open_picture(path)?)),
            Self::Catagolue(_) => bail!("this command takes none of Catagolue's soups"),
        })
    }
}

impl FromStr for TerrainArg {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, detail) = text.split_once(':').unwrap_or((text, ""));
        Ok(Self::Ready(match (name.trim().to_lowercase().as_str(), detail) {
            ("uniform", "") => Terrain::Uniform,
            ("islands", "") => Terrain::Islands,
            ("ramp", "") => Terrain::Ramp,
            ("patch", "") => Terrain::Patch("16".parse()?),
            ("patch", size) => Terrain::Patch(size.parse()?),
            ("picture", path) if !path.is_empty() => return Ok(Self::Picture(path.into())),
            ("catagolue", seed) if !seed.is_empty() => return Ok(Self::Catagolue(seed.to_owned())),
            _ => bail!(
                "{} is not a soup; choose from uniform, islands, ramp, patch:WxH, picture:FILE.png and catagolue:SEED",
                quoted(text)
            ),
        }))
    }
}
