//! Wolfram's rules of one dimension, which draw each generation as a row below the last.

use super::table::Table;

/// The even rule that draws what `number` does. An odd rule above 128 fills the line for good, so its complement is drawn.
/// `None` for an odd rule below 128, whose line flashes.
pub(super) fn even_twin(number: u8) -> Option<u8> {
    if number.is_multiple_of(2) { Some(number) } else { (number > 128).then_some(!number.reverse_bits()) }
}

/// A rule whose line flashes, by a name such as `W105`. As in LifeViewer, every other row is inverted, and has state 2.
pub(super) fn flashing_table(name: &str) -> Option<&'static Table> {
    let number =
        name.trim().strip_prefix(['w', 'W'])?.parse::<u8>().ok().filter(|&number| even_twin(number).is_none())?;
    let mut text = "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n".to_owned();
    for (births, from, to) in [(!number, 1, 2), (number.reverse_bits(), 2, 1)] {
        for above in (0..8).filter(|above| (births >> above) & 1 == 1) {
            let [west, north, east] = [2, 1, 0].map(|bit| ((above >> bit) & 1) * from);
            text += &format!("0,{north},{east},0,0,0,0,0,{west},{to}\n");
        }
    }
    Table::read(&format!("W{number}"), &(text + "@COLORS\n1 255 255 255\n2 120 190 255\n")).ok()
}
