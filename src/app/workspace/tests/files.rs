//! Opening, saving, exporting and quitting.

use super::*;

const GUN: &str = include_str!("../../../../assets/patterns/gosper-gun.rle");

fn read(rig: &Rig, name: &str) -> String {
    std::fs::read_to_string(rig.path(name)).unwrap()
}

#[test]
fn what_is_built_is_named_for_its_file_and_then_saved_in_place() {
    let rig = &mut Rig::new(Change::Load(start_of(GUN)));
    rig.place("gosper", "0,50");
    assert!(rig.workspace().title().starts_with("*Gosper glider gun"));
    rig.press(CTRL, &[Key::S]);
    rig.choose(FilePurpose::SaveWorld, "twoguns");
    assert!(rig.workspace().title().starts_with("twoguns ("));
    assert!(read(rig, "twoguns.rle").contains("#N twoguns\n#C Built on"), "{}", read(rig, "twoguns.rle"));

    rig.key(Key::O);
    rig.fill_in("Name", "Two guns");
    rig.fill_in("Comments", "They miss.\nBy me");
    assert!(rig.workspace().title().starts_with("*Two guns"));
    rig.press(CTRL, &[Key::S]);
    assert!(rig.window_requests.is_empty() && rig.workspace().title().starts_with("Two guns"));
    let saved = read(rig, "twoguns.rle");
    assert!(saved.contains("#N Two guns\n#C They miss.\n#C By me\n") && !saved.contains("Gosper"), "{saved}");
}

#[test]
fn a_file_that_has_changed_on_disk_is_not_overwritten_without_a_question() {
    let rig = &mut Rig::new(soup("64"));
    std::fs::write(rig.path("a.rle"), GUN).unwrap();
    rig.open("a.rle");
    std::fs::write(rig.path("a.rle"), "theirs").unwrap();
    rig.press(CTRL, &[Key::S]);
    rig.click("Cancel");
    assert_eq!(read(rig, "a.rle"), "theirs");
    rig.press(CTRL, &[Key::S]);
    rig.click("Overwrite");
    rig.press(CTRL, &[Key::S]);
    assert!(read(rig, "a.rle").contains("Gosper") && !rig.shows("has changed on disk"));
}

#[test]
fn the_tab_that_asked_for_a_name_is_the_one_that_is_saved() {
    let rig = &mut Rig::new(Change::Load(start_of(GUN)));
    rig.press(CTRL, &[Key::S]);
    rig.click("New tab");
    rig.choose(FilePurpose::SaveWorld, "a.rle");
    assert!(read(rig, "a.rle").contains("Gosper"));
}

#[test]
fn a_running_world_is_held_while_a_name_is_chosen_to_save_it_under() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("Play or pause");
    rig.until(|rig| rig.generation() > 0);
    rig.press(CTRL, &[Key::S]);
    let pause = |rig: &mut Rig| {
        std::thread::sleep(Duration::from_millis(200));
        rig.frame();
        rig.generation()
    };
    let held_at = pause(rig);
    assert_eq!(pause(rig), held_at);
    rig.choose(FilePurpose::SaveWorld, "a.rle");
    assert!(read(rig, "a.rle").contains(&format!("Gen={held_at}\n")));
    rig.until(|rig| rig.generation() > held_at);
}

#[test]
fn a_recording_is_summed_up_and_saved_by_a_typed_path() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("Frames a second");
    rig.click("Record the frame rate");
    rig.click("Vsync");
    for _ in 0..3 {
        rig.workspace_mut().presented(Instant::now());
    }
    rig.click("Stop recording");
    assert!(rig.shows("Mean FPS") && !rig.workspace().vsync());
    rig.click("Save as CSV…");
    rig.workspace_mut().answer(DialogAnswer::Unavailable);
    rig.settle();
    rig.enter("Path", &rig.path("frames").display().to_string());
    assert_eq!(read(rig, "frames.csv").lines().count(), 4);
}

#[test]
fn a_dropped_file_gets_a_tab() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the runner reads the file".to_owned())
        }
    }
    let rig = &mut Rig::new(soup("64"));
    let path = rig.path("a.rle");
    std::fs::write(&path, GUN).unwrap();
    rig.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    rig.settle();
    assert_eq!(rig.titles(), ["Soup 7", "Gosper glider gun"]);
}

