//! Opening, saving and resuming.

use super::*;

#[test]
fn a_failed_open_leaves_the_world_as_it_was() {
    let runner = runner("3o!");
    for request in [
        Request::File(FileRequest::OpenText("<html>".to_owned())),
        Request::File(FileRequest::OpenText("x = 1, y = 1, rule = B3/S23:T2000000\no!".to_owned())),
        Request::File(FileRequest::OpenFile("missing.rle".into())),
        Request::Time(TimeRequest::Resume("missing.journal".into())),
        Request::Query(Query::Float("x = 1, y = 1, rule = /2/3\nB!".to_owned())),
    ] {
        assert!(matches!(runner.answer(request), Event::Error(_)));
        assert_eq!(
            (runner.copied(Rect::new(Point::default(), 9, 9)).as_str(), runner.status().time.can_undo),
            ("3o!", false)
        );
    }
}

#[test]
fn an_export_and_a_save_leave_the_world_where_it_was() {
    let (runner, folder) = (runner("bo$2bo$3o!"), tempfile::tempdir().unwrap());
    let (size, path) = (Resolution([40, 30]), |name: &str| folder.path().join(name));
    let export = Export::new(&path("a.gif"), size, Frames { first: 2, last: 30, every: 4, per_second: 10 }).unwrap();
    let scene = Scene::new(Camera::new([0.0; 2], 2.0), size, Default::default());
    runner.send(Request::from(Command::Advance(8)));
    assert!(matches!(runner.answer(Request::File(FileRequest::Export(Box::new(export), scene))), Event::Note(_)));
    assert!(matches!(
        runner.answer(Request::File(FileRequest::Save(path("a.rle"), Some(Rect::new(Point::default(), 9, 9))))),
        Event::Note(_)
    ));
    assert_eq!(
        std::fs::read_to_string(path("a.rle")).unwrap(),
        "#CXRLE Pos=2,2 Gen=8\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    );
    assert!(path("a.gif").exists() && runner.status().time.timeline.end == 8);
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
            reading: ReadOptions::default(),
            session: journalled("own"),
            gpu: gpu(),
            input: None,
            options,
            is_running: false,
        },
        || (),
    );
    assert!(matches!(runner.answer(Request::Time(TimeRequest::Resume(path("huge")))), Event::Error(_)));
    assert!(
        matches!(runner.answer(Request::File(FileRequest::SavePopulations(path("own")))), Event::Error(error) if error.contains("journal"))
    );
    let Event::Resumed(Some(camera), Some(left)) = runner.answer(Request::Time(TimeRequest::Resume(path("other"))))
    else {
        panic!("not resumed")
    };
    assert_eq!((camera.zoom, left.path), (9.0, path("own")));
    assert_eq!(Store::read(&path("own")).unwrap().bookmark.unwrap().zoom, 2.0);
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
    runner.send(Request::File(FileRequest::OpenFile(path.clone())));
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
