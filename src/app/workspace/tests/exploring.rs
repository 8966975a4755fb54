//! The glide, the census, identifying and following.

use super::*;

#[test]
fn the_glide_closes_in_from_the_whole_grid_until_a_key_ends_it() {
    let rig = &mut Rig::new(soup("1000"));
    let mut zoom_after = |frames: usize, is_interrupted: bool| {
        rig.workspace_mut().tabs.world_mut().unwrap().navigator.glide_to(Point::new(100, 100));
        rig.frames(frames);
        if is_interrupted {
            rig.key(Key::L);
            rig.frames(150);
        }
        rig.world().navigator.camera.zoom
    };
    assert!(zoom_after(10, false) < 1.0 && zoom_after(120, true) < 3.0 && zoom_after(210, false) == 4.0);
}

#[test]
fn a_pattern_is_shown_and_played_as_its_commands_say() {
    let rig = &mut Rig::new(blank());
    let commands = "[[ AUTOSTART GPS 500 ZOOM 4 T 8 ZOOM 16 X 30 STOP 21 LOOP 24 LABEL 20 0 8 \"A block\" ]]";
    std::fs::write(rig.path("a.rle"), format!("#CXRLE Pos=0,0\n#C {commands}\nx = 2, y = 2\n2o$2o!")).unwrap();
    rig.open("a.rle");
    let is_stopped = |rig: &Rig| rig.world().status.time.timeline.now == 21 && !rig.world().status.pace.is_running;
    rig.until(is_stopped);
    rig.frames(2);
    assert_eq!(rig.world().navigator.camera, crate::view::Camera::new([31.0, 1.0], 16.0));
    assert_eq!(rig.world().labels.as_ref().unwrap().1[0].text, "A block");
    rig.world().set_running(true);
    rig.until(|rig| rig.world().status.time.timeline.end == 24 && is_stopped(rig));
}

#[test]
fn a_pause_holds_the_run_while_the_camera_glides_and_a_theme_lasts_until_another_is_chosen() {
    let rig = &mut Rig::new(blank());
    let commands = "[[ THEME 6 GRID OFF ZOOM 4 PAUSE 500 ZOOM 16 AUTOSTART ]]";
    std::fs::write(rig.path("a.rle"), format!("#C {commands}\nx = 2, y = 2\n2o$2o!")).unwrap();
    rig.open("a.rle");
    rig.until(|rig| rig.world().navigator.camera.zoom > 4.01);
    assert_eq!((rig.generation(), rig.world().style.ground), (0, Some([255; 3])));
    rig.key(Key::T);
    assert_eq!((rig.world().style.ground, rig.world().style.grid_lines), (None, Some(false)));
}

#[test]
fn a_census_is_searched_visited_and_toured_and_goes_with_its_generation() {
    let rig = &mut Rig::new(blank());
    for (name, x) in [("Block", 0), ("Block", 10), ("Block", 20), ("Pulsar", 200), ("Pulsar", -400), ("Mold", 300)] {
        rig.world().send(Change::paste(library::pattern(name).clone().into(), Point::new(x, 0)));
    }
    rig.enter("Generation", "12");
    rig.click("Analyse");
    rig.click("Count the world");
    let mut visit = |label: Option<&str>, x: i64| {
        if let Some(label) = label {
            rig.click(label);
        }
        rig.until(|rig| {
            rig.world().explorer.sighting.as_ref().is_some_and(|sighting| sighting.bounds.x.abs_diff(x) <= 2)
        });
    };
    visit(Some("Go to pulsar"), 200);
    visit(Some("Next of this kind"), -400);
    visit(Some("Tour the rarest"), 300);
    visit(None, 200);

    rig.fill_in("Search", "XP3");
    assert!(rig.shows("Go to pulsar") && !rig.shows("Go to block"));
    rig.click("Back to the start");
    assert!(!rig.shows("Go to pulsar") && !rig.shows("Stop the tour") && rig.world().explorer.sighting.is_none());
}

#[test]
fn a_click_names_an_object_which_is_saved_with_where_it_came_from() {
    let rig = &mut Rig::new(soup("64"));
    rig.enter("Generation", "3000");
    let (x, y) = rig.cells()[0];
    rig.go_to_cell(&format!("{x},{y}"));
    rig.drag(rig.at(x, y), rig.at(x + 3, y));
    assert!(rig.world().explorer.sighting.is_none());
    rig.click_cell(x, y);
    let identity = rig.world().explorer.sighting.as_ref().unwrap().identity.clone();
    assert!(!rig.shows("Save it…"));

    let tag = rig.harness.get_by_label_contains("  ›").accesskit_node().label().unwrap();
    rig.click(&tag);
    rig.click("Save it…");
    rig.choose(FilePurpose::SaveObject, "found.rle");
    let saved = std::fs::read_to_string(rig.path("found.rle")).unwrap();
    for part in [&format!("#N {}", identity.name.unwrap()), &identity.apgcode.unwrap(), "generation 3,000", "--seed 7"]
    {
        assert!(saved.contains(part), "{part} in {saved}");
    }
}

#[test]
fn following_keeps_to_the_live_cells_of_a_ship_that_leaves_a_trail() {
    let rig = &mut Rig::new(pattern("LifeHistory", ".A$2.A$3A!"));
    rig.key(Key::K);
    rig.click("Speed");
    rig.click("250/s");
    rig.key(Key::Space);
    rig.until(|rig| rig.generation() > 300);
    rig.key(Key::Space);
    let ship = rig.status().measured.followed.unwrap();
    let travelled = rig.generation() as i64 / 4;
    assert!(ship.width <= 4 && (ship.x - travelled).abs() <= 3, "{ship:?} after {travelled}");
}
