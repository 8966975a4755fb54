//! The toolbar and the panels.

use super::*;

#[test]
fn the_toolbar_and_the_timeline_drive_time() {
    let rig = &mut rig();
    assert_eq!(click(rig, "Play or pause"), [Order::PlayOrPause]);
    assert_eq!(click(rig, "One step forward"), asks(Request::from(Command::Advance(1))));
    assert_eq!(click(rig, "One step back"), asks(Request::Time(TimeRequest::StepBack)));
    assert_eq!(click(rig, "Step by"), asks(Request::from(Command::Advance(100))));
    assert_eq!(click(rig, "Back to the start"), asks(Request::from(Command::Seek(0))));
    assert_eq!(click(rig, "Timeline"), asks(Request::from(Command::Seek(50))));
    assert_eq!(click(rig, "Undo"), asks(Request::from(Command::Undo)));
    assert_eq!(click(rig, "Redo"), []);
    rig.event(egui::Event::Text("+".to_owned()));
    rig.step();
    assert!(
        matches!(rig.state_mut().0.take_orders()[..], [Order::Configure(options)] if options.speed == Speed::default().faster())
    );
    fill_in(rig, "Generation to go to", "9,007,199,254,740,993");
    assert_eq!(click(rig, "Go to"), asks(Request::from(Command::Seek((1 << 53) + 1))));
}

#[test]
fn the_world_panel_seeds_and_resizes_and_typing_there_triggers_no_keys() {
    let rig = &mut rig();
    click(rig, "World");
    fill_in(rig, "Size", "12 x");
    rig.key_press(Key::Space);
    assert!(orders(rig).is_empty() && rig.query_by_label_contains("is not a size").is_some());
    click(rig, "64K");
    assert!(rig.query_by_label_contains("1 GiB of GPU memory").is_some());
    click(rig, "Dead");
    let grid = Grid { size: "65536".parse().unwrap(), edges: Edges::Dead };
    assert_eq!(click(rig, "Keep the cells"), asks(Change::SetGrid(grid)));
    fill_in(rig, "Seed", "42");
    let soup = Soup { seed: 42, density: "0.3".parse().unwrap() };
    assert_eq!(click(rig, "Seed this grid"), asks(Change::uniform_soup(grid, Rule::life(), soup)));
}

#[test]
fn the_rule_panel_has_presets_toggles_and_a_field() {
    let rig = &mut rig();
    let set = |rule: &str| asks(Change::SetRule(rule.parse().unwrap()));
    click(rig, "Rule");
    assert_eq!(click(rig, "Birth with 6"), set("B36/S23"));
    let [Order::World(Request::Edit(EditRequest::Apply(Change::Soup { rule, soup, .. })))] =
        click(rig, "Day & Night")[..]
    else {
        panic!("no soup")
    };
    assert_eq!((rule.to_string(), soup.density.fraction()), ("B3678/S34678".to_owned(), 0.5));
    rig.state_mut().1.origin.soup = None;
    assert_eq!(click(rig, "Seeds"), set("B2/S"));
    fill_in(rig, "Notation", "b2-as12");
    assert_eq!(click(rig, "Apply"), set("Just Friends"));
    fill_in(rig, "Notation", "W31");
    assert!(rig.query_by_label_contains("Wolfram").is_some() && rig.query_by_label("Apply").is_none());
}

#[test]
fn every_panel_fits_a_small_window_and_labels_its_controls() {
    let rig = &mut rig_of([640, 480]);
    rig.state_mut().0.panels.view.theme = Theme::Light;
    for panel in PanelKind::ALL {
        click(rig, panel.name());
        assert_eq!(rig.state().0.panels.open, Some(panel));
        let roles = [egui::Role::Button, egui::Role::Slider, egui::Role::TextInput, egui::Role::CheckBox];
        for control in roles.into_iter().flat_map(|role| rig.query_all_by_role(role)) {
            assert!(control.accesskit_node().label().is_some_and(|label| !label.is_empty()), "{control:?}");
            assert!(control.rect().left() >= 0.0 && control.rect().right() <= 640.0, "{control:?}");
        }
    }
}

