//! What follows the `N` of a Larger than Life rule: a neighbourhood, and perhaps the weights of the states.

use anyhow::{Context, Result, bail, ensure};

use super::neighbourhood::{Listed, Neighbourhood, Weights};
use crate::life::tiling::Tiling;
use crate::support::quoted;

/// The texts are in lower case, and were parted by a comma. Returns the weights of the places and those of the states.
pub(super) fn parse_neighbourhood(text: &str, states: Option<&str>, mut range: u16) -> Result<(Weights, Vec<u8>)> {
    let (letter, rest) = text.split_at_checked(1).unwrap_or_default();
    // The letter of a tiling comes last of all.
    let (rest, states, tiling) = match states.map(without_tiling) {
        Some((states, tiling)) => (rest, states, tiling),
        None => (without_tiling(rest).0, "", without_tiling(rest).1),
    };
    let plain = Neighbourhood::PLAIN.into_iter().find(|(_, known, _)| text.eq_ignore_ascii_case(&known.to_string()));
    let neighbourhood = match (letter, plain) {
        ("@", _) => Neighbourhood::Custom(Listed::of(custom_weights(&hex_digits(rest)?, range)?, tiling)),
        ("w", _) => Neighbourhood::Weighted(Listed::of(signed_weights(&hex_digits(rest)?, range)?, tiling)),
        _ if tiling != Tiling::Squares => bail!("only a custom or a weighted neighbourhood can end in H or L"),
        ("f", _) => {
            let [corners, edges] = far_cells(rest, range).context("write far corners and edges as NF, or as NFC2E3")?;
            range = range.max(corners).max(edges);
            Neighbourhood::Far { corners, edges }
        }
        (_, Some((plain, ..))) => plain,
        _ => bail!("there is no neighbourhood {}", quoted(&text.to_uppercase())),
    };
    Ok((Weights::new(neighbourhood, range)?, hex_digits(states)?))
}

fn without_tiling(text: &str) -> (&str, Tiling) {
    let ending = |(letter, tiling): (char, Tiling)| Some((text.strip_suffix(letter)?, tiling));
    [('h', Tiling::Hexagons), ('l', Tiling::Triangles)].into_iter().find_map(ending).unwrap_or((text, Tiling::Squares))
}

pub(super) fn hex_digits(text: &str) -> Result<Vec<u8>> {
    let digit = |c: char| c.to_digit(16).with_context(|| format!("{} is not a hex digit", quoted(&c.to_string())));
    text.chars().map(|c| Ok(digit(c)? as u8)).collect()
}

fn cells_within(range: u16) -> usize {
    (2 * usize::from(range) + 1).pow(2)
}

/// A bit for each cell but the middle one, the highest first.
fn custom_weights(digits: &[u8], range: u16) -> Result<Vec<i8>> {
    let wanted = cells_within(range) / 4;
    let found = digits.len();
    ensure!(found == wanted, "a custom neighbourhood of range {range} takes {wanted} hex digits, not {found}");
    let mut weights = Vec::from_iter(digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit) as i8 & 1)));
    weights.insert(weights.len() / 2, 1);
    Ok(weights)
}

/// One digit for each cell, or two. The highest bit is a sign.
fn signed_weights(digits: &[u8], range: u16) -> Result<Vec<i8>> {
    let cells = cells_within(range);
    let found = digits.len();
    ensure!(
        found == cells || found == 2 * cells,
        "a weighted neighbourhood of range {range} has {cells} weights, so it takes {cells} or {} hex digits, not {found}",
        2 * cells
    );
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |high, low| 16 * high + low) as i8;
        if digits[0] >= 8 { -size } else { size }
    };
    Ok(digits.chunks(found / cells).map(weight).collect())
}

/// How far out the corners and the edges are, from a text such as `c2e3`. One that is left out is at the range.
fn far_cells(text: &str, range: u16) -> Option<[u16; 2]> {
    let (corners, edges) = text.split_at(text.find('e').unwrap_or(text.len()));
    let distance = |text: &str, letter: char| match text {
        "" => Some(range),
        _ => text.strip_prefix(letter)?.parse().ok().filter(|&distance| distance > 0),
    };
    Some([distance(corners, 'c')?, distance(edges, 'e')?])
}

/// `None` for the rings of a triangle, which have a notation of their own.
pub(super) fn spell_neighbourhood(weights: Weights, state_weights: &[u8]) -> Option<String> {
    let (mut text, tiling) = match weights.neighbourhood() {
        Neighbourhood::Custom(Listed { weights, tiling }) => {
            let others = [&weights[..weights.len() / 2], &weights[weights.len() / 2 + 1..]].concat();
            let digits = others.chunks(4).map(|bits| format!("{:x}", bits.iter().fold(0, |high, bit| 2 * high + bit)));
            (format!("@{}", String::from_iter(digits)), *tiling)
        }
        Neighbourhood::Weighted(Listed { weights, tiling }) => {
            let (width, sign) = if weights.iter().all(|weight| weight.abs() < 8) { (1, 8) } else { (2, 128) };
            let digits = |weight: &i8| format!("{:0width$x}", weight.unsigned_abs() + u8::from(*weight < 0) * sign);
            (format!("W{}", String::from_iter(weights.iter().map(digits))), *tiling)
        }
        Neighbourhood::Far { corners, edges } => {
            let unusual = [('C', corners), ('E', edges)].into_iter().filter(|&(_, far)| far != weights.range());
            (format!("F{}", String::from_iter(unusual.map(|(letter, far)| format!("{letter}{far}")))), Tiling::Squares)
        }
        other => (other.plain()?.0.to_string(), Tiling::Squares),
    };
    if !state_weights.is_empty() {
        text.push(',');
        text.extend(state_weights.iter().map(|weight| format!("{weight:x}")));
    }
    Some(text + ["", "H", "L"][tiling as usize])
}
