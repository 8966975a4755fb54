//! The pointer, selections and pastes.

use super::*;

#[test]
fn a_library_pattern_floats_turns_and_lands_under_the_pointer() {
    let rig = &mut rig();
    click(rig, "Library");
    fill_in(rig, "Search", "light SHIP");
    assert!(rig.query_by_label("Place Glider").is_none());
    click(rig, "Place Lightweight spaceship");
    click(rig, "Rotate");
    rig.drag_at(egui::pos2(640.0 + 40.0, 450.0 - 20.0));
    let turned = Transform::Clockwise.apply(crate::formats::library::pattern("Lightweight spaceship"), [5, 4]);
    assert_eq!(orders(rig), asks(Change::paste(turned.into(), Point::new(8, -7))));
}

#[test]
fn a_selection_crosses_the_seam_and_is_moved_by_dragging() {
    let rig = &mut rig();
    rig.state_mut().0.hear(Event::Resumed(Some(Camera::new([499.0, 0.0], 10.0)), None));
    click(rig, "Select");
    let drag = |rig: &mut Rig, from: (f32, f32), to: (f32, f32)| {
        rig.drag_at(from.into());
        rig.hover_at(to.into());
        rig.drop_at(to.into());
        orders(rig)
    };
    drag(rig, (605.0, 455.0), (695.0, 485.0));
    let rect = Rect::new(Point::new(495, 0), 10, 4);
    assert_eq!(click(rig, "Cut"), asks(Request::Edit(EditRequest::Cut(rect))));
    assert_eq!(
        drag(rig, (685.0, 465.0), (685.0, 565.0)),
        asks(Change::Move { rect, transform: None, to: Point::new(495, 10) })
    );
    rig.state_mut().0.hear(Event::NotMoved(rect));
    assert_eq!(click(rig, "Copy"), asks(Request::Query(Query::Copy(rect))));
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_minimap_moves_the_view() {
    let rig = &mut rig();
    let (pixel, camera) = ([901.0, 301.0], |rig: &Rig| rig.state().0.navigator.camera);
    let cell = rig.state().0.navigator.cell_at(pixel);
    rig.hover_at(egui::pos2(901.0, 301.0));
    let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
    rig.event(egui::Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, 30.0),
        phase,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    rig.run_steps(30);
    assert_eq!((camera(rig).zoom, rig.state().0.navigator.cell_at(pixel)), (64.0, cell));

    let map = rig.get_by_label("Minimap").rect();
    rig.drag_at(map.lerp_inside([0.25, 0.75]));
    rig.run_steps(40);
    assert_eq!(camera(rig).split_center().1.map(f64::round), [-250.0, 250.0]);
}

#[test]
fn the_pointer_events_of_one_frame_are_one_request() {
    let rig = &mut rig();
    click(rig, "Draw");
    rig.drag_at(egui::pos2(100.0, 400.0));
    orders(rig);
    rig.input_mut()
        .events
        .extend((1..=200u8).map(|x| egui::Event::PointerMoved(egui::pos2(100.0 + 4.0 * f32::from(x), 400.0))));
    assert!(
        matches!(&orders(rig)[..], [Order::World(Request::Edit(EditRequest::Draw(line)))] if line.strokes.len() == 200)
    );
}