#[test]
fn the_manual_lists_every_key() {
    let (context, manual) = (egui::Context::default(), include_str!("../../../../docs/controls.md"));
    let output = context.run_ui(Default::default(), |ui| {
        ui.ctx().set_os(egui::os::OperatingSystem::Nix);
        for binding in bindings().filter(|binding| binding.has_keys()) {
            let row = format!("| `{}` | {} |", binding.keys(ui.ctx()).replace(" or ", "` or `"), binding.label);
            assert!(manual.contains(&row), "{row}");
        }
    });
    { output }.textures_delta.clear();
}

#[test]
fn a_flight_counts_only_if_it_ends_undisturbed_and_its_cells_are_checked() {
    let rig = &mut rig();
    let kept = |rig: &Rig| {
        let mut settings = Settings::default();
        rig.state().0.store_in(&mut settings);
        settings.flights
    };
    let fly_for = |rig: &mut Rig, frames: u64| {
        for _ in 0..frames {
            rig.step();
            rig.state_mut().0.presented(Instant::now(), 40);
        }
        rig.state().0.navigator.camera
    };
    click(rig, "FPS");
    let (camera, speed) = (rig.state().0.navigator.camera, rig.state().0.options().speed);
    assert_eq!(click(rig, "Fly"), [Order::PlayOrPause]);
    rig.state_mut().1.pace.is_running = true;
    assert_eq!((fly_for(rig, 20).zoom, rig.state().0.options().speed), (0.9, Speed::FULL));
    let close = fly_for(rig, 240);
    assert!((close.zoom - 8.0).abs() < 1e-9 && fly_for(rig, 20).center != close.center);
    assert_eq!((fly_for(rig, 130), rig.state().0.options().speed), (camera, speed));
    assert_eq!(orders(rig), [Order::World(Request::Query(Query::Verify)), Order::PlayOrPause]);
    assert_eq!(kept(rig), []);
    rig.state_mut().0.hear(Event::Verified(1));
    assert!(
        matches!(&kept(rig)[..], [result] if result.resolution == "1280x900" && result.vsync && result.frames >= 400)
    );

    rig.step();
    assert_eq!(click(rig, "Fly"), []);
    rig.get_by_role_and_label(egui::Role::CheckBox, "Vsync").click();
    rig.run_steps(4);
    assert!(rig.query_by_label_contains("The flight was stopped").is_some());
    rig.state_mut().0.hear(Event::Verified(1));
    assert_eq!((kept(rig).len(), rig.state().0.options().speed), (1, speed));
}

#[test]
fn keyframes_give_way_when_asked() {
    let mut rig = rig();
    let (overlay, status) = rig.state_mut();
    let mut with_keyframes = status.clone();
    with_keyframes.storage.keyframe_usage = (4, 400);
    assert!(overlay.give_up_keyframes(&with_keyframes));
    assert_eq!(overlay.options().keyframe_budget, 200);
    assert!(!overlay.give_up_keyframes(status));
}

#[test]
fn the_world_panel_seeds_a_shape_and_says_why_it_cannot() {
    let rig = &mut rig();
    click(rig, "World");
    click(rig, "Patch");
    fill_in(rig, "Patch size", "2000");
    assert!(rig.query_by_label_contains("too large for the 1000x1000 torus").is_some());
    assert_eq!(click(rig, "Picture"), [Order::Dialog(Purpose::SoupPicture)]);
    click(rig, "Islands");
    let [Order::World(Request::Edit(EditRequest::Apply(Change::Soup { soup, shape, .. })))] =
        &click(rig, "Seed this grid")[..]
    else {
        panic!("no soup")
    };
    assert_eq!(
        (&shape.terrain, soup.density, soup.seed == 7),
        (&Terrain::Islands, Terrain::Islands.usual_density(), false)
    );
}
