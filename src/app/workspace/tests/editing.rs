//! The pointer, the keyboard's cursor and selections.

use super::*;
use crate::app::commands::{Actions, EditAction};
use crate::app::tab::Editor;
use crate::life::Density;

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn a_library_pattern_floats_turns_and_lands_under_the_pointer() {
    let rig = &mut Rig::new(blank());
    rig.click("Patterns");
    rig.fill_in("Search the library", "beeh");
    assert!(!rig.shows("Place Glider"));
    rig.click("Place Beehive");
    rig.click("Rotate clockwise");
    rig.click_cell(8, 7);
    assert_eq!(rig.cells(), [(8, 5), (7, 6), (9, 6), (7, 7), (9, 7), (8, 8)]);
}

#[test]
fn a_paste_has_one_place_and_is_nudged_and_placed_in_any_mode() {
    let rig = &mut Rig::new(blank());
    rig.float("block", "60, 0");
    assert!(rig.shows("2 × 2 at 60,0"));
    rig.press(Modifiers::NONE, &[Key::ArrowRight, Key::ArrowUp]);
    rig.press(CTRL, &[Key::ArrowDown]);
    rig.press(SHIFT, &[Key::Enter]);
    rig.click("Paste mode");
    rig.click("Xor");
    rig.harness.remove_cursor();
    rig.go_to_cell("62,9");
    rig.key(Key::Enter);
    assert_eq!(rig.cells(), [(61, 9), (63, 9), (61, 10), (63, 10)]);
}

#[test]
fn a_selection_crosses_the_seam_and_is_moved_by_dragging() {
    let rig = &mut Rig::new(pattern("B3/S23:T40,40", "o!"));
    rig.go_to_cell("19,0");
    rig.click("Draw");
    rig.drag(rig.at(18, 1), rig.at(21, 1));
    rig.click("Select");
    rig.drag(rig.at(17, 0), rig.at(22, 2));
    rig.drag(rig.at(19, 1), rig.at(19, 4));
    assert_eq!(rig.cells(), [(0, 0), (-20, 4), (-19, 4), (18, 4), (19, 4)]);
    rig.click("Cut");
    assert_eq!((rig.cells(), rig.clipboard.lines().last()), (vec![(0, 0)], Some("$b4o!")));
}

#[test]
fn a_selection_is_made_shrunk_and_moved_with_no_pointer() {
    let rig = &mut Rig::new(pattern("B3/S23", "$bo3bo!"));
    rig.key(Key::F4);
    rig.go_to_cell("0 0");
    rig.press(SHIFT, &[Key::ArrowRight, Key::ArrowRight, Key::ArrowDown]);
    rig.until(|rig| rig.shows("3 × 2 at 0,0, 1 cell"));
    rig.key(Key::S);
    rig.press(SHIFT, &[Key::Backspace]);
    rig.press(Modifiers::NONE, &[Key::ArrowLeft, Key::ArrowLeft, Key::Enter]);
    assert_eq!(rig.cells(), [(-1, 1)]);
}

#[test]
fn select_all_does_not_trust_a_count_from_before_an_edit() {
    let rig = &mut Rig::new(pattern("B3/S23", "2o$2o!"));
    let before_the_edit = rig.status().measured.count;
    rig.place("beehive", "20,20");
    let mut status = rig.status().clone();
    status.measured.count = before_the_edit;
    status.measured.present_count = None;
    let mut editor = Editor::default();
    editor.act(EditAction::SelectAll, Density::EMPTY, &status, &mut Actions::default());
    assert!(editor.selection.unwrap().contains(Rect::new(Point::default(), 24, 23)));
}

#[test]
fn a_right_click_has_the_actions_of_a_selection() {
    let rig = &mut Rig::new(pattern("B3/S23", GLIDER));
    rig.press(CTRL, &[Key::A]);
    rig.harness.get_by_label("Cells").click_secondary();
    rig.settle();
    // Escape closes only the menu.
    rig.key(Key::Escape);
    assert!(!rig.shows("Clear outside it") && rig.world().editor.selection.is_some());
    rig.harness.get_by_label("Cells").click_secondary();
    rig.settle();
    rig.harness.get_by_role_and_label(Role::MenuItem, "Flip left to right").click();
    rig.settle();
    assert_eq!(rig.cells(), [(1, 0), (0, 1), (0, 2), (1, 2), (2, 2)]);
}

