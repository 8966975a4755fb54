//! Golly's scripts, in both languages.

use crate::{Sandbox, assert_refusal, cells_of};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scripts");

/// Writes the same lines as a script in each language, and returns the two names. The lines can use `g` and `show`.
fn in_both_languages(sandbox: &Sandbox, lines: &str) -> [&'static str; 2] {
    let lua = "local g = golly() local function text(v) if type(v) ~= 'table' then return tostring(v) end \
        local t = {} for i, w in ipairs(v) do t[i] = text(w) end return table.concat(t, ',') end \
        local function show(...) print(text({...})) end";
    let python = "import golly as g; text = lambda v: ','.join(map(text, v)) if isinstance(v, (list, tuple)) else str(v); \
        show = lambda *all: print(text(all))";
    sandbox.write("a.lua", format!("{lua}\n{lines}"));
    sandbox.write("a.py", format!("{python}\n{}", lines.replace('{', "[").replace('}', "]")));
    ["a.lua", "a.py"]
}

#[track_caller]
fn assert_prints(lines: &str, arguments: &str, expected: &str) {
    let sandbox = Sandbox::new();
    for script in in_both_languages(&sandbox, lines) {
        let printed = sandbox.ok(&format!("script {script} {arguments}"));
        let difference = printed.lines().zip(expected.lines()).zip(1..).find(|((ours, theirs), _)| ours != theirs);
        assert_eq!((difference, printed.lines().count()), (None, expected.lines().count()), "{script}");
    }
}

/// The answers are those of Golly 3.3.
#[test]
fn seeded_random_calls_print_what_they_do_in_golly() {
    assert_prints(
        include_str!("../scripts/random-calls.txt"),
        "",
        include_str!("../scripts/random-calls-in-golly.txt"),
    );
}

/// The answers are those of Golly 3.3 too.
#[test]
fn time_rules_grids_layers_and_files_behave_as_in_golly() {
    assert_prints(include_str!("../scripts/other-calls.txt"), "", include_str!("../scripts/other-calls-in-golly.txt"));
}

#[test]
fn prompts_take_the_answers_and_then_their_defaults() {
    let lines = "show(g.getstring('?', 'a'), g.query('?', ''), g.getstring('?', 'b'), g.getpop())";
    assert_prints(lines, "gun.rle --answer -5 --answer No", "-5,No,b,36");
}

#[test]
fn a_long_run_and_far_cells_need_no_choice_of_engine() {
    let lines = "g.run(1000000000000)\nshow(g.getpop(','))\ng.new('')\ng.setcell(-5, 0, 1)\ng.setcell(1000000000000000, 7, 1)\nshow(g.getrect())";
    assert_prints(lines, "gun.rle", "166,666,666,713\n-5,0,1000000000000006,8");
}

