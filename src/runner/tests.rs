use std::collections::BTreeSet;
#[cfg(unix)]
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clock::Speed;
use super::event::Event;
use super::handle::Runner;
use super::placing::{PasteMode, Placing};
use super::request::{Ink, Line, Options, Request};
use super::status::Status;
use super::worker::Launch;
use crate::analysis::Fate;
use crate::engine::Tuning;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::export::{Export, Frames};
use crate::formats::RuleFinder;
use crate::gpu::Gpu;
use crate::gpu::testing::{gpu, own_gpu};
use crate::journal::{Bookmark, Opened, Opening, Session, Store};
use crate::life::{Point, Rect, Stroke, Transform};
use crate::support::UNWATCHED;
use crate::view::{Camera, Resolution, Scene};
use crate::world::{Change, Command};

fn runner_on(gpu: Arc<Gpu>, rle: &str) -> Runner {
    let start = crate::formats::read(rle.as_bytes()).unwrap().place(Default::default()).unwrap().0;
    let mut session = Session::new(tuned_engine(gpu.clone(), Tuning::default()));
    session.open(Opening::New(Change::Load(start), None), UNWATCHED).unwrap();
    Runner::start(
        Launch {
            rules: RuleFinder::default(),
            session,
            gpu,
            input: None,
            options: Options::default(),
            is_running: false,
        },
        || (),
    )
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
        self.send(Request::Apply(Command::Advance(1 << 60)));
        self.status_when(|status| status.destination() == Some(1 << 60));
    }

    /// Keeps the runner at one job until the pipe that this returns is written or dropped.
    #[cfg(unix)]
    fn keep_opening(&self) -> io::PipeWriter {
        let (reader, writer) = io::pipe().unwrap();
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(&reader);
        self.send(Request::OpenFile(format!("/dev/fd/{descriptor}").into()));
        self.status_when(|status| status.backlog.busy.as_ref().is_some_and(|busy| busy.label.starts_with("opening")));
        writer
    }

    /// The body of the RLE that a copy gives.
    fn copied(&self, rect: Rect) -> String {
        let Event::Copied(text) = self.answer(Request::Copy(rect)) else { panic!("nothing was copied") };
        text.lines().last().unwrap().to_owned()
    }
}

fn line(drag: u64, start: Point, cells: Range<i64>) -> Request {
    let strokes = cells.map(|x| Stroke { from: start.offset(x, 0), to: start.offset(x, 0), brush: 1 }).collect();
    Request::Draw(Line { drag, ink: Ink::Toggle(start), state: 1, strokes })
}

#[track_caller]
fn dropped(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|event| if let Event::Dropped { message, .. } = event { Some(&message[..]) } else { None })
        .collect()
}

