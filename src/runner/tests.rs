use std::time::{Duration, Instant};

use super::*;
use crate::analysis::Fate;
use crate::engine::Tuning;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::export::{Export, Frames};
use crate::gpu::testing::{gpu, own_gpu};
use crate::journal::{Opening, Session};
use crate::life::{Point, Rect, Stroke, Transform};
use crate::support::UNWATCHED;
use crate::view::{Camera, Resolution, Scene};
use crate::world::{Change, Command};

fn runner_on(gpu: Arc<Gpu>, rle: &str) -> Runner {
    let start = crate::formats::read(rle.as_bytes()).unwrap().place(Default::default()).unwrap().0;
    let mut session = Session::new(tuned_engine(gpu.clone(), Tuning::default()));
    session.open(Opening::New(Change::Load(start), None), UNWATCHED).unwrap();
    Runner::start(Launch { session, gpu, options: Options::default(), is_running: false }, || ())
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

    fn answer(&self, request: Request) -> Event {
        self.send(request);
        eventually(|| self.events().next())
    }

    /// The body of the RLE that a copy gives.
    fn copied(&self, rect: Rect) -> String {
        let Event::Copied(text) = self.answer(Request::Copy(rect)) else { panic!("nothing was copied") };
        text.lines().last().unwrap().to_owned()
    }
}

#[test]
fn edits_toggle_turn_and_move_cells_across_the_seam() {
    let runner = runner("3o$o!");
    let (rect, click) =
        (Rect::new(Point::default(), 3, 2), |x| Stroke { from: Point::new(x, 1), to: Point::new(x, 1), brush: 1 });
    runner.send(Request::Paint(click(0), Some(Ink::Toggle)));
    runner.send(Request::Paint(click(2), Some(Ink::Toggle)));
    assert_eq!(runner.copied(rect), "3o$2bo!");
    let turned = Transform::Clockwise.frame(rect);
    runner.send(Change::Move { rect, transform: Some(Transform::Clockwise), to: turned.corner() }.into());
    runner.send(Change::Move { rect: turned, transform: None, to: Point::new(99, 48) }.into());
    assert_eq!(runner.copied(Rect::new(Point::new(-101, -52), 2, 3)), "bo$bo$2o!");
    let status = runner.status_when(|status| {
        status.marks.len() == 4 && status.count.is_some_and(|count| count.bounds.unwrap().width == 200)
    });
    assert_eq!(status.count.unwrap().population, 4);
}

#[test]
fn a_failed_open_leaves_the_world_as_it_was() {
    let runner = runner("3o!");
    for request in [
        Request::OpenText("<html>".to_owned()),
        Request::OpenText("x = 1, y = 1, rule = B3/S23:T2000000\no!".to_owned()),
        Request::OpenFile("missing.rle".into()),
        Request::Resume("missing.journal".into()),
        Request::Float("x = 1, y = 1, rule = /2/3\nB!".to_owned()),
    ] {
        assert!(matches!(runner.answer(request), Event::Error(_)));
        assert_eq!(
            (runner.copied(Rect::new(Point::default(), 9, 9)).as_str(), runner.status().can_undo),
            ("3o!", false)
        );
    }
}

#[test]
fn it_pauses_at_the_generation_where_the_world_settles() {
    let runner = runner("6bo$2o$bo3b3o!");
    runner.send(Request::Configure(Options { speed: Speed::FULL, pauses_when_settled: true, ..Options::default() }));
    assert!(matches!(runner.answer(Request::PlayOrPause), Event::Note(_)));
    let status = runner.status_when(|status| status.timeline.now == 130);
    assert_eq!(
        (status.is_running, status.fate, status.populations.samples().last()),
        (false, Some(Fate::Died), Some(&(130, 0)))
    );
}

