//! Scripts in the window: their layers, prompts, events and undo.

use super::*;
use crate::app::commands::Tool;

const BLOCK: [(i64, i64); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];

impl Rig {
    fn start_script(&mut self, name: &str, text: &str) {
        let header = if name.ends_with(".py") { "import golly as g" } else { "local g = golly()" };
        std::fs::write(self.path(name), format!("{header}\n{text}")).unwrap();
        self.search("Run a script");
        self.choose(FilePurpose::Script, name);
    }

    fn script_ends(&mut self) {
        self.until(|rig| rig.workspace().scripts.running.is_none());
        self.settle();
    }

    fn lua(&mut self, text: &str) {
        self.start_script("a.lua", text);
        self.script_ends();
        assert_eq!(self.workspace().error(), None);
    }

    fn script_shows(&mut self, message: &str) {
        self.until(|rig| rig.workspace().scripts.running.as_ref().is_some_and(|script| script.message == message));
    }
}

#[test]
fn a_whole_script_is_one_step_of_undo_and_comes_back_from_the_journal() {
    let mut rig = Rig::new(pattern("B3/S23", "2o$2o!"));
    rig.enter("Generation", "5");
    rig.lua(
        "g.setcell(9, 9, 1) g.run(2)
         for soup = 1, 300 do g.new('soup') g.putcells({0, 0, 1, 0, 2, 0}, soup, 0) g.run(3) end
         g.setname('Kept') g.sleep(600) g.setcell(7, 7, 1) g.run(2)",
    );
    let made = vec![(301, -1), (301, 0), (301, 1)];
    assert_eq!((rig.cells(), rig.generation(), rig.titles()), (made.clone(), 5, vec!["Kept".to_owned()]));
    assert!(rig.status().time.timeline.tip < 100, "the soups that were thrown away are not kept");

    let mut rig = rig.restarted();
    rig.press(CTRL | SHIFT, &[Key::T]);
    assert_eq!(rig.cells(), made);
    rig.press(CTRL, &[Key::Z]);
    assert_eq!((rig.cells(), rig.generation()), (BLOCK.to_vec(), 5));
    rig.press(CTRL, &[Key::Y]);
    assert_eq!((rig.cells(), rig.generation()), (made, 5));
    rig.lua("g.run(10)");
    rig.press(CTRL, &[Key::Z]);
    assert_eq!(rig.generation(), 5);
}

#[test]
fn saving_after_new_leaves_the_file_of_the_old_pattern_alone() {
    let rig = &mut Rig::new(blank());
    std::fs::write(rig.path("block.rle"), "x = 2, y = 2\n2o$2o!").unwrap();
    rig.open("block.rle");
    rig.lua("assert(g.getpath():find('block.rle$')) g.setcell(5, 5, 1)");
    assert!(rig.status().files.own.is_some() && rig.status().files.has_changes);
    rig.lua("g.new('other')");
    assert_eq!(rig.status().files.own, None);
}

#[test]
fn layers_are_tabs() {
    let rig = &mut Rig::new(pattern("B3/S23", "2o$2o!"));
    rig.press(CTRL, &[Key::T]);
    rig.lua(
        "assert(g.numlayers() == 2 and g.getlayer() == 1 and g.getname(0) == 'Pattern')
         g.setlayer(0) g.duplicate() g.setname('Copy') g.setcell(5, 5, 1)
         for _ = 1, 20 do g.addlayer() g.dellayer() end
         g.clone() g.update() g.setcell(6, 5, 1) g.dellayer()
         g.setlayer(2) g.dellayer() g.movelayer(1, 0)",
    );
    assert_eq!(rig.titles(), ["Copy", "Pattern"]);
    assert_eq!(rig.cells(), [&BLOCK[..], &[(5, 5), (6, 5)]].concat());
    rig.lua("g.dellayer() g.addlayer() g.setlayer(0) g.dellayer() g.setcell(3, 3, 1)");
    assert_eq!((rig.titles(), rig.cells()), (vec!["untitled".to_owned()], vec![(3, 3)]));
}

#[test]
fn a_script_and_the_user_share_the_view_the_selection_and_the_clipboard() {
    let rig = &mut Rig::new(pattern("B3/S23", "2o$2o!"));
    rig.press(CTRL, &[Key::A]);
    rig.lua(
        "assert(table.concat(g.getselrect(), ' ') == '0 0 2 2') g.copy()
         g.select({1, 2, 3, 4}) g.setpos('40', '-7') g.setmag(3) g.setcursor('Draw') g.setstep(2) g.setcolors({1, 9, 8, 7})",
    );
    let world = rig.world();
    assert_eq!((world.editor.selection, world.editor.tool), (Some(Rect::new(Point::new(1, 2), 3, 4)), Tool::Draw));
    assert_eq!(
        (world.navigator.middle(), world.navigator.camera.zoom, world.speed.step),
        (Point::new(40, -7), 8.0, 100)
    );
    assert!(world.style.states[1] == Some([9, 8, 7]) && rig.clipboard.contains("2o$2o!"));

    rig.start_script("a.lua", "assert(g.getmag() == 3 and g.getstep() == 2) g.show('pasting') g.paste(5, 5, 'or')");
    rig.until(|rig| rig.window_requests.contains(&WindowRequest::Paste));
    rig.workspace_mut().paste("o!".to_owned());
    rig.script_ends();
    assert_eq!((rig.cells().last(), rig.workspace().error()), (Some(&(5, 5)), None));
}

