mod exploring;
mod keyboard;

use std::sync::Arc;
use std::time::Instant;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::action::PanelKind;
use super::keys::bindings;
use super::order::{Answer, Order};
use super::purpose::Purpose;
use super::root::Overlay;
use super::style::install_style;
use crate::analysis::take_census;
use crate::app::settings::Settings;
use crate::engine::Position;
use crate::engine::testing::test_engine;
use crate::formats::About;
use crate::journal::PastJournal;
use crate::life::{Edges, Grid, Point, Rect, Rule, Soup, Terrain, Transform};
use crate::runner::{Backlog, Busy, Event, Request, Speed, Status, Target};
use crate::support::UNWATCHED;
use crate::view::{Camera, Resolution, Theme};
use crate::world::{Change, Command, History, Timeline};

type Rig = Harness<'static, (Overlay, Status)>;

fn rig_of(size: [u32; 2]) -> Rig {
    let (grid, rule) = (Grid::torus("1000".parse().unwrap()), Rule::life());
    let history =
        History::new(Change::uniform_soup(grid, rule, Soup { seed: 7, density: "0.3".parse().unwrap() })).unwrap();
    let fresh = Status::of_history(&history, Position { grid, rule, generation: 0 });
    let status = Status { timeline: Timeline { tip: 0, now: 40, end: 100 }, can_undo: true, ..fresh };
    let mut overlay = Overlay::new(&Settings::default());
    overlay.set_surroundings(Resolution(size), egui::TextureId::default());
    let builder = Harness::builder().with_size(size.map(|side| side as f32)).with_step_dt(0.05).with_max_steps(200);
    let mut rig = builder
        .with_context_setup(install_style)
        .build_ui_state(|ui, (overlay, status)| overlay.show(ui, status), (overlay, status));
    orders(&mut rig);
    rig
}

fn rig() -> Rig {
    rig_of([1280, 900])
}

/// What was ordered since the last look, apart from new options.
fn orders(rig: &mut Rig) -> Vec<Order> {
    rig.run_steps(4);
    let mut orders = rig.state_mut().0.take_orders();
    orders.retain(|order| !matches!(order, Order::Configure(_)));
    orders
}

fn click(rig: &mut Rig, label: &str) -> Vec<Order> {
    rig.get_by_label(label).click();
    orders(rig)
}

fn fill_in(rig: &mut Rig, label: &str, text: &str) {
    rig.get_by_role_and_label(egui::Role::TextInput, label).focus();
    rig.step();
    rig.key_press_modifiers(Modifiers::COMMAND, Key::A);
    rig.event(egui::Event::Text(text.to_owned()));
    rig.run_steps(2);
}

fn asks(request: impl Into<Request>) -> [Order; 1] {
    [Order::World(request.into())]
}

