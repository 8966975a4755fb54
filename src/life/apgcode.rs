//! apgcodes, by which Catagolue names objects. `docs/reference/objects.md` describes them.

use anyhow::{Context, Result, bail, ensure};

use super::cell_list::{Cell, CellList};
use super::grid_size::MAX_SIDE;
use super::orientation::Orientation;
use super::rect::Rect;
use crate::support::{counted, quoted};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// A code cuts the pattern into strips of this many rows, and has one digit for each column of a strip.
const STRIP_ROWS: usize = 5;
/// Catagolue's limits on area and on the code's length. A larger object gets a code that starts with `ov`.
const LARGEST_AREA: u128 = 40_000;
const LONGEST_SHAPE: usize = 1280;
/// The most cells that a code may decode to.
const MAX_CELLS: usize = 10_000_000;

/// The code of an object that goes through these phases. `orientations` are those that the rule does not tell apart.
pub(crate) fn apgcode(phases: &[CellList], moves: bool, orientations: &[Orientation]) -> String {
    let (letter, number) = match phases {
        _ if moves => ('q', phases.len()),
        [still] => ('s', still.len()),
        _ => ('p', phases.len()),
    };
    let shapes = phases.iter().filter_map(|phase| shape_code(phase, orientations));
    match shapes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(shape) => format!("x{letter}{number}_{shape}"),
        None => format!("ov_{letter}{number}"),
    }
}

/// The shortest spelling of one phase in extended Wechsler form, unless it is too large.
pub(crate) fn shape_code(cells: &CellList, orientations: &[Orientation]) -> Option<String> {
    let Some(bounds) = cells.bounds() else { return Some("0".to_owned()) };
    let spellings =
        orientations.iter().filter(|_| bounds.padded(1).area() <= LARGEST_AREA).map(|&way| spell(cells, bounds, way));
    spellings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).filter(|shape| shape.len() <= LONGEST_SHAPE)
}

/// The cells in one orientation, in extended Wechsler form.
fn spell(cells: &CellList, bounds: Rect, orientation: Orientation) -> String {
    let corners = [bounds.corner(), bounds.end().offset(-1, -1)];
    let [first, last] =
        corners.map(|corner| Cell::live(corner.x as i32, corner.y as i32).oriented(orientation).point());
    let bounds = Rect::spanning(first, last);
    let width = bounds.width as usize;
    let mut columns = vec![0; width * (bounds.height as usize).div_ceil(STRIP_ROWS)];
    for cell in cells.iter().map(|cell| cell.oriented(orientation).point()) {
        let x = (cell.x - bounds.x) as usize;
        let y = (cell.y - bounds.y) as usize;
        columns[y / STRIP_ROWS * width + x] |= 1 << (y % STRIP_ROWS);
    }
    let mut text = String::new();
    for strip in columns.chunks(width) {
        let mut zeros = 0;
        for &column in strip {
            if column == 0 {
                zeros += 1;
                continue;
            }
            while zeros > 0 {
                let run = zeros.min(39);
                match run {
                    1..=3 => text.push(['0', 'w', 'x'][run - 1]),
                    _ => text.extend(['y', DIGITS[run - 4].into()]),
                }
                zeros -= run;
            }
            text.push(DIGITS[column].into());
        }
        text.push('z');
    }
    text.pop();
    text
}

/// Whether some text was meant as an apgcode, even a wrong one.
pub(crate) fn looks_like_apgcode(text: &str) -> bool {
    match text.to_ascii_lowercase().as_bytes() {
        [b'x', b's' | b'p' | b'q', b'0'..=b'9' | b'_', ..] | [b'y', b'l', b'0'..=b'9', ..] => true,
        [b'x', _, b'0'..=b'9', rest @ ..] => rest.contains(&b'_'),
        text => text.starts_with(b"ov_") || text.starts_with(b"zz_") || text == b"pathological",
    }
}

