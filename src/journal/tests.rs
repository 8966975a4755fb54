//! Journals that are resumed, damaged, full, or written by earlier releases.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::channel;

use super::entry::Entry;
use super::folder::KEPT_UNTOUCHED;
use super::health::Health;
use super::session::Opening;
use super::writer::Journal;
use super::*;
use crate::engine::testing::{board_of, test_engine, tuned_engine};
use crate::engine::{Engine, HashLife, Tuning, WorldInfo};
use crate::formats::start_of;
use crate::gpu::testing::own_gpu;
use crate::life::testing::random_board;
use crate::life::{Cells, Density, GreyPicture, Grid, Point, Rect, Soup, SoupShape, Terrain, Transform};
use crate::support::UNWATCHED;
use crate::world::tests::{paint, soup};
use crate::world::{Change, Command, Moment};

fn empty_store(path: &Path) -> Store {
    let Opened::Empty(store) = Store::open(path).unwrap() else { panic!("the journal is not new") };
    store
}

fn recording(path: &Path, engine: Box<dyn Engine>) -> Session {
    let mut session = Session::new(engine);
    session.open(Opening::New(soup("200x90", 1), Some(empty_store(path))), UNWATCHED).unwrap();
    session
}

fn resumed(path: &Path) -> Session {
    let mut session = Session::new(test_engine());
    session.open(Opening::Resume(Store::read(path).unwrap()), UNWATCHED).unwrap();
    session
}

fn apply(session: &mut Session, commands: impl IntoIterator<Item = Command>) {
    for command in commands {
        session.world.apply(command, UNWATCHED).unwrap();
    }
}

fn refusal(path: &Path) -> String {
    let before = std::fs::read(path).unwrap();
    let (error, _) = (Store::open(path).err().unwrap().to_string(), Store::read(path).err().unwrap());
    assert_eq!(std::fs::read(path).unwrap(), before);
    assert!(error.contains(path.to_str().unwrap()), "{error}");
    error
}

#[test]
fn a_resumed_world_has_its_cells_its_past_and_its_undo() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it's; a \"test\".journal");
    let mut session = recording(&path, test_engine());
    apply(&mut session, [Command::Advance(40), paint(3, 4, false).into(), Command::Advance(9)]);
    let without_rule = board_of(session.world.cells());
    apply(
        &mut session,
        [Change::SetRule("Star Wars".parse().unwrap()).into(), Command::Advance(5), Command::Advance(6)],
    );
    for _ in 0..3 {
        session.take_snapshot(UNWATCHED).unwrap();
        apply(&mut session, [Command::Advance(1)]);
    }
    let bookmark = Bookmark {
        center: [1.5, -2.0],
        zoom: 4.0,
        summary: "'); DROP TABLE commands; --".to_owned(),
        ..Bookmark::default()
    };
    session.bookmark(bookmark.clone());
    let last = board_of(session.world.cells());
    session.close().unwrap();

    assert_eq!(Store::read(&path).unwrap().bookmark, Some(bookmark));
    assert_eq!(Store::read(&path).unwrap().store.snapshots().len(), 2);
    let mut session = resumed(&path);
    assert_eq!(session.world.generation(), 62, "it starts from the last snapshot");
    session.world.catch_up(UNWATCHED).unwrap();
    board_of(session.world.cells()).assert_same(&last, "resumed");
    apply(&mut session, [Command::Undo]);
    board_of(session.world.cells()).assert_same(&without_rule, "undone");
}

#[test]
fn a_snapshot_of_many_parts_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let mut session = recording(&path, test_engine());
    apply(&mut session, [soup("1500x1100", 2).into(), Command::Advance(8)]);
    session.take_snapshot(UNWATCHED).unwrap();
    let expected = session.world.cells().count(None, UNWATCHED).unwrap();
    session.close().unwrap();
    assert!(Store::read(&path).unwrap().store.snapshots().remove(0).unwrap().1.parts > 2);
    assert_eq!(resumed(&path).world.cells().count(None, UNWATCHED).unwrap(), expected);
}

#[test]
fn a_snapshot_of_a_tree_reads_back_with_its_past() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let first = Change::Load(start_of(include_bytes!("../../assets/patterns/gosper-gun.rle")));
    let session = || Session::new(Box::new(HashLife::new(1 << 26)));
    let mut recorded = session();
    recorded.open(Opening::New(first, Some(empty_store(&path))), UNWATCHED).unwrap();
    apply(&mut recorded, [Command::Advance(30 << 40)]);
    recorded.take_snapshot(UNWATCHED).unwrap();
    let expected = recorded.world.cells().tree(None, UNWATCHED).unwrap();
    recorded.close().unwrap();

    let mut resumed = session();
    resumed.open(Opening::Resume(Store::read(&path).unwrap()), UNWATCHED).unwrap();
    assert_eq!(resumed.world.generation(), 30 << 40, "it starts from the snapshot");
    assert_eq!(resumed.world.cells().tree(None, UNWATCHED).unwrap(), expected);
    apply(&mut resumed, [Command::Seek(60)]);
    assert_eq!(resumed.world.cells().count(None, UNWATCHED).unwrap().population, 46);
}

