//! The ghost, the lanes and the phase of a paste; stamps; and undo.

use super::*;

/// The cells of the ghost, once it has caught up with the paste.
fn ghost(rig: &mut Rig) -> Vec<(i64, i64)> {
    rig.until(|rig| {
        let editor = &rig.world().editor;
        let forecast = rig.status().measured.forecast.as_ref();
        let asked =
            forecast.map(|forecast| (forecast.forecast_request.placing.frame, forecast.forecast_request.generations));
        asked == Some((editor.floating.as_ref().unwrap().frame, editor.foresight))
    });
    let ghost = rig.status().measured.forecast.as_ref().unwrap().ghost.as_ref().unwrap().as_ref().unwrap();
    let spans = ghost.cells.spans().flat_map(|span| (span.x..span.end()).map(move |x| (x, span.y)));
    spans.map(|(x, y)| ghost.within.corner().offset(x, y)).map(|cell| (cell.x, cell.y)).collect()
}

#[test]
fn the_ghost_of_a_second_gun_follows_a_nudge_and_comes_true() {
    let rig = &mut Rig::new(blank());
    rig.place("gosper", "0,0");
    rig.float("gosper", "60,0");
    rig.key(Key::X);
    let before = ghost(rig);
    rig.key(Key::ArrowRight);
    let foreseen = ghost(rig);
    assert_ne!(foreseen, before);
    let forecast = rig.status().measured.forecast.clone().unwrap();
    let directions = [&forecast.world_lanes, &forecast.paste_lanes]
        .map(|lanes| Vec::from_iter(lanes.iter().map(|lane| lane.direction)));
    assert_eq!(directions, [[[1, 1]], [[-1, 1]]]);

    rig.key(Key::Enter);
    rig.enter("Generation", "240");
    assert_eq!(rig.cells(), foreseen);
}

#[test]
fn a_phase_goes_both_ways() {
    let rig = &mut Rig::new(blank());
    rig.float("glider", "0,0");
    rig.click("Next phase");
    for _ in 0..5 {
        rig.click("Previous phase");
    }
    assert!(rig.shows("Phase -4"));
    rig.click("Cancel");

    rig.float("glider", "0,0");
    rig.press(SHIFT, &[Key::E; 3]);
    rig.key(Key::Enter);
    rig.enter("Generation", "3");
    assert_eq!(rig.cells(), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
}

#[test]
fn a_part_shows_the_lane_of_its_input_and_is_placed_without_it() {
    let rig = &mut Rig::new(blank());
    rig.float("snark", "0,0");
    ghost(rig);
    let lanes = rig.status().measured.forecast.as_ref().unwrap().paste_lanes.clone();
    assert_eq!((lanes.len(), lanes.iter().filter(|lane| lane.is_incoming).count()), (2, 1));
    rig.key(Key::Enter);
    assert_eq!(rig.cells().len() as u64 + 5, library::pattern("Snark").population());
}

#[test]
fn a_selection_is_kept_as_a_stamp_for_later_windows() {
    let mut rig = Rig::new(pattern("B3/S23", "2o2bo!"));
    rig.press(CTRL, &[Key::A]);
    rig.click("Keep as a stamp…");
    rig.fill_in("Name", "../Odd: thing");
    rig.click("Keep");
    assert!(rig.path("stamps/---odd--thing-1.rle").exists());

    let rig = &mut rig.restarted();
    rig.click("New tab");
    rig.click("Patterns");
    rig.until(|rig| rig.shows("Place ../Odd: thing"));
    rig.click("Place ../Odd: thing");
    rig.click_cell(2, 3);
    assert_eq!(rig.cells(), [(0, 3), (1, 3), (4, 3)]);
}

#[test]
fn undo_takes_back_the_run_before_the_edit_and_redo_gives_both_again() {
    let rig = &mut Rig::new(blank());
    rig.place("eater 1", "0,0");
    rig.enter("Generation", "300");
    let after = ["Undo", "Undo", "Redo", "Redo"].map(|label| {
        rig.click(label);
        (rig.generation(), rig.status().time.timeline.tip > 0)
    });
    assert_eq!(after, [(0, true), (0, false), (0, true), (300, true)]);
}

#[test]
fn undo_brings_the_camera_back() {
    let rig = &mut Rig::new(soup("1000"));
    let camera = rig.world().navigator.camera;
    rig.key(Key::R);
    rig.go_to_cell("400,400");
    rig.press(CTRL, &[Key::Z]);
    rig.until(|rig| !rig.world().navigator.is_flying());
    assert_eq!((rig.world().navigator.camera, rig.status().origin.soup.unwrap().seed), (camera, 7));
}
