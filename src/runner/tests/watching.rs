//! What is measured and found while a world runs.

use super::*;

#[test]
fn it_pauses_at_the_generation_where_the_world_settles() {
    let runner = runner("6bo$2o$bo3b3o!");
    runner.configure(Options { speed: Speed::FULL, pauses_when_settled: true, ..Options::default() });
    runner.play_or_pause();
    assert!(matches!(eventually(|| runner.poll().1.pop()), Event::Note(_)));
    let status = runner.status_when(|status| status.measured.count.is_some_and(|count| count.generation == 130));
    assert_eq!(
        (
            status.pace.is_running,
            status.measured.fate,
            status.measured.populations.rows().last().map(|row| (row.generation, row.population)).as_ref()
        ),
        (false, Some(Fate::Died), Some(&(130, 0)))
    );
}

#[test]
fn a_ship_is_followed_round_the_torus_past_other_cells() {
    let runner = runner("bo$2bo$3o30$2o$2o!");
    runner.send(Request::Query(Query::Follow(Some(Rect::new(Point::default(), 5, 5)))));
    runner.configure(Options { speed: Speed::FULL, ..Options::default() });
    runner.play_or_pause();
    let status = runner.status_when(|status| status.time.timeline.now > 1000);
    let ship = status.measured.followed.unwrap();
    let travelled = status.time.timeline.now as i64 / 4;
    assert!((ship.width, ship.height) == (3, 3) && (ship.x - travelled).abs() <= 3, "{ship:?} after {travelled}");
}

#[test]
fn every_generation_of_a_small_world_is_plotted_however_it_is_stepped() {
    let runner =
        runner_on(gpu(), &include_str!("../../../assets/patterns/gosper-gun.rle").replace("B3/S23", "B3/S23:T300,300"));
    runner.send(Request::from(Command::Advance(100)));
    runner.send(Request::from(Command::Advance(200)));
    let status = runner.status_when(|status| status.measured.count.is_some_and(|count| count.generation == 300));
    let rows: Vec<_> = status.measured.populations.rows().map(|row| row.population).collect();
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
        runner.send(Request::Query(Query::NextHotSpot(Point::default())));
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