#[test]
fn advances_merge() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let journal = Journal::start(empty_store(&path), None, Arc::default());
    journal.send(Entry::Command(soup("8", 1).into(), 0));
    for _ in 0..5000 {
        journal.send(Entry::Command(Command::Advance(2), 0));
    }
    journal.close().unwrap();
    assert_eq!(Store::read(&path).unwrap().history.timeline().now, 10_000);
    let rows: i64 = rusqlite::Connection::open(&path)
        .unwrap()
        .query_row("SELECT count(*) FROM commands", [], |row| row.get(0))
        .unwrap();
    assert!(rows < 100, "{rows}");
}

#[test]
fn a_full_disk_is_reported_and_nothing_is_lost_when_it_clears() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let store = empty_store(&path);
    store.limit_pages(7);
    let health = Arc::<Health>::default();
    let (sender, heard) = channel();
    health.observe(move |trouble| sender.send(trouble.map(str::to_owned)).unwrap());
    let journal = Journal::start(store, None, health);
    let pattern = Arc::new(random_board(600, 600, 2, 1).pattern());
    for command in [
        soup("600", 1).into(),
        Change::paste(Cells::Spans(pattern), Point::new(-300, -300)).into(),
        Command::Advance(7),
    ] {
        journal.send(Entry::Command(command, 0));
    }
    assert!(heard.recv().unwrap().unwrap().contains("the disk is full"));
    let (journal, ()) = journal.lend_store(|store| store.limit_pages(1000));
    journal.close().unwrap();
    assert_eq!(heard.try_iter().last(), Some(None));
    assert_eq!(Store::read(&path).unwrap().history.moment(), Moment { change: 1, generation: 7 });
}

#[test]
fn what_is_no_sound_journal_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let good = folder.path().join("good.journal");
    let path = folder.path().join("bad.journal");
    let mut session = recording(&good, test_engine());
    apply(&mut session, [paint(0, 0, false).into(), paint(5, 5, false).into()]);
    assert!(Store::open(&good).err().unwrap().to_string().contains("the world that is open"));
    session.close().unwrap();
    let bytes = std::fs::read(&good).unwrap();

    std::fs::write(&path, "x = 3, y = 1\n3o!").unwrap();
    assert!(refusal(&path).contains("not a torus-life journal"));
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert!(refusal(&path).contains("damaged"));
    for (sql, cause) in [
        ("PRAGMA application_id = 7", "not a torus-life journal"),
        ("PRAGMA user_version = 4", "newer version"),
        ("DELETE FROM commands WHERE id = 2", "damaged: command 2"),
        ("UPDATE commands SET json = replace(json, '5', '6') WHERE id = 3", "damaged: command 3"),
        ("DROP TABLE commands", "damaged"),
    ] {
        std::fs::write(&path, &bytes).unwrap();
        rusqlite::Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        assert!(refusal(&path).contains(cause), "{sql}: {}", refusal(&path));
    }
}

#[test]
fn a_destroyed_device_is_an_error_and_the_world_moves_to_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let gpu = own_gpu();
    let mut session = recording(&path, tuned_engine(gpu.clone(), Tuning::default()));
    apply(&mut session, [Command::Advance(30)]);
    session.take_snapshot(UNWATCHED).unwrap();
    apply(&mut session, [paint(1, 1, false).into(), Command::Advance(12)]);
    let expected = board_of(session.world.cells());

    gpu.device.destroy();
    assert!(session.world.cells().count(None, UNWATCHED).is_err() && gpu.check().is_err());
    assert!(session.world.apply(Command::Advance(8), UNWATCHED).is_err());
    session.world.replace_engine(test_engine());
    session.reload(UNWATCHED).unwrap();
    session.world.apply(Command::Seek(42), UNWATCHED).unwrap();
    board_of(session.world.cells()).assert_same(&expected, "rebuilt");
    apply(&mut session, [Command::Advance(3)]);
    session.close().unwrap();
    assert_eq!(Store::read(&path).unwrap().history.timeline().now, 45);
}