#[test]
fn an_error_names_its_line_and_the_world_is_kept() {
    for (line, cause) in [
        ("g.setcell(0, 0, 2)", "setcell: the rule B3/S23 has no state 2"),
        ("g.setcell(0.5, 0, 1)", "setcell: argument 1 must be an integer"),
        ("g.overlay('create 1 1')", "overlay: torus-life has no overlay"),
        ("g.sound('play', 'a.wav')", "sound: torus-life plays no sound"),
        ("g.open('missing.rle')", "missing.rle"),
        ("g.hash({})", "rectangle"),
        ("g.nonesuch()", "nonesuch"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("out.rle", "precious");
        for (script, partial) in
            in_both_languages(&sandbox, &format!("g.setcell(3, 4, 1)\n{line}")).into_iter().zip(["", "-2"])
        {
            let output = sandbox.command(&format!("script {script} -o out.rle")).output().unwrap();
            for expected in [cause, &format!("{script}:3: ")] {
                assert_refusal(&output, 1, expected);
            }
            assert_eq!(cells_of(&sandbox.read(&format!("out.partial{partial}.rle"))), [(3, 4, 1)]);
        }
        assert_eq!(sandbox.read("out.rle"), "precious");
    }
}

#[test]
fn a_lua_script_can_catch_an_error_or_its_exit_and_tidy_up() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.lua",
        "local g = golly()
        print(select(2, pcall(g.setlayer, 4)):find('setlayer') ~= nil)
        local _, stop = xpcall(g.exit, require('gplus').trace)
        print(stop:match('%C*'), (pcall(g.getpop)))
        g.continue(stop)
        g.setcell(1, 1, 1)
        os.exit()",
    );
    assert_eq!(sandbox.ok("script a.lua -o a.rle"), "true\nGOLLY: ABORT SCRIPT\tfalse\n");
    assert_eq!(cells_of(&sandbox.read("a.rle")), [(1, 1, 1)]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_loop_that_calls_nothing_and_catches_everything() {
    let sandbox = Sandbox::new();
    let lua = "golly().setcell(0, 0, 1) io.open('lua', 'w'):close()
        while true do pcall(coroutine.wrap(function() while true do end end)) end";
    let python = "golly.setcell(0, 0, 1)\ngolly.update()\nopen('py', 'w').close()\nwhile True:\n try:\n  while True: pass\n except: pass";
    for (language, text) in [("lua", lua), ("py", python)] {
        sandbox.write(&format!("a.{language}"), text);
        let mut command = sandbox.command(&format!("script a.{language} -o {language}.rle"));
        let mut child = crate::Process(command.stderr(std::process::Stdio::piped()).spawn().unwrap());
        crate::wait_for("the loop", || sandbox.path(language).exists());
        crate::signal(&child.0, "-INT");
        assert_refusal(&child.output(), 1, "the script was stopped");
        assert_eq!(cells_of(&sandbox.read(&format!("{language}.partial.rle"))), [(0, 0, 1)]);
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "print(1)");
    sandbox.refuses("script gun.rle", 2, ".lua or .py");
    sandbox.refuses("script missing.lua", 1, "missing.lua");
    assert_refusal(&sandbox.command("script a.py").env("PATH", "").output().unwrap(), 1, "needs Python 3");
    for name in ["bad.lua", "bad.py"] {
        sandbox.write(name, "\u{feff}\r\n)");
        sandbox.refuses(&format!("script {name}"), 1, &format!("{name}:2: "));
    }
}

#[test]
fn render_aims_the_camera_as_a_pattern_says_unless_an_option_does() {
    let sandbox = Sandbox::new();
    let block = "x = 2, y = 2\n2o$2o!";
    sandbox.write("plain.rle", format!("#CXRLE Pos=0,0\n{block}"));
    sandbox.write("told.rle", format!("#CXRLE Pos=0,0\n#C [[ ZOOM 4 Y -3 TRACK 1/2 0 ]]\n{block}"));
    let picture = |arguments: &str| {
        sandbox.ok(&format!("render {arguments} -g 10 --resolution 80x60 -o a.png"));
        std::fs::read(sandbox.path("a.png")).unwrap()
    };
    assert!(picture("told.rle") == picture("plain.rle --zoom 4 --center 6,-2"));
    assert!(picture("told.rle --zoom 8") == picture("plain.rle --zoom 8"));

    let told = |commands: &str, arguments: &str| {
        sandbox.write("told.rle", format!("#CXRLE Pos=0,0\n#C [[ {commands} ]]\n{block}"));
        picture(&format!("told.rle --zoom 16 {arguments}"));
        image::open(sandbox.path("a.png")).unwrap().into_rgb8()
    };
    let ground_and_cell = |picture: image::RgbImage| [(5, 5), (35, 25)].map(|at| picture[at].0);
    assert_eq!(ground_and_cell(told("THEME Inverse", "")), [[255; 3], [0; 3]]);
    assert_eq!(
        ground_and_cell(told("THEME 6 COLOR BACKGROUND 1 2 3 COLOUR ALIVE Orange", "")),
        [[1, 2, 3], [255, 165, 0]]
    );
    assert!(
        told("THEME 6", "--theme dark") == told("", "--theme dark")
            && told("GRID OFF", "") == told("", "--no-grid-lines")
    );
    assert!(told("GRIDMAJOR 0", "") != told("", "") && told("GRIDMAJOR 10", "") == told("", ""));
    assert!(told("LABEL 1 1 16 \"Block\"", "") != told("", "") && told("LABEL 1 1 1 \"Block\"", "") == told("", ""));

    let animation = |arguments: &str| {
        sandbox.ok(&format!("render {arguments} --resolution 80x60 -o a.gif"));
        std::fs::read(sandbox.path("a.gif")).unwrap()
    };
    sandbox.write("told.rle", "#C [[ GPS 5 STEP 2 LOOP 8 ]]\nx = 3, y = 3\nbo$2bo$3o!");
    sandbox.write("plain.rle", "x = 3, y = 3\nbo$2bo$3o!");
    assert!(animation("told.rle") == animation("plain.rle --until 7 --every 2 --fps 5"));
}

#[test]
fn the_examples_run() {
    let sandbox = Sandbox::new();
    let rows = sandbox.ok(&format!("script {EXAMPLES}/growth.py gun.rle --answer 9"));
    assert!(rows.lines().last().unwrap().starts_with("1000000000,166666713,"), "{rows}");
    sandbox.ok(&format!("script {EXAMPLES}/glider-ring.lua --answer 8 -o ring.rle"));
    assert_eq!(sandbox.json("census ring.rle")["objects"][0]["count"], 8);
    let record = sandbox.ok(&format!("script {EXAMPLES}/longest-lived.lua --answer 50 -o best.rle"));
    assert!(record.trim().parse::<u32>().unwrap() > 100 && !cells_of(&sandbox.read("best.rle")).is_empty());
}