#[test]
fn a_ship_is_followed_round_the_torus_past_other_cells() {
    let runner = runner("bo$2bo$3o30$2o$2o!");
    runner.send(Request::Follow(Some(Rect::new(Point::default(), 5, 5))));
    runner.send(Request::Configure(Options { speed: Speed::FULL, ..Options::default() }));
    runner.send(Request::PlayOrPause);
    let status = runner.status_when(|status| status.timeline.now > 1000);
    let (ship, travelled) = (status.followed.unwrap(), status.timeline.now as i64 / 4);
    assert!((ship.width, ship.height) == (3, 3) && (ship.x - travelled).abs() <= 3, "{ship:?} after {travelled}");
}

#[test]
fn an_export_and_a_save_leave_the_world_where_it_was() {
    let (runner, folder) = (runner("bo$2bo$3o!"), tempfile::tempdir().unwrap());
    let (size, path) = (Resolution([40, 30]), |name: &str| folder.path().join(name));
    let export = Export::new(&path("a.gif"), size, Frames { first: 2, last: 30, every: 4, per_second: 10 }).unwrap();
    let scene = Scene::new(Camera { center: [0.0; 2], zoom: 2.0 }, size, Default::default());
    runner.send(Request::Apply(Command::Advance(8)));
    assert!(matches!(runner.answer(Request::Export(Box::new(export), scene)), Event::Note(_)));
    assert!(matches!(
        runner.answer(Request::Save(path("a.rle"), Some(Rect::new(Point::default(), 9, 9)))),
        Event::Note(_)
    ));
    assert_eq!(
        std::fs::read_to_string(path("a.rle")).unwrap(),
        "#CXRLE Pos=2,2 Gen=8\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    );
    assert!(path("a.gif").exists() && runner.status().timeline.end == 8);
}

#[test]
fn a_long_advance_shows_progress_and_can_be_called_off() {
    let runner = runner("bo$2bo$3o!");
    runner.send(Request::Apply(Command::Advance(1 << 60)));
    runner.status_when(|status| status.busy.is_some());
    runner.cancel();
    runner.status_when(|status| status.busy.is_none() && status.timeline.now > 0);
}

#[test]
fn edits_that_are_waiting_at_a_quit_are_all_made() {
    let runner = runner("2o$2o5$2o$2o!");
    let (block, to, cell) = (|y| Rect::new(Point::new(0, y), 2, 2), Point::new(20, 0), Point::new(22, 0));
    runner.send(Request::Apply(Command::Advance(1 << 60)));
    runner.send(Request::Cut(block(6)));
    runner.send(Change::Move { rect: block(0), transform: None, to }.into());
    runner.send(Request::Paint(Stroke { from: cell, to: cell, brush: 1 }, Some(Ink::Toggle)));
    runner.send(Change::Move { rect: Rect::new(to, 4, 2), transform: Some(Transform::FlipLeftRight), to }.into());
    let count = runner.stop().world.cells().count(None, UNWATCHED).unwrap();
    assert_eq!((count.population, count.bounds), (5, Some(Rect::new(Point::new(21, 0), 3, 2))));
}

#[test]
fn a_new_runner_takes_over_after_the_device_is_lost() {
    let gpu = own_gpu();
    let runner = runner_on(gpu.clone(), "x = 3, y = 3, rule = B3/S23:T64,48\nb2o$2o$bo!");
    runner.send(Request::Apply(Command::Advance(61)));
    runner.status_when(|status| status.count.is_some_and(|count| count.generation == 61));
    gpu.device.destroy();
    runner.send(Request::Copy(Rect::new(Point::default(), 9, 9)));
    eventually(|| gpu.check().err());

    let mut session = runner.stop();
    session.world.replace_engine(test_engine());
    let launch = Launch { session, gpu: crate::gpu::testing::gpu(), options: Options::default(), is_running: false };
    let count = Runner::start(launch, || ()).status_when(|status| status.count.is_some()).count.unwrap();
    assert_eq!((count.generation, count.population), (61, 75));
}
