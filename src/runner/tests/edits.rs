//! Edits, and what undo makes of them.

use super::*;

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
        *status.time.edits == [0] && status.measured.count.is_some_and(|count| count.bounds.unwrap().width == 200)
    });
    assert_eq!(status.measured.count.unwrap().population, 4);
}

#[test]
fn a_line_waits_for_no_frame_and_the_world_runs_on_under_it() {
    let mut session = Session::new(test_engine());
    let dot = start_of("#CXRLE Pos=0,0\nx = 0, y = 0, rule = B/S012345678:T200,100\no!");
    session.open(Opening::New(Change::Load(dot), None), UNWATCHED).unwrap();
    let slot = session.world.slot().clone();
    let runner = start(session, None, gpu());
    runner.configure(Options { speed: Speed::FULL, ..Options::default() });
    runner.play_or_pause();
    // A viewer that has drawn once, and then never again.
    slot.draw(|_| ());
    for x in 0..200 {
        runner.send(line(0, Point::new(-100, 20 + x / 20), x % 20 * 10..x % 20 * 10 + 10));
        if x % 50 == 0 {
            runner.status_when(|status| {
                status.time.edits.last().is_some_and(|&mark| status.time.timeline.now > mark) && status.backlog.is_empty
            });
        }
    }
    let status = runner.status_when(|status| status.measured.count.is_some_and(|count| count.population == 2001));
    assert!(status.pace.is_running && status.time.edits.len() > 2);
    runner.send(Request::from(Command::Undo));
    assert_eq!(runner.copied(status.grid.rect()), "50$100bo!");
}

#[test]
fn each_paste_mode_gives_its_cells_and_is_undone_at_once() {
    let runner = runner("2o2bo!");
    let frame = Rect::new(Point::default(), 3, 1);
    for (mode, expected) in
        [(PasteMode::Or, "3obo!"), (PasteMode::Xor, "b2obo!"), (PasteMode::Copy, "obobo!"), (PasteMode::And, "o3bo!")]
    {
        let cells = crate::formats::read(b"obo!").unwrap().pattern;
        runner.send(Request::Edit(EditRequest::Place(Placing {
            cells,
            frame,
            mode,
            lifted_from: None,
            phase: Default::default(),
        })));
        runner.events_when_idle();
        assert_eq!(runner.copied(Rect::new(Point::default(), 5, 1)), expected, "{mode:?}");
        runner.send(Request::from(Command::Undo));
        runner.events_when_idle();
    }
}

#[test]
fn a_selection_advances_alone_and_undo_brings_it_back() {
    let runner = runner("$3o2b3o!");
    let blinker = Rect::new(Point::new(0, 1), 3, 1);
    let selected = |request| match runner.answer(request) {
        Event::Selected(rect) => rect,
        event => panic!("{event:?}"),
    };
    assert_eq!(selected(Request::Query(Query::ShrinkSelection(blinker.padded(1)))), blinker);
    assert_eq!(selected(Request::Edit(EditRequest::AdvanceSelection(blinker))), Rect::new(Point::default(), 3, 3));
    assert_eq!(runner.copied(Rect::new(Point::default(), 8, 3)), "bo$bo3b3o$bo!");
    assert_eq!(selected(Request::from(Command::Undo)), blinker);

    runner.send(Request::from(Command::Advance(1)));
    runner.send(Request::Edit(EditRequest::Restart));
    runner.events_when_idle();
    assert_eq!(
        (runner.status().time.timeline.end, &*runner.copied(Rect::new(Point::default(), 8, 3))),
        (0, "bo4bo$bo4bo$bo4bo!")
    );
}