#[test]
fn prompts_are_answered_and_what_is_printed_is_shown() {
    let rig = &mut Rig::new(blank());
    rig.start_script(
        "a.lua",
        "local name = g.getstring('Who?', 'nobody') g.note('Hello, ' .. name)
         print(g.query('Go on?', '', 'Left', 'Right'), g.savedialog()) io.write('[', g.opendialog(), ']')
         g.setcell(0, 0, 1) g.getstring('More?') g.setcell(1, 1, 1)",
    );
    rig.enter("Answer", "Ann");
    assert!(rig.shows("Hello, Ann"));
    rig.click("OK");
    rig.click("Right");
    rig.choose(FilePurpose::ScriptOutput, "chosen");
    rig.until(|rig| !rig.window_requests.is_empty());
    rig.workspace_mut().answer(DialogAnswer::Cancelled);
    rig.until(|rig| rig.shows("More?"));
    rig.click("Cancel");
    rig.script_ends();
    assert!(rig.shows(&format!("Right    {}", rig.path("chosen").display())) && rig.shows("[]"));
    assert_eq!((rig.cells(), rig.workspace().error()), (vec![(0, 0)], None));
}

#[test]
fn keys_and_clicks_go_to_a_script_that_asks_and_it_can_hand_them_back() {
    let rig = &mut Rig::new(pattern("B3/S23", "2o$2o!"));
    rig.start_script(
        "a.py",
        "while True:\n  event = g.getevent()\n  if event.startswith(('key', 'click')):\n    g.doevent(event)\n    g.show(event)",
    );
    rig.press(SHIFT, &[Key::R]);
    rig.script_shows("key r shift");
    rig.click_cell(1, 0);
    rig.script_shows("click 1 0 left none");
    let zoom = rig.world().navigator.camera.zoom;
    rig.write("[");
    rig.until(|rig| rig.world().navigator.camera.zoom < zoom);
    rig.key(Key::Escape);
    rig.script_ends();
    assert_eq!((rig.cells(), rig.titles().len()), (BLOCK.to_vec(), 1));
}

#[test]
fn escape_stops_any_script_and_the_world_stays_as_it_stood() {
    let rig = &mut Rig::new(blank());
    let scripts = [
        ("a.lua", "g.setcell(0, 0, 1) g.show('on') while true do pcall(function() while true do end end) end"),
        ("a.lua", "g.setcell(1, 0, 1) g.show('on') os.execute('sleep 70; true')"),
        ("a.lua", "g.show('on') pcall(g.sleep, 1e6) g.continue('') g.setcell(2, 0, 1)"),
        ("a.lua", "g.setcell(3, 0, 1) while true do g.query('Again?', '') end"),
        ("a.py", "g.setcell(4, 0, 1)\ng.show('on')\nwhile True: pass"),
        ("a.py", "try:\n  g.show('on')\n  while True: g.getpop()\nfinally:\n  g.setcell(5, 0, 1)"),
    ];
    for (name, text) in scripts {
        rig.start_script(name, text);
        rig.key(Key::Escape);
        rig.script_ends();
        assert!(rig.shows(&format!("Stopped {name}")), "{text}");
    }
    assert_eq!(rig.cells(), Vec::from_iter((0..6).map(|x| (x, 0))));
}

#[test]
fn an_error_has_its_place_and_closing_the_tab_stops_its_script() {
    let rig = &mut Rig::new(blank());
    rig.start_script("a.lua", "g.setcell(0, 0, 1)\ng.setrule('nonsense')");
    rig.script_ends();
    assert!(rig.workspace().error().unwrap().contains("a.lua:3: setrule") && rig.cells() == [(0, 0)]);

    rig.start_script("a.lua", "g.setcell(2, 2, 1) g.show('on') while true do end");
    rig.until(|rig| rig.status().backlog.busy.is_some());
    rig.press(CTRL, &[Key::W]);
    rig.click("Close without finishing");
    rig.script_ends();
    rig.press(CTRL | SHIFT, &[Key::T]);
    assert_eq!(rig.cells(), [(0, 0), (2, 2)]);
}

#[test]
fn a_script_that_is_opened_is_shown_and_not_run_until_the_user_says_so() {
    let rig = &mut Rig::new(blank());
    std::fs::write(rig.path("a.LUA"), "golly().setcell(0, 0, 1)").unwrap();
    rig.open("a.LUA");
    assert!(rig.shows("golly().setcell") && rig.workspace().scripts.running.is_none());
    rig.key(Key::Enter);
    rig.click("Cancel");
    assert_eq!(rig.cells(), []);
    rig.open("a.LUA");
    rig.click("Run it");
    assert_eq!(rig.cells(), [(0, 0)]);
}

#[test]
fn the_examples_are_in_the_folder_and_in_the_search() {
    let rig = &mut Rig::new(blank());
    rig.press(SHIFT, &[Key::S]);
    rig.until(|rig| rig.shows("Run growth.py"));
    rig.write("ring");
    rig.click("Run glider-ring.lua");
    rig.enter("Answer", "8");
    rig.script_ends();
    assert_eq!(rig.cells().len(), 40);
    rig.search("throw-gliders");
    rig.until(|rig| rig.generation() > 2);
    rig.click("Stop");
    rig.script_ends();
}