#[test]
fn untouched_worlds_push_out_only_each_other() {
    let directory = tempfile::tempdir().unwrap();
    let folder = Folder(directory.path().to_owned());
    std::fs::write(directory.path().join("mine.journal"), "").unwrap();
    let in_use = folder.create().unwrap();
    for number in 0..KEPT_UNTOUCHED + 4 {
        let mut store = folder.create().unwrap();
        let bookmark = Bookmark { summary: number.to_string(), ..Bookmark::default() };
        let second = if number == 0 { paint(0, 0, false) } else { soup("8", 2) };
        let commands =
            [soup("8", 1).into(), second.into(), Command::Advance(3)].map(|command| Entry::Command(command, 0));
        store.write(&commands).and_then(|()| store.write(&[Entry::Bookmark(bookmark)])).unwrap();
        let time = std::time::SystemTime::now() + std::time::Duration::from_secs(number as u64);
        std::fs::File::options().write(true).open(store.path()).unwrap().set_modified(time).unwrap();
    }
    let earlier = folder.tidy(&[]);
    let kept: Vec<usize> = earlier.iter().map(|journal| journal.summary.parse().unwrap()).collect();
    assert_eq!(kept, (4..24).rev().chain([0]).collect::<Vec<_>>());
    assert!(in_use.path().exists() && directory.path().join("mine.journal").exists());
    let files = std::fs::read_dir(directory.path()).unwrap().flatten();
    assert_eq!(files.filter(|file| file.path().extension().unwrap() == "journal").count(), kept.len() + 2);
}

#[test]
fn no_bad_bit_in_a_snapshot_changes_the_world_or_spoils_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let mut session = recording(&path, test_engine());
    for _ in 0..2 {
        apply(&mut session, [Command::Advance(8)]);
        session.take_snapshot(UNWATCHED).unwrap();
    }
    let expected = board_of(session.world.cells());
    session.close().unwrap();
    let sound = std::fs::read(&path).unwrap();
    let pages = "SELECT pgoffset FROM dbstat WHERE name LIKE '%snapshot%'";
    let connection = rusqlite::Connection::open(&path).unwrap();
    let pages: Vec<u32> =
        connection.prepare(pages).unwrap().query_map([], |row| row.get(0)).unwrap().flatten().collect();
    drop(connection);

    let mut session = Session::new(test_engine());
    let mut random = fastrand::Rng::with_seed(1);
    let mut noted = 0;
    for page in pages.iter().cycle().take(120) {
        // A page has its structure at its start, and its rows at its end.
        let within = [random.usize(..14), random.usize(4000..4096), random.usize(..4096)][random.usize(..3)];
        let mut bytes = sound.clone();
        bytes[*page as usize + within] ^= 1 << random.u8(..8);
        std::fs::write(&path, bytes).unwrap();
        let Opened::World(stored) = Store::open(&path).unwrap() else { panic!("the world is gone") };
        noted += session.open(Opening::Resume(stored), UNWATCHED).unwrap().len();
        session.world.catch_up(UNWATCHED).unwrap();
        board_of(session.world.cells()).assert_same(&expected, &format!("byte {within} at {page}"));

        apply(&mut session, [Command::Advance(1)]);
        session.take_snapshot(UNWATCHED).unwrap();
        session.open(Opening::New(soup("8", 1), None), UNWATCHED).unwrap();
        assert_eq!((session.health().trouble(), Store::read(&path).unwrap().history.timeline().now), (None, 17));
    }
    assert!(noted > 30, "{noted}");
}

/// The commands of `tests/format-1.journal`, one of every kind.
fn commands_of_format_1() -> Vec<Command> {
    let file = b"#CXRLE Pos=-9,4 Gen=7\n#N Acorn\n#C A comment\nx = 7, y = 3, rule = B3/S23:T150,70\nbo$3bo$2o2b3o!";
    let start = crate::formats::Start { has_another_copy: false, ..start_of(file) };
    let rect = Rect::new(Point::new(60, 25), 30, 20);
    let grid = Grid { size: "160x80".parse().unwrap(), edges: crate::life::Edges::Dead };
    let pattern = Arc::new(random_board(9, 9, 4, 1).pattern());
    let moved = |transform, from, to| {
        Change::Move { rect: Rect::new(Point::new(from, -30), 9, 9), transform, to: Point::new(to, -30) }.into()
    };
    vec![
        Change::Load(start).into(),
        Command::Advance(100),
        Change::Fill { rect, soup: crate::life::Soup { seed: u64::MAX, density: "37.5%".parse().unwrap() } }.into(),
        Command::Advance(50),
        paint(-20, -20, false).into(),
        paint(-10, -15, true).into(),
        Command::Undo,
        Command::Redo,
        Command::Advance(40),
        Command::Seek(180),
        Change::SetGrid(grid).into(),
        Change::SetRule("23/36/4".parse().unwrap()).into(),
        Change::clear(rect).into(),
        Change::paste(Cells::Spans(pattern), Point::new(0, -30)).into(),
        moved(None, 0, -60),
        moved(Some(Transform::FlipLeftRight), -60, -45),
        moved(Some(Transform::FlipTopBottom), -45, -30),
        moved(Some(Transform::Clockwise), -30, -15),
        moved(Some(Transform::Anticlockwise), -15, 0),
        Command::Advance(10),
    ]
}

