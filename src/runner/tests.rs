//! Tests of the runner, driven as the window drives it. This file has their helpers.

mod edits;
mod files;
mod queue;
mod watching;

use std::collections::BTreeSet;
#[cfg(unix)]
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::beginning::Beginning;
use super::event::Event;
use super::handle::Runner;
use super::handover::Handover;
use super::placing::{PasteMode, Placing};
use super::status::{Stage, Status};
use super::{EditRequest, FileRequest, Ink, Line, Options, Query, Request};
use crate::analysis::Fate;
use crate::engine::Tuning;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::export::{Export, Frames};
use crate::formats::{ReadOptions, start_of};
use crate::gpu::Gpu;
use crate::gpu::testing::{gpu, own_gpu};
use crate::journal::{Opened, Opening, Session, Store};
use crate::life::{Point, Rect, Stroke, Transform};
use crate::support::UNWATCHED;
use crate::view::{Camera, Resolution, Scene};
use crate::world::{Change, Command, Speed};

fn start(session: Session, beginning: Option<Beginning>, gpu: Arc<Gpu>) -> Runner {
    Runner::start(
        Handover::new(session, beginning, ReadOptions::default(), None),
        gpu,
        Options::default(),
        false,
        || (),
    )
}

fn runner_on(gpu: Arc<Gpu>, rle: &str) -> Runner {
    let mut session = Session::new(tuned_engine(gpu.clone(), Tuning::default()));
    session.open(Opening::New(Change::Load(start_of(rle)), None), UNWATCHED).unwrap();
    start(session, None, gpu)
}

fn runner(body: &str) -> Runner {
    runner_on(gpu(), &format!("#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23:T200,100\n{body}"))
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Runner {
    #[track_caller]
    fn status_when(&self, holds: impl Fn(&Status) -> bool) -> Status {
        eventually(|| Some(self.status()).filter(&holds))
    }

    /// The events, once all requests are done.
    fn events_when_idle(&self) -> Vec<Event> {
        self.status_when(|status| status.backlog.is_empty);
        self.poll().1
    }

    fn answer(&self, request: Request) -> Event {
        self.send(request);
        self.events_when_idle().remove(0)
    }

    /// Starts work that never ends by itself, and waits until it is on show.
    fn keep_busy(&self) {
        self.send(Request::from(Command::Advance(1 << 60)));
        self.status_when(|status| status.destination() == Some(1 << 60));
    }

    /// Keeps the runner at one job until the pipe that this returns is written or dropped.
    #[cfg(unix)]
    fn keep_opening(&self) -> io::PipeWriter {
        let (reader, writer) = io::pipe().unwrap();
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(&reader);
        self.send(Request::File(FileRequest::UseRuleFile(format!("/dev/fd/{descriptor}").into())));
        self.status_when(|status| status.backlog.busy.as_ref().is_some_and(|busy| busy.label.starts_with("opening")));
        writer
    }

    /// The body of the RLE that a copy gives.
    fn copied(&self, rect: Rect) -> String {
        let Event::Copied(text) = self.answer(Request::Query(Query::Copy(rect))) else { panic!("nothing was copied") };
        text.lines().last().unwrap().to_owned()
    }
}

fn line(drag: u64, start: Point, cells: Range<i64>) -> Request {
    let strokes = cells.map(|x| Stroke { from: start.offset(x, 0), to: start.offset(x, 0), brush: 1 }).collect();
    Request::Edit(EditRequest::Draw(Line { drag, ink: Ink::Toggle(start), state: 1, strokes }))
}

#[track_caller]
fn dropped(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|event| if let Event::Dropped { message, .. } = event { Some(&message[..]) } else { None })
        .collect()
}