pub(crate) fn decode_apgcode(code: &str) -> Result<CellList> {
    decode(&code.to_ascii_lowercase()).with_context(|| format!("{} is not the apgcode of a shape", quoted(code)))
}

fn decode(code: &str) -> Result<CellList> {
    let kind = code.get(..2).filter(|kind| ["xs", "xp", "xq"].contains(kind));
    let kind = kind.context("only the codes that start with xs, xp or xq spell out their cells")?;
    let (number, shape) =
        code[2..].split_once('_').filter(|(_, shape)| !shape.is_empty()).context("it has no shape after a _")?;
    let number: u64 = number
        .parse()
        .ok()
        .filter(|&number| number > 0 || kind == "xs")
        .with_context(|| format!("{kind} needs a number after it"))?;

    let mut cells = Vec::new();
    let mut x = 0;
    let mut top = 0;
    let mut letters = shape.chars();
    while let Some(letter) = letters.next() {
        match (letter, letter.to_digit(32)) {
            (_, Some(column)) => {
                cells.extend(
                    (0..STRIP_ROWS as i32).filter(|row| (column >> row) & 1 == 1).map(|row| Cell::live(x, top + row)),
                );
                x += 1;
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                x +=
                    4 + letters.next().and_then(|digit| digit.to_digit(36)).context("a y has no digit after it")? as i32
            }
            ('z', _) => {
                x = 0;
                top += STRIP_ROWS as i32;
            }
            ('_', _) => bail!("it has more than two states"),
            _ => bail!("it holds {}", quoted(&letter.to_string())),
        }
        ensure!(x.max(top + STRIP_ROWS as i32) <= MAX_SIDE as i32 && cells.len() <= MAX_CELLS, "it is too large");
    }
    let found = counted(cells.len() as u64, "cell");
    ensure!(kind != "xs" || cells.len() as u64 == number, "its shape has {found}, not {number}");
    ensure!(kind == "xs" || !cells.is_empty(), "its shape has no cells");
    Ok(cells.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::testing::picture;

    #[test]
    fn gaps_of_any_length_are_shortened_and_read_back() {
        for (x, y, shape) in [
            (2, 0, "101"),
            (3, 0, "1w1"),
            (5, 4, "1y0g"),
            (40, 0, "1yz1"),
            (41, 0, "1yz01"),
            (84, 0, "1yzyzy11"),
            (0, 10, "1zz1"),
        ] {
            let cells: CellList = [Cell::live(0, 0), Cell::live(x, y)].into_iter().collect();
            assert_eq!(shape_code(&cells, &[Orientation::UNCHANGED]).unwrap(), shape);
            assert_eq!(decode_apgcode(&format!("XS2_{shape}")).unwrap(), cells);
        }
        assert_eq!(decode_apgcode("xq4_153").unwrap().pattern(), picture("ooo ..o .o."));
        let wide: CellList = [Cell::live(0, 0), Cell::live(300, 300)].into_iter().collect();
        assert_eq!(
            [
                apgcode(&[wide], false, &[Orientation::UNCHANGED]),
                apgcode(&[CellList::default()], false, &[Orientation::UNCHANGED])
            ],
            ["ov_s2", "xs0_0"]
        );
    }

    #[test]
    fn a_malformed_code_is_refused_with_its_cause() {
        for (code, cause) in [
            ("xs4", "no shape"),
            ("xs4_", "no shape"),
            ("xp_7", "needs a number"),
            ("xp0_7", "needs a number"),
            ("xs5_33", "4 cells, not 5"),
            ("xq4_15y", "no digit"),
            ("xq4_1é3", "holds \"é\""),
            ("xq1_3_3", "two states"),
            ("xp2_0", "no cells"),
            ("yl144_1_16_afb5", "xs, xp or xq"),
            ("ov_s300", "xs, xp or xq"),
            ("xz4_33", "xs, xp or xq"),
        ] {
            assert!(looks_like_apgcode(code), "{code}");
            assert!(format!("{:#}", decode_apgcode(code).unwrap_err()).contains(cause), "{code}");
        }
    }
}