#[test]
fn a_state_is_chosen_by_its_name_and_drawn_at_the_cursor() {
    let rig = &mut Rig::new(pattern("WireWorld", "A!"));
    rig.key(Key::F2);
    rig.go_to_cell("1,0");
    rig.write("{");
    rig.key(Key::Enter);
    assert!(rig.shows("3: "));
    rig.press(CTRL, &[Key::A]);
    rig.click("Copy");
    assert_eq!(rig.clipboard.lines().last(), Some("AC!"));
}

#[test]
fn hexagons_turn_by_a_sixth_and_stay_the_same_object() {
    let rig = &mut Rig::new(pattern("B2/S34H", "2o$obo$b2o!"));
    let apgcode = |rig: &mut Rig| {
        rig.press(CTRL, &[Key::A]);
        rig.key(Key::I);
        rig.world().explorer.sighting.as_ref().and_then(|sighting| sighting.identity.apgcode.clone())
    };
    assert_eq!(apgcode(rig).as_deref(), Some("xp3_356"));
    for turn in ["Rotate clockwise", "Flip left to right", "Flip top to bottom"] {
        rig.click(turn);
        assert_eq!(apgcode(rig).as_deref(), Some("xp3_356"), "{turn}");
    }
}

/// Under the billiard-ball machine a lone cell at the top left of its block flies down and to the right.
#[test]
fn a_ball_keeps_its_way_when_it_is_nudged_pasted_or_put_on_another_grid() {
    let rig = &mut Rig::new(pattern("BBM:T40,40", "o!"));
    let step = |rig: &mut Rig| {
        rig.world().send(crate::world::Command::Advance(1));
        rig.settle();
    };
    let heading = |rig: &mut Rig| {
        let before = rig.cells();
        step(rig);
        Vec::from_iter(rig.cells().into_iter().zip(before).map(|(now, before)| (now.0 - before.0, now.1 - before.1)))
    };
    assert_eq!(heading(rig), [(1, 1)]);
    rig.press(CTRL, &[Key::A]);
    rig.press(Modifiers::NONE, &[Key::ArrowRight, Key::ArrowDown, Key::Enter]);
    assert_eq!((rig.cells(), heading(rig)), (vec![(3, 3)], vec![(1, 1)]));

    // It is copied at an even generation, and pasted at an odd one.
    rig.press(CTRL, &[Key::A]);
    rig.click("Copy");
    step(rig);
    let text = rig.clipboard.clone();
    rig.workspace_mut().paste(text);
    rig.settle();
    rig.go_to_cell("-8,-7");
    rig.key(Key::Enter);
    assert_eq!(heading(rig), [(1, 1); 2]);

    rig.world().send(Change::SetGrid(crate::life::Grid::torus("42x40".parse().unwrap())));
    rig.settle();
    assert_eq!(heading(rig), [(1, 1); 2]);
    rig.press(CTRL, &[Key::A]);
    rig.click("Flip left to right");
    assert_eq!(heading(rig), [(-1, 1); 2]);
}

#[test]
fn a_click_draws_the_triangle_that_is_under_it() {
    let rig = &mut Rig::new(pattern("B4/S345L", "o!"));
    rig.key(Key::F2);
    // Near the end of its flat side, which lies over the next column.
    let [apex, left, _] = rig.world().navigator.triangle_of(Point::new(3, 2), &rig.harness.ctx);
    let place = left.lerp(apex + egui::vec2(0.0, 0.6 * (left.y - apex.y)), 0.3);
    rig.drag(place, place);
    assert_eq!(rig.cells(), [(0, 0), (3, 2)]);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_minimap_moves_the_view() {
    let rig = &mut Rig::new(soup("1000"));
    let place = rig.at(30, -20);
    rig.harness.hover_at(place);
    rig.harness.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: egui::vec2(0.0, 30.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    rig.frames(30);
    assert_eq!((rig.world().navigator.camera.zoom, rig.world().hovered), (64.0, Some(Point::new(30, -20))));

    let map = rig.harness.get_by_label("Minimap").rect();
    rig.harness.drag_at(map.lerp_inside([0.25, 0.75]));
    rig.frames(40);
    assert_eq!(rig.world().navigator.camera.split_center().1.map(f64::round), [-250.0, 250.0]);
}