#[test]
fn edits_toggle_turn_and_move_cells_across_the_seam() {
    let runner = runner("3o$o!");
    let rect = Rect::new(Point::default(), 3, 2);
    runner.send(line(0, Point::new(0, 1), 0..1));
    runner.send(line(1, Point::new(2, 1), 0..1));
    assert_eq!(runner.copied(rect), "3o$2bo!");
    let turned = Transform::Clockwise.frame(rect);
    runner.send(Change::Move { rect, transform: Some(Transform::Clockwise), to: turned.corner() }.into());
    runner.send(Change::Move { rect: turned, transform: None, to: Point::new(99, 48) }.into());
    assert_eq!(runner.copied(Rect::new(Point::new(-101, -52), 2, 3)), "bo$bo$2o!");
    let status = runner.status_when(|status| {
        *status.marks == [0] && status.count.is_some_and(|count| count.bounds.unwrap().width == 200)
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
    runner.configure(Options { speed: Speed::FULL, pauses_when_settled: true, ..Options::default() });
    runner.play_or_pause();
    assert!(matches!(eventually(|| runner.poll().1.pop()), Event::Note(_)));
    let status = runner.status_when(|status| status.count.is_some_and(|count| count.generation == 130));
    assert_eq!(
        (
            status.is_running,
            status.fate,
            status.populations.rows().last().map(|row| (row.generation, row.population)).as_ref()
        ),
        (false, Some(Fate::Died), Some(&(130, 0)))
    );
}

#[test]
fn a_ship_is_followed_round_the_torus_past_other_cells() {
    let runner = runner("bo$2bo$3o30$2o$2o!");
    runner.send(Request::Follow(Some(Rect::new(Point::default(), 5, 5))));
    runner.configure(Options { speed: Speed::FULL, ..Options::default() });
    runner.play_or_pause();
    let status = runner.status_when(|status| status.timeline.now > 1000);
    let (ship, travelled) = (status.followed.unwrap(), status.timeline.now as i64 / 4);
    assert!((ship.width, ship.height) == (3, 3) && (ship.x - travelled).abs() <= 3, "{ship:?} after {travelled}");
}

#[test]
fn an_export_and_a_save_leave_the_world_where_it_was() {
    let (runner, folder) = (runner("bo$2bo$3o!"), tempfile::tempdir().unwrap());
    let (size, path) = (Resolution([40, 30]), |name: &str| folder.path().join(name));
    let export = Export::new(&path("a.gif"), size, Frames { first: 2, last: 30, every: 4, per_second: 10 }).unwrap();
    let scene = Scene::new(Camera::new([0.0; 2], 2.0), size, Default::default());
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
fn a_new_runner_takes_over_after_the_device_is_lost() {
    let gpu = own_gpu();
    let runner = runner_on(gpu.clone(), "x = 3, y = 3, rule = B3/S23:T64,48\nb2o$2o$bo!");
    runner.send(Request::Apply(Command::Advance(61)));
    runner.status_when(|status| status.count.is_some_and(|count| count.generation == 61));
    gpu.device.destroy();
    runner.send(Request::Copy(Rect::new(Point::default(), 9, 9)));
    eventually(|| gpu.check().err());

    let (mut session, _) = runner.close(Duration::ZERO);
    session.world.replace_engine(test_engine());
    let launch = Launch {
        rules: RuleFinder::default(),
        session,
        gpu: crate::gpu::testing::gpu(),
        input: None,
        options: Options::default(),
        is_running: false,
    };
    let count = Runner::start(launch, || ()).status_when(|status| status.count.is_some()).count.unwrap();
    assert_eq!((count.generation, count.population), (61, 75));
}

#[test]
fn stopping_drops_what_waits_says_so_and_spoils_nothing_that_follows() {
    let (runner, folder) = (runner("2o$2o!"), tempfile::tempdir().unwrap());
    let (block, start) = (Rect::new(Point::default(), 2, 2), Point::new(10, 0));
    // The last line to be drawn erases.
    runner.send(line(0, Point::default(), 0..1));
    runner.send(Request::Apply(Command::Undo));
    runner.keep_busy();
    runner.send(Request::Save(folder.path().join("a.rle"), None));
    runner.send(Change::Move { rect: block, transform: None, to: Point::new(5, 5) }.into());
    runner.send(line(1, start, 0..2));
    let backlog = runner.backlog();
    assert!(!backlog.allows_quitting());
    assert_eq!(backlog.busy.unwrap().waiting, "saving a.rle, moving the selection, drawing");

    runner.stop_work();
    let events = runner.events_when_idle();
    assert_eq!(
        dropped(&events),
        ["not done, because the work was stopped: saving a.rle, moving the selection, drawing"]
    );
    assert!(matches!(events[1], Event::NotMoved(rect) if rect == block) && !folder.path().join("a.rle").exists());
    runner.send(line(1, start, 2..4));
    assert_eq!(runner.copied(Rect::new(Point::default(), 20, 9)), "2o10b2o$2o!");
}

#[test]
#[cfg(unix)]
fn a_request_that_waited_is_done_on_the_world_that_was_on_show_or_not_at_all() {
    let (runner, folder) = (runner("2o$2o!"), tempfile::tempdir().unwrap());
    let save = |name: &str| runner.send(Request::Save(folder.path().join(name), None));
    let mut pipe = runner.keep_opening();
    save("a.rle");
    runner.send(line(0, Point::new(9, 9), 0..3));
    pipe.write_all(b"x = 3, y = 1, rule = B3/S23:T64,64\n3o!").unwrap();
    drop(pipe);
    let events = runner.events_when_idle();
    assert!(dropped(&events).len() == 2 && dropped(&events)[0].ends_with("on show: saving a.rle"), "{events:?}");
    assert_eq!(runner.copied(Rect::new(Point::new(-1, 0), 20, 20)), "3o!");

    // Requests that come one on the heels of another are meant to follow each other.
    runner.send(Request::Apply(Command::Advance(3)));
    save("b.rle");
    assert!(dropped(&runner.events_when_idle()).is_empty());
    assert!(std::fs::read_to_string(folder.path().join("b.rle")).unwrap().contains("Gen=3"));
}

#[test]
#[cfg(unix)]
fn space_pauses_whatever_is_under_way_and_cancels_only_stepping() {
    let runner = runner("bo$2bo$3o!");
    runner.play_or_pause();
    let pipe = runner.keep_opening();
    runner.play_or_pause();
    assert!(!runner.status().is_running && runner.backlog().busy.is_some());
    drop(pipe);
    assert!(matches!(&runner.events_when_idle()[..], [Event::Error(error)] if error.contains("empty")));

    runner.send(Request::Apply(Command::Seek(0)));
    runner.keep_busy();
    runner.play_or_pause();
    assert!(!runner.status_when(|status| status.backlog.is_empty).is_running);
}

#[test]
fn a_line_waits_for_no_frame_and_the_world_runs_on_under_it() {
    let runner = runner("o!");
    runner.send(Change::SetRule("B/S012345678".parse().unwrap()).into());
    runner.configure(Options { speed: Speed::FULL, ..Options::default() });
    runner.play_or_pause();
    // A viewer that has drawn once, and then never again.
    runner.slot.draw(|_| ());
    for x in 0..200 {
        runner.send(line(0, Point::new(-100, 20 + x / 20), x % 20 * 10..x % 20 * 10 + 10));
        if x % 50 == 0 {
            runner.status_when(|status| {
                status.marks.last().is_some_and(|&mark| status.timeline.now > mark) && status.backlog.is_empty
            });
        }
    }
    let status = runner.status_when(|status| status.count.is_some_and(|count| count.population == 2001));
    assert!(status.is_running && status.marks.len() > 2);
    runner.send(Request::Apply(Command::Undo));
    assert_eq!(runner.copied(status.grid.rect()), "50$100bo!");
}

#[test]
fn closing_finishes_quick_work_and_reports_what_it_has_to_drop() {
    let population_and_events = |runner: Runner, timeout| {
        let (mut session, events) = runner.close(timeout);
        (session.world.cells().count(None, UNWATCHED).unwrap().population, events)
    };
    let quick = runner("2o$2o5$2o$2o!");
    quick.send(Request::Cut(Rect::new(Point::new(0, 6), 2, 2)));
    quick.send(line(0, Point::new(20, 0), 0..3));
    assert_eq!(population_and_events(quick, Duration::from_secs(60)).0, 7);

    let slow = runner("2o$2o!");
    slow.keep_busy();
    assert!(slow.backlog().allows_quitting());
    slow.send(line(0, Point::new(20, 0), 0..3));
    let (population, events) = population_and_events(slow, Duration::ZERO);
    assert_eq!((population, dropped(&events)), (4, vec!["not done, because the work was stopped: drawing"]));
}

#[test]
fn a_resume_hands_back_the_world_that_was_left_and_a_failed_one_keeps_the_view() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let journalled = |name: &str| {
        let Opened::Empty(store) = Store::open(&path(name)).unwrap() else { panic!("{name} exists") };
        let mut session = Session::new(test_engine());
        session.open(Opening::New(crate::world::tests::soup("64", 1), Some(store)), UNWATCHED).unwrap();
        session
    };
    for name in ["other", "huge"] {
        let session = journalled(name);
        session.bookmark(Bookmark { origin: Point::default(), center: [9.0; 2], zoom: 9.0, summary: name.to_owned() });
        session.close().unwrap();
    }
    let huge = serde_json::to_string(&Command::from(crate::world::tests::soup("2000000", 1))).unwrap();
    let mut crc = flate2::Crc::new();
    crc.update(huge.as_bytes());
    rusqlite::Connection::open(path("huge"))
        .unwrap()
        .execute("UPDATE commands SET json = ?, crc32 = ?", (huge, crc.sum()))
        .unwrap();

    let options = Options { camera: Some(Camera::new([1.0; 2], 2.0)), ..Options::default() };
    let runner = Runner::start(
        Launch {
            rules: RuleFinder::default(),
            session: journalled("own"),
            gpu: gpu(),
            input: None,
            options,
            is_running: false,
        },
        || (),
    );
    assert!(matches!(runner.answer(Request::Resume(path("huge"))), Event::Error(_)));
    assert!(
        matches!(runner.answer(Request::SavePopulations(path("own"))), Event::Error(error) if error.contains("journal"))
    );
    let Event::Resumed(Some(camera), Some(left)) = runner.answer(Request::Resume(path("other"))) else {
        panic!("not resumed")
    };
    assert_eq!((camera.zoom, left.path), (9.0, path("own")));
    assert_eq!(Store::read(&path("own")).unwrap().bookmark.unwrap().zoom, 2.0);
}

#[test]
fn every_generation_of_a_small_world_is_plotted_however_it_is_stepped() {
    let runner =
        runner_on(gpu(), &include_str!("../../assets/patterns/gosper-gun.rle").replace("B3/S23", "B3/S23:T300,300"));
    runner.send(Request::Apply(Command::Advance(100)));
    runner.send(Request::Apply(Command::Advance(200)));
    let status = runner.status_when(|status| status.count.is_some_and(|count| count.generation == 300));
    let rows: Vec<_> = status.populations.rows().map(|row| row.population).collect();
    assert_eq!((rows.len(), &rows[..4]), (301, &[36, 39, 43, 48][..]));
    assert!((30..=300).all(|generation| rows[generation] == rows[generation - 30] + 5));
}

#[test]
fn the_next_active_spot_is_of_a_kind_that_was_not_just_shown() {
    let runner = runner_on(gpu(), "x = 0, y = 0, rule = B3/S23:T2000,100\n!");
    for (name, x) in [("Pulsar", -900), ("Pulsar", -600), ("Pulsar", -300), ("Pentadecathlon", 300), ("Glider", 600)] {
        runner.send(Change::paste(crate::formats::library::pattern(name).clone().into(), Point::new(x, 0)).into());
    }
    let next = |_| {
        runner.send(Request::NextHotSpot(Point::default()));
        let Some(Event::Identified(Some(sighting))) = runner.events_when_idle().pop() else {
            panic!("nothing was named")
        };
        sighting.identity.name.unwrap()
    };
    assert_eq!(
        (0..3).map(next).collect::<BTreeSet<_>>(),
        ["glider", "pentadecathlon", "pulsar"].map(String::from).into()
    );
}

#[test]
fn each_paste_mode_gives_its_cells_and_is_undone_at_once() {
    let (runner, frame) = (runner("2o2bo!"), Rect::new(Point::default(), 3, 1));
    for (mode, expected) in
        [(PasteMode::Or, "3obo!"), (PasteMode::Xor, "b2obo!"), (PasteMode::Copy, "obobo!"), (PasteMode::And, "o3bo!")]
    {
        let cells = crate::formats::read(b"obo!").unwrap().pattern;
        runner.send(Request::Place(Placing { cells, frame, mode, lifted_from: None }));
        runner.events_when_idle();
        assert_eq!(runner.copied(Rect::new(Point::default(), 5, 1)), expected, "{mode:?}");
        runner.send(Request::Apply(Command::Undo));
        runner.events_when_idle();
    }
}

#[test]
fn a_selection_advances_alone_and_undo_brings_it_back() {
    let (runner, blinker) = (runner("$3o2b3o!"), Rect::new(Point::new(0, 1), 3, 1));
    let selected = |request| match runner.answer(request) {
        Event::Selected(rect) => rect,
        event => panic!("{event:?}"),
    };
    assert_eq!(selected(Request::ShrinkSelection(blinker.padded(1))), blinker);
    assert_eq!(selected(Request::AdvanceSelection(blinker)), Rect::new(Point::default(), 3, 3));
    assert_eq!(runner.copied(Rect::new(Point::default(), 8, 3)), "bo$bo3b3o$bo!");
    assert_eq!(selected(Request::Apply(Command::Undo)), blinker);

    runner.send(Request::Apply(Command::Advance(1)));
    runner.send(Request::Restart);
    runner.events_when_idle();
    assert_eq!(
        (runner.status().timeline.end, &*runner.copied(Rect::new(Point::default(), 8, 3))),
        (0, "bo4bo$bo4bo$bo4bo!")
    );
}

#[test]
fn a_rule_file_is_reloaded_with_the_cells_intact_unless_it_is_broken() {
    let (runner, folder) = (runner("o!"), tempfile::tempdir().unwrap());
    let (path, cell) = (folder.path().join("Count.rule"), Rect::new(Point::default(), 1, 1));
    let save = |next: &str| {
        let table = "@RULE Count\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none";
        std::fs::write(&path, format!("{table}\n1,0,0,0,0,{next}\n")).unwrap();
    };
    save("2");
    runner.send(Request::OpenFile(path.clone()));
    let first = runner.status_when(|status| status.rule_file.as_ref() == Some(&path) && status.backlog.is_empty).rule;
    runner.events_when_idle();
    save("9");
    assert!(
        matches!(runner.answer(Request::ReloadRule(path.clone())), Event::Error(text) if text.contains("Count.rule") && text.contains("line 6"))
    );
    assert_eq!(runner.status().rule, first);
    save("3");
    runner.send(Request::ReloadRule(path.clone()));
    runner.send(Request::Apply(Command::Advance(1)));
    runner.events_when_idle();
    assert_eq!(runner.copied(cell), "C!");
    runner.send(Request::Apply(Command::Undo));
    runner.status_when(|status| status.rule == first);
}
