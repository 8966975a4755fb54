//! The lines along which a pattern's ships come and go.

use anyhow::Result;

use super::forecast::advance;
use super::objects::{check_census_rule, take_census};
use crate::engine::{Contents, Engine, WorldInfo};
use crate::life::{Cells, Grid, Point, Rule};
use crate::support::Watch;

/// The generations at which ships are looked for. A gun of period 120 has fired by the last.
const LOOKS: [u64; 8] = [0, 24, 48, 96, 144, 216, 288, 384];
const MAX_CELLS: u128 = 5000;
const MAX_LANES: usize = 48;
/// Ships whose middles pass nearer than this, in cells, share a lane.
const WIDTH: f64 = 1.8;

/// The path of some ships: a line that starts at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lane {
    pub from: Point,
    /// The way that the line runs from its start.
    pub direction: [i32; 2],
    /// Whether its ships come toward `from`, and go no further.
    pub is_incoming: bool,
}

/// The first and the last place at which a ship was seen on one line.
struct Track {
    shift: [i32; 2],
    first: Point,
    last_look: u64,
    is_from_the_start: bool,
}

impl Track {
    fn holds(&self, cell: Point, shift: [i32; 2]) -> bool {
        let [x, y] = self.shift.map(f64::from);
        let [other_x, other_y] = shift.map(f64::from);
        let aside = (cell.x - self.first.x) as f64 * y - (cell.y - self.first.y) as f64 * x;
        x * other_y == y * other_x && x * other_x + y * other_y > 0.0 && aside.abs() < WIDTH * x.hypot(y)
    }
}

/// The lanes of some cells that are alone on a plane. There are none under a rule that has no census, or if the cells
/// are many. What `scratch` held is lost.
pub(crate) fn lanes(cells: &Cells, rule: Rule, scratch: &mut dyn Engine, watch: Watch) -> Result<Vec<Lane>> {
    if check_census_rule(rule).is_err() || cells.population() > MAX_CELLS {
        return Ok(Vec::new());
    }
    let grid = Grid::PLANE;
    scratch.reset(WorldInfo { grid, rule, generation: 0 }, Contents::Cells(cells, Point::default()), watch)?;
    let mut tracks = Vec::<Track>::new();
    let mut last_look = 0;
    for look in LOOKS {
        advance(scratch, look, watch)?;
        if scratch.count(None, watch)?.population > MAX_CELLS {
            break;
        }
        last_look = look;
        let census = take_census(scratch, None, watch)?;
        for ship in census.kinds.iter().flat_map(|kind| &kind.places).filter(|place| place.shift != [0; 2]) {
            let first = Point::new(ship.x, ship.y);
            let shift = ship.shift;
            match tracks.iter_mut().find(|track| track.holds(first, shift)) {
                Some(track) => {
                    let ahead = (first.x - track.first.x) * i64::from(shift[0])
                        + (first.y - track.first.y) * i64::from(shift[1]);
                    track.first = if ahead < 0 { first } else { track.first };
                    track.last_look = look;
                }
                None => tracks.push(Track { shift, first, last_look: look, is_from_the_start: look == 0 }),
            }
        }
    }
    let lane = |Track { shift, first, last_look: seen, is_from_the_start }: Track| {
        if seen == last_look {
            Some(Lane { from: first, direction: shift, is_incoming: false })
        } else {
            is_from_the_start.then_some(Lane { from: first, direction: shift.map(|along| -along), is_incoming: true })
        }
    };
    Ok(tracks.into_iter().filter_map(lane).take(MAX_LANES).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::HashLife;
    use crate::formats::library::pattern;
    use crate::support::UNWATCHED;

    #[test]
    fn a_ship_and_a_gun_have_one_lane_and_a_reflector_has_one_in_and_one_out() {
        let of = |name: &str| {
            let lanes = lanes(&pattern(name).clone().into(), Rule::life(), &mut HashLife::new(1 << 26), UNWATCHED);
            Vec::from_iter(
                lanes.unwrap().iter().map(|lane| (lane.direction, lane.is_incoming, lane.from.x - lane.from.y)),
            )
        };
        assert_eq!(of("Glider"), [([1, 1], false, 0)]);
        assert!(matches!(of("Gosper glider gun")[..], [([1, 1], false, 13..=15)]), "{:?}", of("Gosper glider gun"));
        assert!(matches!(of("Boojum reflector")[..], [([-1, -1], true, _), ([-1, -1], false, _)]));
        assert_eq!(of("Pulsar"), []);
    }
}