#[test]
fn the_toolbar_and_the_timeline_drive_time() {
    let rig = &mut rig();
    assert_eq!(click(rig, "Play or pause"), [Order::PlayOrPause]);
    assert_eq!(click(rig, "One step forward"), asks(Request::Apply(Command::Advance(1))));
    assert_eq!(click(rig, "One step back"), asks(Request::StepBack));
    assert_eq!(click(rig, "Step by"), asks(Request::Apply(Command::Advance(100))));
    assert_eq!(click(rig, "Back to the start"), asks(Request::Apply(Command::Seek(0))));
    assert_eq!(click(rig, "Timeline"), asks(Request::Apply(Command::Seek(50))));
    assert_eq!(click(rig, "Undo"), asks(Request::Apply(Command::Undo)));
    assert_eq!(click(rig, "Redo"), []);
    rig.event(egui::Event::Text("+".to_owned()));
    rig.step();
    assert!(
        matches!(rig.state_mut().0.take_orders()[..], [Order::Configure(options)] if options.speed == Speed::default().faster())
    );
    fill_in(rig, "Generation to go to", "9,007,199,254,740,993");
    assert_eq!(click(rig, "Go to"), asks(Request::Apply(Command::Seek((1 << 53) + 1))));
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
    let [Order::World(Request::Apply(Command::Change(Change::Soup { rule, soup, .. })))] =
        click(rig, "Day & Night")[..]
    else {
        panic!("no soup")
    };
    assert_eq!((rule.to_string(), soup.density.fraction()), ("B3678/S34678".to_owned(), 0.5));
    rig.state_mut().1.soup = None;
    assert_eq!(click(rig, "Seeds"), set("B2/S"));
    fill_in(rig, "Notation", "b2-as12");
    assert_eq!(click(rig, "Apply"), set("Just Friends"));
    fill_in(rig, "Notation", "W31");
    assert!(rig.query_by_label_contains("Wolfram").is_some() && rig.query_by_label("Apply").is_none());
}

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
    assert_eq!(click(rig, "Cut"), asks(Request::Cut(rect)));
    assert_eq!(
        drag(rig, (685.0, 465.0), (685.0, 565.0)),
        asks(Change::Move { rect, transform: None, to: Point::new(495, 10) })
    );
    rig.state_mut().0.hear(Event::NotMoved(rect));
    assert_eq!(click(rig, "Copy"), asks(Request::Copy(rect)));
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
fn errors_progress_and_the_offer_to_resume_are_shown() {
    let rig = &mut rig();
    let earlier = PastJournal {
        path: "a.journal".into(),
        summary: "Acorn".to_owned(),
        has_edits: false,
        modified: std::time::SystemTime::now(),
    };
    rig.state_mut().0.offer(vec![earlier], true);
    rig.state_mut().0.hear(Event::Error("it broke".to_owned()));
    rig.state_mut().1.backlog = replaying("saving a.rle");
    orders(rig);
    for text in ["It broke.", "Replaying to generation 300,000", "Waiting: saving a.rle"] {
        assert!(rig.query_by_label(text).is_some(), "{text}");
    }
    assert_eq!(click(rig, "Stop"), [Order::StopWork]);
    assert_eq!(click(rig, "Resume"), asks(Request::Resume("a.journal".into())));
}

#[test]
fn a_recording_is_summed_up_and_saved_by_a_typed_path() {
    let (rig, folder) = (&mut rig(), tempfile::tempdir().unwrap());
    click(rig, "FPS");
    click(rig, "Vsync");
    click(rig, "Record");
    (41..44).for_each(|generation| rig.state_mut().0.presented(Instant::now(), generation));
    click(rig, "Stop recording");
    assert_eq!(click(rig, "Save as CSV…"), [Order::Dialog(Purpose::FrameTimes)]);
    answer(rig, Answer::Unavailable);
    orders(rig);
    fill_in(rig, "Path", folder.path().join("frames").to_str().unwrap());
    let [Order::World(Request::SaveFrameTimes(path, frames))] = &click(rig, "Save")[..] else {
        panic!("nothing is saved")
    };
    assert_eq!((path, frames.len()), (&folder.path().join("frames.csv"), 3));
    assert!(!rig.state().0.vsync());
}

#[test]
fn a_dropped_file_is_opened() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the runner reads the file".to_owned())
        }
    }
    let (rig, path) = (&mut rig(), std::env::temp_dir().join("a.rle"));
    rig.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
    assert_eq!(orders(rig), asks(Request::OpenFile(path)));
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
    let (context, manual) = (egui::Context::default(), include_str!("../../../docs/controls.md"));
    let output = context.run_ui(Default::default(), |ui| {
        ui.ctx().set_os(egui::os::OperatingSystem::Nix);
        for binding in bindings().filter(|binding| binding.has_keys()) {
            let row = format!("| `{}` | {} |", binding.keys(ui.ctx()).replace(" or ", "` or `"), binding.label);
            assert!(manual.contains(&row), "{row}");
        }
    });
    { output }.textures_delta.clear();
}

fn replaying(waiting: &str) -> Backlog {
    let busy =
        Busy { label: "replaying".to_owned(), fraction: 0.5, destination: Some(300_000), waiting: waiting.to_owned() };
    Backlog { is_empty: false, holds_work: !waiting.is_empty(), busy: Some(busy) }
}

