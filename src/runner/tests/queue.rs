//! What becomes of requests that wait, and of those that are stopped.

use super::*;

#[test]
fn stopping_drops_what_waits_says_so_and_spoils_nothing_that_follows() {
    let runner = runner("2o$2o!");
    let folder = tempfile::tempdir().unwrap();
    let block = Rect::new(Point::default(), 2, 2);
    let start = Point::new(10, 0);
    // The last line to be drawn erases.
    runner.send(line(0, Point::default(), 0..1));
    runner.send(Request::from(Command::Undo));
    runner.keep_busy();
    runner.send(Request::File(FileRequest::SaveAs(folder.path().join("a.rle"))));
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
    let runner = runner("2o$2o!");
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str| runner.send(Request::File(FileRequest::SaveAs(folder.path().join(name))));
    let mut pipe = runner.keep_opening();
    runner.send(Change::Load(start_of("x = 3, y = 1, rule = B3/S23:T64,64\n3o!")).into());
    save("a.rle");
    runner.send(line(0, Point::new(9, 9), 0..3));
    pipe.write_all(b"@RULE Still\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,1\n")
        .unwrap();
    drop(pipe);
    let events = runner.events_when_idle();
    assert!(dropped(&events).len() == 2 && dropped(&events)[0].ends_with("on show: saving a.rle"), "{events:?}");
    assert_eq!(runner.copied(Rect::new(Point::new(-1, 0), 20, 20)), "3o!");

    // Requests that come one on the heels of another are meant to follow each other.
    runner.send(Request::from(Command::Advance(3)));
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
    assert!(!runner.status().pace.is_running && runner.backlog().busy.is_some());
    drop(pipe);
    assert!(matches!(&runner.events_when_idle()[..], [Event::Error(error)] if error.contains("/dev/fd/")));

    runner.send(Request::from(Command::Seek(0)));
    runner.keep_busy();
    runner.play_or_pause();
    assert!(!runner.status_when(|status| status.backlog.is_empty).pace.is_running);
}

#[test]
fn closing_finishes_quick_work_and_reports_what_it_has_to_drop() {
    let population_and_events = |runner: Runner, timeout| {
        let (Handover { mut session, .. }, events) = runner.close(timeout);
        (session.world.cells().count(None, UNWATCHED).unwrap().population, events)
    };
    let quick = runner("2o$2o5$2o$2o!");
    quick.send(Request::Edit(EditRequest::Cut(Rect::new(Point::new(0, 6), 2, 2))));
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
fn a_new_runner_takes_over_after_the_device_is_lost() {
    let gpu = own_gpu();
    let runner = runner_on(gpu.clone(), "x = 3, y = 3, rule = B3/S23:T64,48\nb2o$2o$bo!");
    runner.send(Request::from(Command::Advance(61)));
    runner.status_when(|status| status.measured.count.is_some_and(|count| count.generation == 61));
    gpu.device.destroy();
    runner.send(Request::Query(Query::Copy(Rect::new(Point::default(), 9, 9))));
    eventually(|| gpu.check().err());

    let (mut handover, _) = runner.close(Duration::ZERO);
    handover.session.world.replace_engine(test_engine());
    let runner = Runner::start(handover, crate::gpu::testing::gpu(), Options::default(), false, || ());
    let count = runner.status_when(|status| status.measured.count.is_some()).measured.count.unwrap();
    assert_eq!((count.generation, count.population), (61, 75));
}
