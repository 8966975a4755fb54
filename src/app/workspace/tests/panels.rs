//! The side panel, and the layout as a whole.

use super::*;
use crate::app::commands::GROUPS;
use crate::life::Terrain;

#[test]
fn every_panel_fits_and_labels_its_controls_and_the_main_ones_stay_in_view() {
    const ALWAYS: [&str; 12] = [
        "Play or pause",
        "One step forward",
        "Speed",
        "Step",
        "Density",
        "New soup",
        "Rule",
        "Grid",
        "Pan",
        "Zoom in",
        "Zoom out",
        "Frames a second",
    ];
    let rig = &mut Rig::new(soup("64"));
    let sections =
        ["library", "browse a folder", "recent files", "name and comments", "soup's shape", "change the rule"];
    let sections =
        sections.into_iter().chain(["engine and memory", "population plot", "frame times", "show the census"]);
    let large = [([1280.0, 800.0], "library"), ([3840.0, 2160.0], "change the rule")];
    for (size, section) in sections.map(|section| ([800.0, 600.0], section)).chain(large) {
        let window = egui::Rect::from_min_size(Pos2::ZERO, size.into());
        rig.harness.set_size(size.into());
        rig.search(section);
        let roles = [Role::Button, Role::Slider, Role::TextInput, Role::CheckBox, Role::SpinButton];
        let controls = Vec::from_iter(roles.into_iter().flat_map(|role| rig.harness.query_all_by_role(role)));
        let label = |control: &egui_kittest::Node| control.accesskit_node().label().unwrap_or_default();
        for control in &controls {
            assert!(!label(control).is_empty(), "{section}: {control:?}");
            assert!(control.rect().left() >= 0.0 && control.rect().right() <= size[0], "{section}: {control:?}");
        }
        for name in ALWAYS {
            let is_in_view =
                |control: &egui_kittest::Node| label(control) == name && window.contains_rect(control.rect());
            assert!(controls.iter().any(is_in_view), "{section}: {name}");
        }
    }
}

#[test]
fn the_manual_lists_every_key() {
    let context = egui::Context::default();
    let manual = include_str!("../../../../docs/reference/controls.md");
    let output = context.run_ui(Default::default(), |ui| {
        ui.ctx().set_os(egui::os::OperatingSystem::Nix);
        for binding in GROUPS.iter().flat_map(|(_, bindings)| *bindings).filter(|binding| binding.has_keys()) {
            let row = format!("| `{}` | {} |", binding.keys(ui.ctx()).join("` or `"), binding.label);
            assert!(manual.contains(&row), "{row}");
        }
    });
    { output }.textures_delta.clear();
}

#[test]
fn the_grid_is_resized_or_seeded_and_a_wrong_size_changes_nothing() {
    let rig = &mut Rig::new(soup("64"));
    let cells = rig.cells();
    rig.click("World");
    rig.enter("Size", "12 x");
    rig.key(Key::Space);
    assert!(rig.shows("is not a size") && !rig.status().pace.is_running);
    rig.fill_in("Size", "100x80");
    rig.click("Edges");
    rig.click("Klein bottle");
    rig.click("Keep the cells");
    assert_eq!((rig.status().grid.edges.surface(), rig.cells()), ("Klein bottle", cells));
    rig.enter("Size", "32");
    assert_eq!((rig.status().grid.size.width(), rig.titles().len()), (32, 1));
}

#[test]
fn a_new_tab_is_a_plane_with_room_for_a_soup_and_goes_on_alike_on_each_engine() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("New tab");
    assert_eq!(rig.status().grid.size, crate::life::GridSize::DEFAULT);
    rig.place("glider", "0,0");
    let glider = rig.cells();
    rig.search("engine and memory");
    for (engine, travelled) in ["GPU", "HashLife", "CPU"].into_iter().zip(1..) {
        rig.click(engine);
        rig.enter("Generation", "+4");
        assert!(rig.shows(&format!("{engine}, which is best for")), "{engine}");
        assert_eq!(rig.cells(), Vec::from_iter(glider.iter().map(|(x, y)| (x + travelled, y + travelled))));
    }
}

#[test]
fn a_soup_takes_a_shape_and_says_why_it_cannot() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("World");
    rig.click("Patch");
    assert!(rig.cells().iter().all(|&(x, y)| x.abs() <= 8 && y.abs() <= 8));
    rig.enter("Patch size", "2000");
    assert!(rig.shows("too large for the 64x64 torus"));
    rig.key(Key::Escape);
    rig.click("Ramp");
    assert_eq!(rig.status().origin.soup_shape.terrain, Terrain::Ramp);
    rig.click("Picture");
    assert_eq!(rig.window_requests, [WindowRequest::Dialog(FilePurpose::SoupPicture, None)]);
}

#[test]
fn the_rule_has_presets_toggles_and_a_field() {
    let rig = &mut Rig::new(soup("64"));
    let rule = |rig: &Rig| rig.status().rule.to_string();
    rig.click("Rule");
    rig.click("Day & Night");
    assert_eq!((&*rule(rig), rig.status().origin.soup.unwrap().density.fraction()), ("B3678/S34678", 0.5));
    rig.click("Rule");
    rig.click("Type or adjust a rule…");
    rig.click("Birth with 6");
    assert_eq!(rule(rig), "B378/S34678");
    // A preset leaves the cells of a world that is more than a soup.
    rig.click("Draw");
    rig.click_cell(0, 0);
    let cells = rig.cells();
    rig.click("Seeds");
    assert_eq!((&*rule(rig), rig.cells()), ("B2/S", cells));
    rig.enter("Notation", "b2-as12");
    rig.enter("Notation", "W256");
    assert!(rig.shows("Wolfram") && rule(rig) == "B2-a/S12");
}

#[test]
fn a_folder_is_searched_through_its_subfolders() {
    let rig = &mut Rig::new(soup("64"));
    std::fs::create_dir_all(rig.path("all/a/b")).unwrap();
    std::fs::write(rig.path("all/a/b/deep-blinker.rle"), "x = 3, y = 1\n3o!").unwrap();
    rig.click("Patterns");
    rig.click("Folder");
    rig.enter("Folder", &rig.path("all").display().to_string());
    rig.fill_in("Search it and its subfolders", "blink");
    rig.until(|rig| rig.shows("Open deep-blinker.rle"));
    rig.click("Open deep-blinker.rle");
    assert_eq!(rig.titles(), ["Soup 7", "deep-blinker.rle"]);
}

#[test]
fn a_patterns_words_stay_text_and_only_the_start_of_huge_comments_is_laid_out() {
    let rig = &mut Rig::new(soup("64"));
    let comments = format!("#C {}\n", "word ".repeat(200)).repeat(500);
    std::fs::write(rig.path("a.rle"), format!("#N a\u{202e}b\n{comments}x = 1, y = 1\no!")).unwrap();
    rig.open("a.rle");
    rig.key(Key::O);
    assert!(rig.shows("Only the start of its 500 comment lines"));
    assert_eq!(rig.workspace().title(), "a?b (paused at 0) - torus-life");
}