fn answer(rig: &mut Rig, answer: Answer) {
    let (overlay, status) = rig.state_mut();
    overlay.answer(answer, status);
}

fn quit(rig: &mut Rig) -> bool {
    rig.key_press_modifiers(Modifiers::COMMAND, Key::Q);
    orders(rig).contains(&Order::Quit)
}

#[test]
fn quitting_finishes_in_view_or_asks() {
    let with_backlog = |waiting| {
        let mut rig = rig();
        rig.state_mut().1.backlog = replaying(waiting);
        rig
    };
    let finish = |rig: &mut Rig| {
        rig.state_mut().1.backlog = Backlog { is_empty: true, holds_work: false, busy: None };
        orders(rig).contains(&Order::Quit)
    };
    assert!(quit(&mut rig()) && quit(&mut with_backlog("")));

    let rig = &mut with_backlog("drawing");
    assert!(!quit(rig) && rig.query_by_label("Finishing before quitting").is_some() && finish(rig));
    let rig = &mut with_backlog("drawing");
    assert!(!quit(rig) && click(rig, "Quit without finishing") == [Order::Quit]);
    let rig = &mut with_backlog("drawing");
    assert!(!quit(rig) && click(rig, "Stay").is_empty() && !finish(rig));

    let rig = &mut with_backlog("saving a.rle");
    assert!(!quit(rig));
    rig.state_mut().0.hear(Event::Error("the disk is full".to_owned()));
    assert!(!finish(rig));
    rig.state_mut().1.journal_trouble = Some("cannot write the journal".to_owned());
    assert!(!quit(rig) && click(rig, "Quit anyway") == [Order::Quit]);
}

#[test]
fn a_running_world_is_held_while_a_name_is_chosen_to_save_it_under() {
    let rig = &mut rig();
    rig.key_press_modifiers(Modifiers::COMMAND, Key::S);
    assert!(orders(rig) == [Order::Dialog(Purpose::SaveWorld)] && rig.state().0.options().is_suspended);
    answer(rig, Answer::Chosen("a.rle".into()));
    rig.step();
    let given = rig.state_mut().0.take_orders();
    assert!(matches!(given[..], [Order::World(Request::Save(..)), Order::Configure(options)] if !options.is_suspended));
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
    assert!(matches!(&orders(rig)[..], [Order::World(Request::Draw(line))] if line.strokes.len() == 200));
}

#[test]
fn a_patterns_words_stay_text_and_only_the_start_of_huge_comments_is_laid_out() {
    let rig = &mut rig();
    let about = About { name: Some("a\u{202e}b".to_owned()), comments: vec!["word ".repeat(800); 5000] };
    let status = &mut rig.state_mut().1;
    *status = Status { soup: None, about: Arc::new(about), ..status.clone() };
    assert_eq!(status.name(), "a?b");
    orders(rig);
    assert!(rig.query_by_label_contains("Only the start of its 5,000 comment lines").is_some());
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
    rig.state_mut().1.is_running = true;
    assert_eq!((fly_for(rig, 20).zoom, rig.state().0.options().speed), (0.9, Speed::FULL));
    let close = fly_for(rig, 240);
    assert!((close.zoom - 8.0).abs() < 1e-9 && fly_for(rig, 20).center != close.center);
    assert_eq!((fly_for(rig, 130), rig.state().0.options().speed), (camera, speed));
    assert_eq!(orders(rig), [Order::World(Request::Verify), Order::PlayOrPause]);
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
    assert!(overlay.give_up_keyframes(&Status { keyframe_usage: (4, 400), ..status.clone() }));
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
    let [Order::World(Request::Apply(Command::Change(Change::Soup { soup, shape, .. })))] =
        &click(rig, "Seed this grid")[..]
    else {
        panic!("no soup")
    };
    assert_eq!(
        (&shape.terrain, soup.density, soup.seed == 7),
        (&Terrain::Islands, Terrain::Islands.usual_density(), false)
    );
}
