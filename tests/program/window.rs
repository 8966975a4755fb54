//! The real window, driven by a real pointer and keyboard.

use std::time::Duration;

use crate::x11::{Desktop, Window};
use crate::{cells_of, wait_for};

/// The cells that a journal ends with.
fn cells_in(desktop: &Desktop, journal: &str) -> Vec<(i64, i64)> {
    desktop.sandbox.ok(&format!("replay {journal} -o replayed.rle"));
    cells_of(&desktop.sandbox.read("replayed.rle")).into_iter().map(|(x, y, _)| (x, y)).collect()
}

fn wait_until_idle(window: &Window) {
    wait_for("a whole second of sleep", || {
        let before = window.wakeups();
        std::thread::sleep(Duration::from_secs(1));
        window.wakeups() == before
    });
}

#[test]
fn the_gun_fires_and_the_keys_work_through_resizing_and_minimising() {
    let desktop = Desktop::new();
    let window = desktop.open("gun.rle --size 300 --paused --journal a.journal", 1.0);
    window.wait_for_title("Gosper glider gun (paused at 0)");
    window.send("key n period n comma");
    window.wait_for_title("(paused at 2)");

    window.send("key space plus plus plus plus");
    wait_for("the run", || !window.title().contains("paused"));
    for disturbance in [
        "windowsize --sync % 500 400",
        "windowminimize --sync %",
        "windowactivate --sync %",
        "key F11",
        "key F11",
        "windowsize % 900 700",
    ] {
        window.send(disturbance);
        std::thread::sleep(Duration::from_millis(200));
    }
    window.send("key Return");
    window.wait_for_title("paused");
    wait_until_idle(&window);
    let generation: String = window.title().chars().filter(char::is_ascii_digit).collect();
    window.quit();

    assert!(generation.parse::<u64>().unwrap() > 30);
    desktop.sandbox.ok(&format!("run gun.rle --size 300 -g {generation} -o straight.rle"));
    assert_eq!(cells_in(&desktop, "a.journal").len(), cells_of(&desktop.sandbox.read("straight.rle")).len());
    assert_eq!(desktop.sandbox.read("replayed.rle"), desktop.sandbox.read("straight.rle"));
    assert!(
        desktop
            .sandbox
            .read("config/torus-life/settings.json")
            .split_whitespace()
            .collect::<String>()
            .contains("[900,700]")
    );
}

/// A window opens on the middle of cell 0,0 at four points a cell. The bars leave that at 400,284.
fn assert_draws_where_it_points(scale: f64) {
    let desktop = Desktop::new();
    let window = desktop.open("--size 2000 --density 0 --paused --journal a.journal", scale);
    let zoom = (4.0 * scale) as i64;
    let at = |x: i64, y: i64| (100 * zoom + x * zoom, 71 * zoom + y * zoom);
    wait_until_idle(&window);

    window.send("key F2");
    window.drag(1, at(-70, 30), at(-70, 30));
    window.drag(1, at(60, -20), at(65, -20));
    window.drag(1, at(62, -20), at(62, -20));
    let expected = [(60, -20), (61, -20), (63, -20), (64, -20), (65, -20), (-70, 30)];
    let probes = [at(-70, 30), at(-69, 30), at(-70, 31), at(61, -20), at(62, -20)];
    wait_for("the drawing", || window.lit(&probes) == [true, false, false, true, false]);

    // The view moves ten cells, and a copy of the line goes to where the pointer then is.
    window.send("key F4");
    window.drag(1, at(60, -21), at(65, -19));
    window.send("key ctrl+c");
    wait_until_idle(&window);
    window.drag(3, at(0, 0), at(-10, 0));
    window.send("key Escape ctrl+v");
    wait_until_idle(&window);
    window.send("key greater");
    window.drag(1, at(0, 10), at(0, 10));
    wait_for("the paste", || window.lit(&[at(0, 7), at(0, 9), at(0, 12)]) == [true, false, true]);
    window.quit();

    let mut expected: Vec<_> = expected.into_iter().chain([7, 8, 10, 11, 12].map(|y| (10, y))).collect();
    expected.sort_by_key(|&(x, y)| (y, x));
    assert_eq!(cells_in(&desktop, "a.journal"), expected);
}

#[test]
fn drawing_lands_on_the_right_cells_at_scale_1() {
    assert_draws_where_it_points(1.0);
}

#[test]
fn drawing_lands_on_the_right_cells_at_scale_1_5() {
    assert_draws_where_it_points(1.5);
}

