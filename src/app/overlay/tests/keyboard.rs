//! Work that is done with no pointer.

use super::*;
use crate::runner::{EditRequest, PasteMode, Placing, Query};

fn press(rig: &mut Rig, modifiers: Modifiers, keys: &[Key]) -> Vec<Order> {
    keys.iter().for_each(|&key| rig.key_press_modifiers(modifiers, key));
    orders(rig)
}

fn enter(rig: &mut Rig, text: &str) -> Vec<Order> {
    rig.event(egui::Event::Text(text.to_owned()));
    press(rig, Modifiers::NONE, &[Key::Enter])
}

#[test]
fn a_library_pattern_is_found_nudged_and_placed_in_any_mode() {
    let rig = &mut rig();
    press(rig, Modifiers::SHIFT, &[Key::L]);
    rig.event(egui::Event::Text("beehive".to_owned()));
    assert_eq!(press(rig, Modifiers::NONE, &[Key::Enter]), []);
    press(rig, Modifiers::NONE, &[Key::G]);
    assert_eq!(enter(rig, "100, -20"), []);
    press(rig, Modifiers::NONE, &[Key::ArrowRight, Key::ArrowRight, Key::ArrowUp]);
    press(rig, Modifiers::COMMAND, &[Key::ArrowDown]);
    let (cells, frame) =
        (crate::formats::library::pattern("Beehive").clone().into(), Rect::around(Point::new(102, -11), 4, 3));
    let placing = Placing { cells, frame, mode: PasteMode::Xor, lifted_from: None };
    assert_eq!(press(rig, Modifiers::SHIFT, &[Key::Enter]), asks(Change::paste(placing.cells.clone(), frame.corner())));
    assert_eq!(press(rig, Modifiers::NONE, &[Key::P, Key::Enter]), asks(Request::Edit(EditRequest::Place(placing))));
    assert_eq!(press(rig, Modifiers::NONE, &[Key::Enter]), [Order::PlayOrPause]);
}

#[test]
fn a_selection_is_made_shrunk_and_moved() {
    let rig = &mut rig();
    press(rig, Modifiers::NONE, &[Key::F4, Key::G]);
    enter(rig, "5 7");
    press(rig, Modifiers::SHIFT, &[Key::ArrowRight, Key::ArrowRight, Key::ArrowDown]);
    let rect = Rect::new(Point::new(5, 7), 3, 2);
    rig.state_mut().1.measured.selected = Some((rect, 4));
    assert_eq!(press(rig, Modifiers::NONE, &[Key::S]), asks(Request::Query(Query::ShrinkSelection(rect))));
    assert!(rig.query_by_label("3 × 2 at 5,7, 4 cells").is_some());
    assert_eq!(press(rig, Modifiers::SHIFT, &[Key::Backspace]), asks(Change::ClearOutside(rect)));
    assert_eq!(press(rig, Modifiers::NONE, &[Key::ArrowLeft, Key::ArrowLeft]), asks(Request::Query(Query::Lift(rect))));
    assert_eq!(
        press(rig, Modifiers::NONE, &[Key::Enter]),
        asks(Change::Move { rect, transform: None, to: Point::new(3, 7) })
    );
}

#[test]
fn the_palette_runs_a_command_that_has_no_key_and_its_letters_run_none() {
    let rig = &mut rig();
    press(rig, Modifiers::COMMAND, &[Key::K]);
    assert_eq!(press(rig, Modifiers::NONE, &[Key::R, Key::Space]), []);
    assert_eq!(enter(rig, "this generation"), asks(Request::Edit(EditRequest::Restart)));
}

#[test]
fn a_key_that_replaces_the_world_offers_to_undo_it() {
    let rig = &mut rig();
    assert_eq!(press(rig, Modifiers::COMMAND, &[Key::N]).len(), 1);
    assert_eq!(click(rig, "Undo that"), asks(Request::from(Command::Undo)));
}

#[test]
fn a_state_is_chosen_by_its_name_and_drawn_at_the_cursor() {
    let rig = &mut rig();
    rig.state_mut().1.rule = "WireWorld".parse().unwrap();
    press(rig, Modifiers::NONE, &[Key::F2, Key::G]);
    enter(rig, "1,2");
    rig.event(egui::Event::Text("{".to_owned()));
    let [Order::World(Request::Edit(EditRequest::Draw(line)))] = &press(rig, Modifiers::NONE, &[Key::Enter])[..] else {
        panic!("nothing is drawn")
    };
    assert_eq!((line.state, line.strokes[0].to), (3, Point::new(1, 2)));
    assert!(rig.query_all_by_label_contains("3: ").count() > 0);
}
