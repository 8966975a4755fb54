//! The kinds of file that are read or written, and the names that stand for them.

use std::fmt;
use std::path::Path;

use anyhow::{Result, bail, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    /// Macrocell with several frames, which is read but never written.
    Timeline,
    MCell,
    Zip,
    Rule,
    Png,
    Mp4,
    WebM,
    Svg,
    Gif,
    Csv,
    Json,
    /// apgsearch's file of what a search has found.
    Haul,
    Journal,
}

impl FileFormat {
    /// The extensions of rule files. The last two are older kinds, which hold only a table or a tree.
    pub const RULE_EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

    /// What a name's extension promises, under any `.gz`.
    pub fn named_by(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Some(match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "rle" => Self::Rle,
            "cells" => Self::Plaintext,
            "lif" | "life" => Self::Life106,
            "mc" => Self::Macrocell,
            "mcl" => Self::MCell,
            "zip" => Self::Zip,
            extension if Self::RULE_EXTENSIONS.contains(&extension) => Self::Rule,
            "png" => Self::Png,
            "mp4" => Self::Mp4,
            "webm" => Self::WebM,
            "svg" => Self::Svg,
            "gif" => Self::Gif,
            "csv" => Self::Csv,
            "journal" => Self::Journal,
            _ => return None,
        })
    }

    pub fn is_pattern(self) -> bool {
        matches!(self, Self::Rle | Self::Plaintext | Self::Life105 | Self::Life106 | Self::Macrocell | Self::MCell)
    }

    /// Refuses a name that promises something else.
    pub fn check_name(self, path: &Path) -> Result<()> {
        if let Some(named) = Self::named_by(path).filter(|&named| named != self) {
            bail!("{} is a name for {named}, but this is {self}", path.display());
        }
        let can_be_packed = matches!(self, Self::Rle | Self::Plaintext | Self::Life106 | Self::Macrocell);
        ensure!(
            can_be_packed || !names_gzip(path),
            "{} is a name for gzip, but only patterns are packed",
            path.display()
        );
        Ok(())
    }
}

pub(crate) fn names_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::Timeline => "a Golly timeline",
            Self::MCell => "MCell",
            Self::Zip => "a zip archive",
            Self::Rule => "a rule",
            Self::Png => "PNG",
            Self::Mp4 => "MP4",
            Self::WebM => "WebM",
            Self::Svg => "SVG",
            Self::Gif => "GIF",
            Self::Csv => "CSV",
            Self::Json => "JSON",
            Self::Haul => "a haul",
            Self::Journal => "a journal",
        })
    }
}
