//! Pattern files: bytes to a [`Document`], and cells back to bytes.

mod apgcode;
mod archive;
mod carried_rule;
mod detect;
mod document;
mod encoder;
mod golly;
mod gzip;
mod input;
pub(crate) mod library;
mod life_10x;
mod limits;
mod macrocell;
mod macrocell_writer;
mod mcell;
mod mcell_games;
mod opening;
mod output;
#[cfg(feature = "app")]
mod picture;
mod plaintext;
mod presentation;
mod remarks;
mod rle;
mod rule_finder;
mod rule_line;
mod run_lengths;
mod style;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use archive::SeveralPatterns;
pub(crate) use document::Document;
pub(crate) use encoder::Heading;
pub(crate) use golly::golly_folder;
pub(crate) use input::{ReadOptions, open_with, patterns_in_zip, read_with};
#[cfg(test)]
pub(crate) use input::{open, read};
#[cfg(test)]
pub(crate) use opening::start_of;
pub(crate) use opening::{OpenOptions, OpenedWorld, Source, Start, open_world, read_clipboard};
pub(crate) use output::{
    Sink, check_holds_states, clipboard_text, pattern_format, shortcoming, write_pattern, write_tree,
};
#[cfg(feature = "app")]
pub(crate) use picture::open_picture;
pub(crate) use presentation::{Label, Presentation};
pub(crate) use remarks::About;
pub(crate) use rule_finder::RuleFinder;
pub(crate) use rule_line::{RuleLine, spell};
pub(crate) use style::{Rgb, Style};