#[test]
fn an_oscillator_is_exported_alone_as_one_period_after_a_preview() {
    let rig = &mut Rig::new(blank());
    rig.place("pulsar", "0,0");
    rig.press(CTRL, &[Key::E]);
    rig.click("GIF");
    rig.until(|rig| rig.shows("Preview of 3 frames"));
    assert!(rig.shows("Loop one period of 3"));
    rig.click("Save…");
    rig.choose(FilePurpose::Animation, "a.gif");
    let mut gif = gif::DecodeOptions::new().read_info(std::fs::File::open(rig.path("a.gif")).unwrap()).unwrap();
    assert!(gif.width() == gif.height() && gif.width() < 400);
    assert_eq!((std::iter::from_fn(|| gif.read_next_frame().unwrap().map(drop)).count(), rig.generation()), (3, 0));
}

#[test]
fn an_export_takes_the_pattern_as_it_is_counted_after_the_dialog_has_opened() {
    let rig = &mut Rig::new(pattern("B3/S23", "3o18b3o!"));
    rig.press(CTRL, &[Key::E]);
    // A cell has 16 pixels, and the blinkers get a margin of four cells.
    assert!(rig.shows("512x144 pixels"));
    rig.world().send(Change::clear(Rect::new(Point::new(10, 0), 20, 1)));
    rig.settle();
    assert!(rig.shows("176x144 pixels"));
}

#[test]
fn a_rule_file_is_still_reloaded_in_the_next_window() {
    let table =
        |next| format!("@RULE Own\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n");
    let mut rig = Rig::new(pattern("B3/S23", "o!"));
    std::fs::write(rig.path("Own.rule"), table(2)).unwrap();
    rig.open("Own.rule");

    let rig = &mut rig.restarted();
    rig.press(CTRL | SHIFT, &[Key::T]);
    assert_eq!(rig.status().files.rule_file, Some(rig.path("Own.rule")));
    let before = rig.status().rule;
    std::fs::write(rig.path("Own.rule"), table(0)).unwrap();
    rig.until(|rig| rig.status().rule != before);
    rig.key(Key::N);
    assert_eq!(rig.status().measured.present_count.unwrap().population, 0);
}

#[test]
fn quitting_waits_in_view_for_an_edit_that_would_be_lost() {
    let rig = &mut Rig::new(soup("256"));
    let quit = |rig: &mut Rig| {
        rig.harness.key_press_modifiers(CTRL, Key::Q);
        rig.frames(4);
        rig.window_requests.pop() == Some(WindowRequest::Quit)
    };
    let click = |rig: &mut Rig, label: &str| {
        rig.harness.get_by_label(label).click();
        rig.frames(4);
    };
    rig.world().send(Command::Seek(1 << 60));
    rig.until(|rig| rig.shows("Replaying to generation"));
    assert!(quit(rig));

    rig.world().send(Change::clear(Rect::new(Point::default(), 2, 2)));
    assert!(!quit(rig) && rig.shows("Finishing before quitting") && rig.shows("Waiting: clearing"));
    click(rig, "Stay");
    assert!(!rig.shows("Finishing before quitting") && !quit(rig));
    click(rig, "Quit without finishing");
    assert_eq!(rig.window_requests, [WindowRequest::Quit]);
    click(rig, "Stop");
    rig.until(|rig| rig.shows("Not done, because the work was stopped: clearing"));
}

#[test]
fn a_world_that_is_nowhere_on_disk_is_not_left_without_a_question() {
    let home = Rc::new(tempfile::tempdir().unwrap());
    std::fs::write(home.path().join("journals"), "a file in the folder's place").unwrap();
    let rig = &mut Rig::start(gpu(), home, Settings::default(), blank(), true);
    assert!(rig.shows("This world is not being kept"));
    rig.place("beehive", "0,0");
    rig.press(CTRL, &[Key::W]);
    rig.click("Stay");
    rig.press(CTRL, &[Key::Q]);
    assert!(rig.window_requests.is_empty() && rig.cells().len() == 6);
    rig.click("Quit anyway");
    assert_eq!(rig.window_requests, [WindowRequest::Quit]);
}