/// That file was written by the first release, with a snapshot at generation 190. Never regenerate it.
#[test]
fn a_journal_of_format_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1.journal");
    std::fs::copy(fixture, &path).unwrap();
    assert_eq!(Store::read(&path).unwrap().bookmark.unwrap().summary, "Acorn, generation 195");

    let mut straight = Session::new(test_engine());
    apply(&mut straight, commands_of_format_1().into_iter().chain([Command::Advance(5)]));
    let mut session = resumed(&path);
    assert_eq!(session.world.generation(), 190);
    let mut populations = Vec::new();
    for generation in [195, 170, 7] {
        for session in [&mut session, &mut straight] {
            apply(session, [Command::Seek(generation)]);
        }
        board_of(session.world.cells()).assert_same(&board_of(straight.world.cells()), "format 1");
        populations.push(session.world.cells().count(None, UNWATCHED).unwrap().population);
    }
    assert_eq!(populations, [144, 345, 7]);

    // It goes on in the present format, which can hold a soup's picture.
    let picture = Arc::new(GreyPicture::new([2, 1], vec![255, 60]).unwrap());
    let shape = SoupShape { terrain: Terrain::Picture(picture), symmetry: "D2_+2".parse().unwrap() };
    let WorldInfo { grid, rule, .. } = session.world.info();
    apply(&mut session, [Change::Soup { grid, rule, soup: Soup { seed: 1, density: Density::DEFAULT }, shape }.into()]);
    let expected = board_of(session.world.cells());
    session.close().unwrap();
    let mut session = resumed(&path);
    board_of(session.world.cells()).assert_same(&expected, "format 2");
    apply(&mut session, [Command::Undo]);
    assert_eq!(session.world.cells().count(None, UNWATCHED).unwrap().population, 7);
    session.close().unwrap();
    let file = rusqlite::Connection::open(&path).unwrap();
    assert_eq!(file.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0)).unwrap(), 3);
}

/// That file was written by the window of the second release. Never regenerate it.
#[test]
fn a_journal_of_format_2_opens_and_can_be_described() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.journal");
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2.journal"), &path).unwrap();
    let listed = PastJournal::at(&path).unwrap();
    assert_eq!((&*listed.name, listed.has_edits), ("Islands 3", true));
    assert_eq!(Store::read(&path).unwrap().bookmark.unwrap().zoom, 6.875);

    let mut session = resumed(&path);
    let about = Arc::new(crate::formats::About::typed("Two guns", "They collide."));
    let described = Command::Describe(about.clone());
    assert!(
        include_str!("../../docs/internals/journal.md")
            .replace(": ", ":")
            .replace(", ", ",")
            .contains(&serde_json::to_string(&described).unwrap())
    );
    apply(&mut session, [described]);
    session.close().unwrap();
    let mut session = resumed(&path);
    session.world.catch_up(UNWATCHED).unwrap();
    let count = session.world.cells().count(None, UNWATCHED).unwrap();
    assert_eq!((count.generation, count.population, session.world.history().about()), (5, 446, about));
}

#[test]
fn the_only_copy_of_a_pattern_counts_as_work() {
    let folder = tempfile::tempdir().unwrap();
    let load = |has_another_copy| Change::Load(crate::formats::Start { has_another_copy, ..start_of("3o!") });
    let cases =
        [(vec![load(true), soup("8", 1)], false), (vec![load(false)], true), (vec![soup("8", 1), load(false)], true)];
    for (number, (changes, is_work)) in cases.into_iter().enumerate() {
        let path = folder.path().join(number.to_string());
        let entries = Vec::from_iter(changes.into_iter().map(|change| Entry::Command(change.into(), 0)));
        empty_store(&path).write(&entries).unwrap();
        assert_eq!(PastJournal::at(&path).unwrap().has_edits, is_work, "{number}");
    }
    let pasted = crate::formats::open_world(crate::formats::Source::Clipboard("3o!".to_owned()), &Default::default());
    assert!(!pasted.unwrap().start.has_another_copy);
}
