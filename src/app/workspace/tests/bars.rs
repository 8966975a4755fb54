//! Time, the grid and the density, which are always in view; and the search.

use super::*;
use crate::app::tab::Tracking;
use crate::life::{SoupShape, Terrain};
use crate::world::{Rate, Speed};

#[test]
fn the_buttons_the_step_and_the_timeline_drive_time() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("One step forward");
    assert_eq!(rig.generation(), 1);
    rig.enter("Step", "8^2");
    let after = ["One step forward", "One step forward", "One step back", "Back to the start"].map(|label| {
        rig.click(label);
        rig.generation()
    });
    assert_eq!(after, [65, 129, 65, 0]);
    rig.click("Timeline");
    assert!((64..=65).contains(&rig.generation()));

    rig.click("Back to the start");
    rig.enter("Step", "30");
    rig.click("Speed");
    rig.click("120/s");
    assert_eq!(rig.world().speed, Speed { rate: Rate::PerSecond(120), step: 30 });
    rig.click("Play or pause");
    // A step that is held up for long is shown part of the way, so not every generation seen is a whole step.
    rig.until(|rig| rig.generation() > 200 && rig.generation() % 30 == 0);
    rig.click("Play or pause");
    rig.until(|rig| !rig.status().pace.is_running);
}

#[test]
fn a_generation_is_gone_to_as_it_is_written_and_a_wrong_one_says_why() {
    let rig = &mut Rig::new(pattern("B3/S23", "bo$2bo$3o!"));
    for (text, generation) in [("2^40", 1 << 40), ("8^3", 512), ("1e9", 1_000_000_000), ("1,000", 1000), ("+30", 1030)]
    {
        rig.enter("Generation", text);
        assert_eq!(rig.generation(), generation);
    }
    for (field, text, reason) in [
        ("Generation", "soon", "is not a whole number"),
        ("Step", "0", "at least one"),
        ("Density in percent", "200", "0 to 100%"),
    ] {
        rig.enter(field, text);
        assert!(rig.shows(reason), "{reason}");
        rig.key(Key::Escape);
        assert!(!rig.shows(reason));
    }
    assert_eq!((rig.generation(), rig.world().speed.step, rig.titles().len()), (1030, 1, 1));
}

#[test]
fn two_clicks_make_the_largest_grid_that_fits() {
    let gpu = own_gpu();
    let _taken = gpu.memory.reserve(gpu.memory.free() - (80 << 20)).unwrap();
    let rig = &mut Rig::on(gpu, soup("64"));
    rig.click("Grid");
    rig.until(|rig| rig.shows("the largest"));
    assert!(rig.shows("4,096²") && !rig.shows("16,384²"));
    let largest = rig.harness.get_by_label_contains("the largest").accesskit_node().label().unwrap();
    rig.click(&largest);
    let side = rig.status().grid.size.width();
    assert!(side >= 8192 && largest.starts_with(&crate::support::grouped(side)), "{side}");
    assert_eq!((rig.titles().len(), rig.workspace().error()), (1, None));
}

#[test]
fn a_drag_of_the_density_reseeds_a_soup_and_is_undone_at_once() {
    let rig = &mut Rig::new(soup("64"));
    let percent = |rig: &Rig| (rig.status().origin.soup.unwrap().density.fraction() * 100.0).round();
    let rail = rig.harness.get_by_role_and_label(Role::Slider, "Density").rect();
    rig.harness.hover_at(rail.center());
    rig.harness.drag_at(rail.center());
    rig.settle();
    assert_eq!(percent(rig), 50.0);
    rig.harness.hover_at(rail.right_center());
    rig.harness.drop_at(rail.right_center());
    rig.settle();
    assert_eq!((percent(rig), rig.status().origin.soup.unwrap().seed, rig.titles().len()), (100.0, 7, 1));
    rig.click("Undo");
    assert_eq!(percent(rig), 30.0);
}

#[test]
fn a_soup_gets_a_tab_where_it_would_replace_work_and_undo_goes_back() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("Draw");
    rig.click_cell(0, 0);
    let edited = rig.cells();
    rig.enter("Density in percent", "10");
    assert!(rig.titles().len() == 2 && rig.cells().len() < edited.len() / 2);
    rig.click("Undo");
    assert_eq!((rig.titles().len(), rig.cells()), (1, edited));
}

#[test]
fn the_view_ends_on_live_cells_after_each_new_soup_of_islands() {
    let Change::Soup { grid, rule, soup, .. } = soup("1024") else { unreachable!() };
    let shape = SoupShape { terrain: Terrain::Islands, ..SoupShape::PLAIN };
    let rig = &mut Rig::new(Change::Soup { grid, rule, soup, shape: shape.clone() });
    rig.enter("Density in percent", "10");
    rig.press(SHIFT, &[Key::W]);
    for seed in 1..=6 {
        rig.enter("Seed", &seed.to_string());
        rig.until(|rig| !rig.world().navigator.is_flying());
        let shaped = shape.on(grid, rig.status().origin.soup.unwrap()).unwrap();
        let view = rig.world().navigator.middle_third();
        let cells = (0..view.width * view.height).map(|at| view.corner().offset(at % view.width, at / view.width));
        assert!(cells.filter(|&cell| shaped.is_live(grid.locate(cell).unwrap())).count() > 10, "seed {seed}");
    }
}

#[test]
fn hyperspeed_keeps_the_pattern_fitted_until_a_hand_pans() {
    let rig = &mut Rig::new(blank());
    rig.place("gosper", "0,0");
    rig.write("*");
    rig.key(Key::Space);
    rig.until(|rig| rig.world().navigator.camera.zoom < 0.01);
    rig.drag(Pos2::new(200.0, 200.0), Pos2::new(250.0, 200.0));
    assert_eq!(rig.world().navigator.tracking, Tracking::Off);
}

#[test]
fn the_search_finds_commands_rules_and_patterns_by_plain_words() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("Search");
    for (word, hit) in [
        ("density", "Set the density"),
        ("seed", "New soup"),
        ("size", "Choose the grid's size"),
        ("benchmark", "Run the benchmark"),
        ("record", "Record the frame rate"),
        ("reset", "Back to the start"),
        ("wireworld", "WireWorld"),
        ("dark mode", "Dark theme"),
        ("reflector", "Snark"),
        ("metapixel", "metapixel-galaxy.mc.gz"),
        ("b36/s23", "Use the rule B36/S23"),
    ] {
        rig.fill_in("Search commands, rules and patterns", word);
        rig.until(|rig| rig.shows(&format!("Choose {hit}")));
    }
    rig.key(Key::Enter);
    assert_eq!(rig.status().rule.to_string(), "B36/S23");
}

#[test]
fn a_search_with_no_match_keeps_the_keyboard() {
    let rig = &mut Rig::new(soup("64"));
    for (modifiers, key) in [(CTRL, Key::K), (SHIFT, Key::B), (SHIFT, Key::L), (SHIFT, Key::F)] {
        rig.press(modifiers, &[key]);
        rig.write("qqqq");
        rig.press(Modifiers::NONE, &[Key::Enter, Key::N, Key::R, Key::Space, Key::Escape]);
        let status = rig.status();
        assert_eq!(
            (rig.generation(), status.origin.soup.unwrap().seed, status.pace.is_running),
            (0, 7, false),
            "{key:?}"
        );
    }
}
