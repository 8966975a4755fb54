//! Opening, saving and quitting.

use super::*;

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
    assert_eq!(click(rig, "Resume"), asks(Request::Time(TimeRequest::Resume("a.journal".into()))));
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
    let [Order::World(Request::File(FileRequest::SaveFrameTimes(path, frames)))] = &click(rig, "Save")[..] else {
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
    assert_eq!(orders(rig), asks(Request::File(FileRequest::OpenFile(path))));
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
    rig.state_mut().1.files.journal_trouble = Some("cannot write the journal".to_owned());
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
    assert!(
        matches!(given[..], [Order::World(Request::File(FileRequest::Save(..))), Order::Configure(options)] if !options.is_suspended)
    );
}

#[test]
fn a_patterns_words_stay_text_and_only_the_start_of_huge_comments_is_laid_out() {
    let rig = &mut rig();
    let about = About { name: Some("a\u{202e}b".to_owned()), comments: vec!["word ".repeat(800); 5000] };
    let status = &mut rig.state_mut().1;
    status.origin.soup = None;
    status.origin.about = Arc::new(about);
    assert_eq!(status.name(), "a?b");
    orders(rig);
    assert!(rig.query_by_label_contains("Only the start of its 5,000 comment lines").is_some());
}
