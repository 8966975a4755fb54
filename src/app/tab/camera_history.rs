//! Remembers where the camera was at each change, so that undoing one shows where it was made.

use std::collections::BTreeMap;

use super::framing::Framing;
use super::navigator::Navigator;
use crate::life::{Point, Soup};
use crate::runner::{RunId, Status};
use crate::view::Camera;
use crate::world::ChangeId;

const MAX_REMEMBERED: usize = 10_000;
/// Islands lie in an empty sea. A place counts as land if it has this much of the soup's density, out of 256.
const LIVELY: u32 = 110;

#[derive(Default)]
pub(super) struct CameraHistory {
    seen: Option<(RunId, ChangeId)>,
    /// The camera just before each change.
    before: BTreeMap<ChangeId, Camera>,
    /// Where to close in on, once the next soup is there.
    pub glides_to: Option<Point>,
}

impl CameraHistory {
    /// Records the camera at each new change, and flies back to it on undo. Call it once a frame.
    pub fn follow(&mut self, status: &Status, navigator: &mut Navigator) {
        let tip = status.time.timeline.tip;
        let Some((last_run, last_tip)) = self.seen.replace((status.run, tip)) else { return };
        // A script's changes can be taken back too, and then there is nothing to redo.
        if tip < last_tip && status.time.can_redo {
            let Some((_, &camera)) = self.before.range(tip + 1..=last_tip).next() else { return };
            let middle = Point::new(camera.center[0].cell(), camera.center[1].cell());
            if last_run != status.run || !navigator.cells_in_view().holds(middle) {
                navigator.fly_to(Framing::Exactly(camera));
            }
        } else if tip > last_tip {
            self.before.entry(tip).or_insert(navigator.camera);
            if self.before.len() > MAX_REMEMBERED {
                self.before.pop_first();
            }
            if let Some(place) = self.glides_to.take().filter(|_| last_run != status.run) {
                navigator.glide_to(place);
            } else if let Some(place) = lively_place(status, navigator).filter(|_| last_run != status.run) {
                navigator.fly_to(Framing::Centre(place));
            }
        }
    }
}

/// Where a soup has cells, unless the view has some of them already.
pub(super) fn lively_place(status: &Status, navigator: &Navigator) -> Option<Point> {
    let soup = status.origin.soup.filter(|&soup| soup != Soup::EMPTY)?;
    let shaped = status.origin.soup_shape.on(status.grid, soup).ok()?;
    let view = navigator.middle_third();
    let probes = (0..25).map(|at| view.corner().offset(view.width / 4 * (at % 5), view.height / 4 * (at / 5)));
    let is_lively = |cell: Point| shaped.level(status.grid.locate(cell).unwrap_or(cell)) >= LIVELY;
    let shows_cells =
        navigator.cells_in_view().contains(shaped.filled) || probes.filter(|&cell| is_lively(cell)).count() >= 5;
    (!shows_cells).then(|| shaped.lively_place())
}
