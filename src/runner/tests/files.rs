//! Opening, saving and resuming.

use super::*;

#[test]
fn a_world_that_cannot_be_opened_says_why_and_ends_its_runner() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge.journal");
    let Opened::Empty(store) = Store::open(&path).unwrap() else { panic!("it exists") };
    let mut session = Session::new(test_engine());
    session.open(Opening::New(crate::world::tests::soup("64", 1), Some(store)), UNWATCHED).unwrap();
    session.close().unwrap();
    let huge = serde_json::to_string(&Command::from(crate::world::tests::soup("2000000", 1))).unwrap();
    let crc = crc32fast::hash(huge.as_bytes());
    let connection = rusqlite::Connection::open(&path).unwrap();
    connection.execute("UPDATE commands SET json = ?, crc32 = ?", (huge, crc)).unwrap();
    drop(connection);

    for (beginning, cause) in [
        (Beginning::Clipboard("<html>".to_owned()), "clipboard"),
        (Beginning::Clipboard("x = 1, y = 1, rule = B3/S23:T2000000\no!".to_owned()), "2000000"),
        (Beginning::File("missing.rle".into()), "missing.rle"),
        (Beginning::Journal("missing.journal".into()), "missing.journal"),
        (Beginning::Journal(path), "2000000"),
    ] {
        let runner = start(Session::new(test_engine()), Some(beginning), gpu());
        let events = runner.events_when_idle();
        assert!(matches!(&events[..], [Event::Error(error)] if error.contains(cause)), "{events:?}");
        assert_eq!(runner.status().stage, Stage::NotOpened);
    }
}

#[test]
fn a_paste_with_too_many_states_leaves_the_world_as_it_was() {
    let runner = runner("3o!");
    let paste = Request::Query(Query::Float("x = 1, y = 1, rule = /2/3\nB!".to_owned()));
    assert!(matches!(runner.answer(paste), Event::Error(_)));
    assert_eq!(runner.copied(Rect::new(Point::default(), 9, 9)), "3o!");
    assert!(!runner.status().time.can_undo);
}

#[test]
fn an_export_and_a_save_leave_the_world_where_it_was() {
    let runner = runner("bo$2bo$3o!");
    let folder = tempfile::tempdir().unwrap();
    let size = Resolution([40, 30]);
    let path = |name: &str| folder.path().join(name);
    let export = Export::new(&path("a.gif"), size, Frames { first: 2, last: 30, every: 4, per_second: 10 }).unwrap();
    let scene = Scene::new(Camera::new([0.0; 2], 2.0), size, Default::default());
    runner.send(Request::from(Command::Advance(8)));
    assert!(matches!(
        runner.answer(Request::File(FileRequest::Export(Box::new(export), Box::new(scene)))),
        Event::Note(_)
    ));
    assert!(matches!(
        runner.answer(Request::File(FileRequest::SaveSelection(path("a.rle"), Rect::new(Point::default(), 9, 9)))),
        Event::Note(_)
    ));
    assert_eq!(
        std::fs::read_to_string(path("a.rle")).unwrap(),
        "#CXRLE Pos=2,2 Gen=8\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    );
    assert!(path("a.gif").exists() && runner.status().time.timeline.end == 8);
}

#[test]
fn a_journal_comes_back_with_its_view_and_its_speed_and_no_table_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.journal");
    let first =
        Beginning::Change { first: crate::world::tests::soup("64", 1), input: None, journal: Some(path.clone()) };
    let runner = start(Session::new(test_engine()), Some(first), gpu());
    runner.configure(Options { camera: Some(Camera::new([1.0; 2], 2.0)), speed: Speed::FULL, ..Options::default() });
    runner.events_when_idle();
    let overwriting = Request::File(FileRequest::SavePopulations(path.clone()));
    assert!(matches!(runner.answer(overwriting), Event::Error(error) if error.contains("journal")));
    runner.close(Duration::ZERO).0.session.close().unwrap();

    let events = start(Session::new(test_engine()), Some(Beginning::Journal(path)), gpu()).events_when_idle();
    assert!(matches!(events[..], [Event::Resumed(Some(camera), Speed::FULL)] if camera.zoom == 2.0), "{events:?}");
}

#[test]
fn a_table_that_came_with_no_file_is_watched_once_its_file_is_used() {
    let table = "@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";
    let runner = runner_on(gpu(), &format!("x = 1, y = 1, rule = Own\no!\n{table}"));
    let before = runner.status_when(|status| status.backlog.is_empty);
    assert_eq!(before.files.rule_file, None);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Own.rule");
    std::fs::write(&path, table).unwrap();
    runner.answer(Request::File(FileRequest::UseRuleFile(path.clone())));
    assert_eq!((runner.status().rule, runner.status().files.rule_file), (before.rule, Some(path)));
}

#[test]
fn a_rule_file_is_reloaded_with_the_cells_intact_unless_it_is_broken() {
    let runner = runner("o!");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Count.rule");
    let cell = Rect::new(Point::default(), 1, 1);
    let save = |next: &str| {
        let table = "@RULE Count\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none";
        std::fs::write(&path, format!("{table}\n1,0,0,0,0,{next}\n")).unwrap();
    };
    save("2");
    runner.send(Request::File(FileRequest::UseRuleFile(path.clone())));
    let first =
        runner.status_when(|status| status.files.rule_file.as_ref() == Some(&path) && status.backlog.is_empty).rule;
    runner.events_when_idle();
    save("9");
    assert!(
        matches!(runner.answer(Request::File(FileRequest::ReloadRule(path.clone()))), Event::Error(text) if text.contains("Count.rule") && text.contains("line 6"))
    );
    assert_eq!(runner.status().rule, first);
    save("3");
    runner.send(Request::File(FileRequest::ReloadRule(path.clone())));
    runner.send(Request::from(Command::Advance(1)));
    runner.events_when_idle();
    assert_eq!(runner.copied(cell), "C!");
    runner.send(Request::from(Command::Undo));
    runner.status_when(|status| status.rule == first);
}
