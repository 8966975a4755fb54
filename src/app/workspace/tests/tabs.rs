//! Several worlds in one window, and finding them again.

use super::*;
use crate::world::Speed;

fn with_a_blinker(rig: &mut Rig) {
    std::fs::write(rig.path("blinker.rle"), "#CXRLE Pos=0,0\n#N Blinker\nx = 3, y = 1\n3o!").unwrap();
    rig.open("blinker.rle");
}

#[test]
fn each_tab_has_its_own_time_speed_camera_and_undo_and_a_hidden_one_stands_still() {
    let rig = &mut Rig::new(soup("64"));
    rig.click("Speed");
    rig.click("Max");
    rig.click("Play or pause");
    let camera = rig.world().navigator.camera;
    with_a_blinker(rig);
    assert_eq!((rig.world().speed, rig.status().time.can_undo), (Speed::default(), false));
    assert_ne!(rig.world().navigator.camera, camera);

    let hidden = |rig: &Rig| rig.workspace().tabs.worlds().next().unwrap().status.time.timeline.now;
    rig.click("Play or pause");
    rig.until(|rig| rig.generation() > 10);
    let left_at = hidden(rig);
    rig.until(|rig| rig.generation() > 20);
    assert_eq!(hidden(rig), left_at);

    rig.click("Soup 7");
    rig.until(|rig| rig.generation() > left_at);
    assert_eq!((rig.world().speed, rig.world().navigator.camera), (Speed::FULL, camera));
    // A file that is open already gets no second tab.
    rig.open("blinker.rle");
    assert!(rig.titles() == ["Soup 7", "Blinker"] && rig.workspace().title().starts_with("Blinker"));
}

#[test]
fn two_tabs_stand_side_by_side_with_their_cameras_and_their_time_linked() {
    let rig = &mut Rig::new(pattern("B3/S23", "bo$2bo$3o!"));
    with_a_blinker(rig);
    let both = |rig: &Rig| {
        Vec::from_iter(rig.workspace().worlds_in_view().map(|tab| (tab.status.time.timeline.now, tab.navigator.camera)))
    };
    rig.click("Side by side");
    rig.click("One step forward");
    assert!(matches!(both(rig)[..], [(0, left), (1, right)] if left != right));

    rig.click("Link the cameras");
    rig.click("Link the time");
    rig.drag(Pos2::new(600.0, 300.0), Pos2::new(640.0, 320.0));
    rig.enter("Generation", "101");
    assert!(matches!(both(rig)[..], [(100, left), (101, right)] if left == right), "{:?}", both(rig));
    // A press on the other one makes it lead.
    rig.drag(Pos2::new(200.0, 300.0), Pos2::new(100.0, 300.0));
    rig.click("Back to the start");
    assert!(rig.workspace().title().starts_with("Pattern"));
    assert!(matches!(both(rig)[..], [(0, left), (0, right)] if left == right), "{:?}", both(rig));
}

#[test]
fn a_world_that_does_not_fit_or_cannot_be_read_leaves_the_others_as_they_were() {
    let gpu = own_gpu();
    let _taken = gpu.memory.reserve(gpu.memory.free() - (64 << 20)).unwrap();
    let rig = &mut Rig::on(gpu, soup("64"));
    let cells = rig.cells();
    std::fs::write(rig.path("huge.rle"), "x = 1, y = 1, rule = B3/S23:T60000,60000\no!").unwrap();
    std::fs::write(rig.path("page.rle"), "<html>").unwrap();
    for (name, reason) in [("huge.rle", "60000x60000"), ("page.rle", "page.rle")] {
        rig.open(name);
        assert!(rig.workspace().error().unwrap().contains(reason), "{:?}", rig.workspace().error());
    }
    rig.search("50000x50000");
    assert!(rig.workspace().error().unwrap().contains("50000x50000"));
    assert_eq!((rig.titles(), rig.cells()), (vec!["Soup 7".to_owned()], cells));
}

#[test]
fn a_closed_tab_with_edits_is_listed_with_a_picture_and_comes_back() {
    let rig = &mut Rig::new(soup("64"));
    for name in ["One", "Two"] {
        rig.click("New tab");
        rig.place("beehive", "0,0");
        rig.key(Key::O);
        rig.fill_in("Name", name);
        rig.click(&format!("Close {name}"));
    }
    rig.press(CTRL | SHIFT, &[Key::T]);
    assert_eq!(rig.titles(), ["Soup 7", "Two"]);

    rig.press(SHIFT, &[Key::F]);
    let journals = Folder(rig.path("journals")).tidy(&[]);
    let picture = journals.iter().find(|world| world.name == "One").and_then(|world| world.picture.as_ref());
    assert_eq!(picture.map(|cells| cells.population()), Some(6));
    rig.click("Resume One");
    assert_eq!((rig.cells().len(), rig.workspace().title()), (6, "*One (paused at 0) - torus-life".to_owned()));
}

#[test]
fn after_a_restart_one_key_brings_every_tab_back_as_it_was_left() {
    let mut rig = Rig::new(soup("64"));
    rig.enter("Generation", "40");
    with_a_blinker(&mut rig);
    rig.enter("Step", "7");
    rig.click("New tab");
    rig.place("beehive", "5,5");
    rig.click("Blinker");
    let titles = rig.titles();
    let camera = rig.world().navigator.camera;

    // A window that is only looked at does not lose them.
    let rig = &mut rig.restarted().restarted();
    assert!(rig.shows("Last time: Soup 7 and 2 other tabs"));
    rig.press(CTRL | SHIFT, &[Key::T]);
    assert_eq!((rig.titles(), rig.world().navigator.camera, rig.world().speed.step), (titles, camera, 7));
    assert_eq!(rig.status().files.own, Some(rig.path("blinker.rle")));
    rig.press(Modifiers::CTRL, &[Key::Tab]);
    assert_eq!(rig.cells().len(), 6);
    rig.press(Modifiers::CTRL, &[Key::Tab]);
    assert_eq!(rig.generation(), 40);
}

#[test]
fn every_tab_survives_the_loss_of_the_device() {
    let lost = own_gpu();
    let rig = &mut Rig::on(lost.clone(), soup("64"));
    rig.enter("Generation", "9");
    let cells = rig.cells();
    with_a_blinker(rig);
    lost.device.destroy();
    rig.workspace_mut().move_to_device(gpu());
    rig.settle();
    assert_eq!(rig.cells(), [(0, 0), (1, 0), (2, 0)]);
    rig.click("Soup 7");
    assert_eq!((rig.generation(), rig.cells()), (9, cells));
}
