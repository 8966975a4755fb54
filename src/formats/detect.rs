//! Tells the formats apart by their content.

use anyhow::{Result, bail};

use super::life_10x::{is_include, is_whole_number};
use super::rule_finder::RuleFinder;
use super::text::{after, lines, words};
use super::{Document, apgcode, life_10x, macrocell, mcell, plaintext, rle};
use crate::life::looks_like_apgcode;

type Reader = fn(&[u8], &RuleFinder) -> Result<Document>;

/// How many lines that are not comments are searched for a sign of RLE.
const SEARCHED_LINES: usize = 200;

pub(super) fn reader(text: &[u8]) -> Result<Reader> {
    let lines = lines(text).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let Some(first) = lines.clone().next() else { bail!("it is empty") };
    let starts = |keyword| after(first, keyword).is_some();
    let content = || lines.clone().filter(|line| !matches!(line[0], b'#' | b'!')).take(SEARCHED_LINES);

    if starts("<") {
        bail!("it is a web page, not a pattern; download the raw file")
    } else if starts("@RULE") || starts("@TABLE") || starts("@TREE") {
        bail!("it is a rule, not a pattern; name it with --rule")
    } else if starts("3D version") {
        bail!("it is a pattern in three dimensions, which is not supported")
    } else if looks_like_apgcode(&String::from_utf8_lossy(&first[..first.len().min(32)])) {
        Ok(apgcode::read)
    } else if starts("#MCell") {
        Ok(mcell::read)
    } else if starts("[M2]") {
        Ok(macrocell::read)
    } else if lines.clone().take(SEARCHED_LINES).any(is_include) {
        bail!("it is an Xlife file that includes other patterns with #I, which is not supported")
    } else if rle::has_header(text) {
        Ok(rle::read)
    } else if starts("#Life") || content().next().is_some_and(is_coordinate_pair) {
        Ok(life_10x::read)
    } else if content().next().is_some_and(is_rle_tokens) && content().any(|line| is_only_rle(line, starts("!"))) {
        Ok(rle::read)
    } else if starts("#P ") || lines.clone().take(SEARCHED_LINES).any(|line| line == b"#P") {
        Ok(life_10x::read)
    } else if starts("!") {
        Ok(plaintext::read_cells)
    } else if content().next().is_none() {
        bail!("it holds comments but no pattern")
    } else {
        Ok(plaintext::read_picture)
    }
}

/// Whether a file of an unknown kind holds a pattern. [`reader`] alone cannot tell, since it takes any prose for a
/// picture. An RLE counts even if its rule is unknown.
pub(super) fn looks_like_a_pattern(text: &[u8]) -> bool {
    let read = || reader(text)?(text, &RuleFinder::default());
    rle::has_header(text) || read().is_ok_and(|document| document.pattern.population() > 0)
}

fn is_rle_tokens(line: &[u8]) -> bool {
    let body = line.split(|&byte| byte == b'!').next().unwrap_or_default();
    body.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'b' | b'o'..=b'y' | b'A'..=b'X' | b'.' | b'$' | b' '))
}

/// Whether a line has something that no picture has. Plaintext allows counts.
fn is_only_rle(line: &[u8], is_plaintext: bool) -> bool {
    line.iter().any(|byte| b"$!b".contains(byte) || (byte.is_ascii_digit() && !is_plaintext))
}

fn is_coordinate_pair(line: &[u8]) -> bool {
    words(line).take(3).count() == 2 && words(line).all(is_whole_number)
}
