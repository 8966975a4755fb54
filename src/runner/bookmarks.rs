//! Keeps the journal's bookmark up to date, so that a world can be found again and comes back as it was left.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::options::Options;
use super::status::Status;
use crate::engine::Count;
use crate::engine::EngineKind;
use crate::journal::{Bookmark, PatternFile, Session};
use crate::life::{Cells, Point, Rect};
use crate::support::Watch;
use crate::world::{Moment, World};

/// The side of the bookmark's picture, in cells.
const SIDE: u32 = 64;
/// A wider pattern on the GPU is not read whole; the picture is of the cells in the middle of the view.
const WIDEST_READ: i64 = 1024;
const MAX_READ_CELLS: u128 = 50_000;
/// The least time between two pictures, if the world has been edited.
const AFTER_AN_EDIT: Duration = Duration::from_millis(300);
/// The least time between two pictures, if the world has only been stepped.
const AFTER_STEPS: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Bookmarks {
    sent: Option<Bookmark>,
    picture: Option<Cells>,
    taken: Option<(Moment, Instant)>,
}

impl Bookmarks {
    /// Lets the next picture be taken at once, if there has been an edit since the last.
    pub fn hurry(&mut self, world: &World) {
        self.taken.take_if(|(moment, _)| moment.change != world.history().moment().change);
    }

    /// Takes a new picture if one is due, with the help of a recent `count`. Returns how soon to call again if nothing
    /// changes.
    pub fn renew_picture(
        &mut self,
        world: &mut World,
        count: Option<Count>,
        options: &Options,
        watch: Watch,
    ) -> Result<Duration> {
        let (present, Some(count)) = (world.history().moment(), count) else { return Ok(Duration::MAX) };
        match self.taken {
            Some((moment, time)) if moment.change != present.change && time.elapsed() < AFTER_AN_EDIT => {
                return Ok(AFTER_AN_EDIT.saturating_sub(time.elapsed()));
            }
            Some((moment, time))
                if moment == present || (moment.change == present.change && time.elapsed() < AFTER_STEPS) =>
            {
                return Ok(Duration::MAX);
            }
            _ => {}
        }
        let is_small = |bounds: &Rect| bounds.longer_side() <= WIDEST_READ && count.population <= MAX_READ_CELLS;
        let middle = options
            .camera
            .map_or(Point::default(), |camera| Point::new(camera.center[0].cell(), camera.center[1].cell()));
        let cells: Cells = if world.details().engine == EngineKind::HashLife {
            world.cells().tree(None, watch)?.into()
        } else {
            let rect =
                count.bounds.filter(is_small).or(world.info().grid.possible_part(Rect::around(middle, SIDE, SIDE)));
            rect.map(|rect| world.cells().pattern(rect, watch)).transpose()?.unwrap_or_default().into()
        };
        self.picture = Some(cells.miniature(SIDE).into());
        self.taken = Some((present, Instant::now()));
        Ok(Duration::MAX)
    }

    /// Writes the bookmark to the journal, if it has changed.
    pub fn keep(&mut self, session: &Session, status: &Status, options: &Options, file: Option<&PatternFile>) {
        let Some(camera) = options.camera else { return };
        let (origin, center) = camera.split_center();
        let rule_file = status.files.rule_file.as_ref().and_then(|path| std::path::absolute(path).ok());
        let bookmark = Bookmark {
            origin,
            center,
            zoom: camera.zoom,
            summary: status.summary(),
            name: status.name(),
            speed: options.speed,
            // JSON cannot hold a path that is not Unicode.
            file: file.filter(|file| file.path.to_str().is_some()).cloned(),
            rule_file: rule_file.filter(|path| path.to_str().is_some()),
            picture: self.picture.clone(),
        };
        if self.sent.as_ref() != Some(&bookmark) {
            session.bookmark(self.sent.insert(bookmark).clone());
        }
    }
}
