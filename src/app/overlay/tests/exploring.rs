//! The glide, the census and identifying.

use super::*;

#[test]
fn the_glide_closes_in_from_the_whole_grid_until_a_key_ends_it() {
    let rig = &mut rig();
    let mut zoom_after = |steps: usize, is_interrupted: bool| {
        rig.state_mut().0.glide_to(Point::new(100, 100));
        rig.run_steps(steps);
        if is_interrupted {
            rig.key_press(Key::L);
            rig.run_steps(150);
        }
        rig.state().0.navigator.camera.zoom
    };
    assert!(zoom_after(10, false) < 1.0 && zoom_after(120, true) < 3.0 && zoom_after(210, false) == 4.0);
}

#[test]
fn a_census_is_searched_visited_and_toured() {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus("1000".parse().unwrap()), Soup::EMPTY);
    for (name, x) in [("Block", 0), ("Block", 10), ("Block", 20), ("Pulsar", 200), ("Pulsar", -400), ("Mold", 300)] {
        engine.add(crate::formats::library::pattern(name), Point::new(x, 0));
    }
    let census = Arc::new(take_census(&mut *engine, None, UNWATCHED).unwrap());
    let rig = &mut rig();
    click(rig, "Census");
    assert_eq!(click(rig, "Count the world"), asks(Request::Query(Query::Census(None))));
    rig.state_mut().0.hear(Event::Counted(census));
    rig.run_steps(3);
    let mut visits_after = |label: &str, steps: usize| {
        rig.get_by_label(label).click();
        rig.run_steps(steps);
        let identified = |order| {
            if let Order::World(Request::Query(Query::Identify(Target::Near { cell, .. }))) = order {
                Some(cell.x)
            } else {
                None
            }
        };
        orders(rig).into_iter().filter_map(identified).collect::<Vec<_>>()
    };
    assert_eq!(visits_after("Go to pulsar", 60), [206]);
    assert_eq!(visits_after("Next of this kind", 60), [-394]);
    assert_eq!(visits_after("Tour the rarest", 260), [303, 206, 303, -394]);
    assert!(rig.query_by_label("2 of 2: pulsar").is_some());

    fill_in(rig, "Search", "XP3");
    assert!(rig.query_by_label("Go to pulsar").is_some() && rig.query_by_label("Go to block").is_none());
    rig.state_mut().1.run.root += 1;
    rig.run_steps(2);
    assert!(rig.query_by_label("Go to pulsar").is_none() && rig.query_by_label("Stop the tour").is_none());
}

#[test]
fn a_click_identifies_and_a_drag_does_not() {
    let rig = &mut rig();
    rig.drag_at(egui::pos2(640.0, 450.0));
    rig.drop_at(egui::pos2(640.0, 450.0));
    assert_eq!(orders(rig), asks(Request::Query(Query::Identify(Target::Near { cell: Point::new(0, 0), reach: 5 }))));
    rig.drag_at(egui::pos2(640.0, 450.0));
    rig.hover_at(egui::pos2(700.0, 450.0));
    rig.drop_at(egui::pos2(700.0, 450.0));
    assert_eq!(orders(rig), []);
}