#[test]
fn after_a_kill_one_key_brings_every_tab_back() {
    let desktop = Desktop::new();
    let window = desktop.open("gun.rle --size 300 --paused", 1.0);
    window.send("key n n n n n n n");
    window.wait_for_title("(paused at 7)");
    window.send("key ctrl+t");
    window.wait_for_title("Untitled (paused at 0)");
    window.send("key F2");
    window.drag(1, (400, 300), (440, 300));
    window.wait_for_title("*Untitled");
    wait_until_idle(&window);
    drop(window);

    let window = desktop.open("--paused", 1.0);
    window.wait_for_title("Islands");
    window.send("key ctrl+shift+t");
    window.wait_for_title("*Untitled (paused at 0)");
    wait_for("the line", || window.lit(&[(420, 300), (420, 340)]) == [true, false]);
    window.send("key ctrl+Tab");
    window.wait_for_title("Gosper glider gun (paused at 7)");
    window.send("key b");
    window.wait_for_title("(paused at 6)");
    window.quit();
}

#[test]
fn a_saved_shader_is_swapped_in_and_a_broken_one_is_not() {
    let desktop = Desktop::new();
    std::fs::create_dir(desktop.sandbox.path("shaders")).unwrap();
    let window = desktop.open("--size 2000 --density 0 --shaders shaders", 1.0);
    wait_for("the ground", || window.lit(&[(400, 400)]) == [false]);
    let white = include_str!("../../shaders/view/draw.wgsl").replace("vec4f(colour, 1.0)", "vec4f(1.0)");
    desktop.sandbox.write("shaders/draw.wgsl", white);
    wait_for("the new shader", || window.lit(&[(400, 400)]) == [true]);
    desktop.sandbox.write("shaders/draw.wgsl", "broken");
    window.send("key space");
    wait_until_idle(&window);
    assert_eq!(window.lit(&[(400, 400)]), [true]);
    window.quit();
}

#[test]
fn a_scribble_of_thousands_of_events_is_all_drawn() {
    let desktop = Desktop::new();
    let window = desktop.open("--size 2000 --density 0 --rule B/S012345678 --journal a.journal", 1.0);
    window.send("key F2");
    // Back and forth along 20 rows of 150 cells.
    let cells = (0..3000).map(|i| (if i / 150 % 2 == 0 { i % 150 } else { 149 - i % 150 }, i / 150));
    let moves: Vec<_> = cells.map(|(x, y)| format!("mousemove --window % {} {}", 180 + 4 * x, 280 + 4 * y)).collect();
    window.send(&format!("{} mousedown 1 {} mouseup 1", moves[0], moves[1..].join(" ")));
    wait_for("the end of the line", || window.lit(&[(180, 280 + 4 * 19)]) == [true]);
    window.quit();
    assert_eq!(cells_in(&desktop, "a.journal").len(), 3000);
}

/// A window on an empty world that has so many generations to replay.
fn replaying(desktop: &Desktop, generations: u64) -> Window<'_> {
    desktop.sandbox.ok("run --size 512 --density 0 -g 0 --journal a.journal");
    let advance = format!(r#"{{"advance":{generations}}}"#);
    let crc = crc32fast::hash(advance.as_bytes());
    let journal = rusqlite::Connection::open(desktop.sandbox.path("a.journal")).unwrap();
    journal.execute("INSERT INTO commands (json, crc32) VALUES (?, ?)", (advance, crc)).unwrap();
    drop(journal);
    desktop.open("--journal a.journal --no-skipping", 1.0)
}

#[test]
fn a_save_during_a_replay_is_of_the_generation_on_show_even_if_a_quit_follows() {
    let desktop = Desktop::new();
    let window = replaying(&desktop, 100_000);
    window.wait_for_title("100,000");
    window.save_as("a.rle");
    window.quit();
    assert!(desktop.sandbox.read("a.rle").contains("Gen=100000\n"));
}

#[test]
fn a_quit_that_would_lose_an_edit_asks_in_view_and_heeds_a_signal() {
    let desktop = Desktop::new();
    let window = replaying(&desktop, 1 << 40);
    window.wait_for_title("going to 1,099,511,627,776");
    window.send("key F2");
    window.drag(1, (500, 300), (500, 300));
    window.send("key ctrl+q");
    wait_for("the question", || window.has_a_box());
    window.terminate();
    let (status, messages) = window.exit();
    assert_eq!(
        (status, messages.lines().last()),
        (Some(1), Some("error: not done, because the work was stopped: drawing"))
    );

    // The journal is free again, and has not been cut back to where the replay had got to.
    let window = desktop.open("--journal a.journal --no-skipping", 1.0);
    window.wait_for_title("going to 1,099,511,627,776");
    window.quit();
}
