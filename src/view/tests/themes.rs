//! Colours, ages, trails and softening.

use super::*;

/// The colours in the middle of each cell of the first row, at 16 pixels a cell.
pub(super) fn first_row(renderer: &mut Renderer, engine: &dyn Engine, look: Look, blend: f32) -> Vec<[u8; 3]> {
    let rect = engine.info().grid.rect();
    let view = Resolution(rect.small_sides().map(|side| side * 16));
    let canvas = Canvas::new(gpu(), view).unwrap();
    let mut encoder = gpu().encoder("test");
    let scene = Scene { blend, ..Scene::new(Camera::fitting(rect, view.pixels()), view, look) };
    renderer.draw(&mut encoder, &engine.frame(), &scene, &canvas.view).unwrap();
    gpu().submit([encoder.finish()]);
    let image = canvas.image().unwrap();
    (0..rect.width as u32).map(|x| image.at(x * 16 + 8, 8)).collect()
}

fn lightness([red, green, blue]: [u8; 3]) -> f64 {
    0.21 * f64::from(red) + 0.72 * f64::from(green) + 0.07 * f64::from(blue)
}

#[test]
fn a_bounded_plane_shows_its_edge_and_an_open_one_has_none() {
    for (edges, shows_edge) in [(Edges::Dead, true), (Edges::Open, false)] {
        let mut engine = test_engine();
        engine.set_board(&Board { width: 2, height: 2, cells: vec![0; 4] }, Rule::life(), edges, 0);
        let scene = Scene::new(Camera::new([0.0; 2], 4.0), Resolution([32, 32]), PLAIN);
        let image = shoot(&mut renderer(), &*engine, &scene);
        assert_eq!(image.at(0, 0) != image.at(16, 16), shows_edge, "{edges:?}");
    }
}

#[test]
fn dying_cells_fade() {
    let engine = with_board(&Board { width: 5, height: 1, cells: vec![1, 2, 3, 4, 0] }, "/2/5".parse().unwrap());
    let row = first_row(&mut renderer(), &*engine, PLAIN, 1.0);
    assert!(row.windows(2).all(|pair| lightness(pair[0]) > lightness(pair[1]) + 10.0), "{row:?}");
}

#[test]
fn age_trails_and_activity_can_be_told_apart_by_lightness_alone() {
    let mut engine = with_board(&Board::new(24, 8, &picture("oo.....ooo oo")), Rule::life());
    let mut renderer = renderer();
    let aurora = Look { theme: Theme::Aurora, ..PLAIN };
    let mut row = Vec::new();
    for _ in 0..100 {
        engine.step(1, UNWATCHED).unwrap();
        row = first_row(&mut renderer, &*engine, aurora, 1.0);
    }
    let old = row[0];
    let newborn = row[7];
    let ground = row[4];
    engine.step(1, UNWATCHED).unwrap();
    let trail = first_row(&mut renderer, &*engine, aurora, 1.0)[7];
    assert!([newborn, old, trail, ground].map(lightness).windows(2).all(|pair| pair[0] > pair[1] + 20.0));

    // The blinker's end, with its trail and as a paused window shows it.
    let moving = Scene::new(Camera::new([-4.5, -3.5], 8.0), Resolution([8, 8]), aurora);
    shoot(&mut renderer, &*engine, &moving);
    for _ in 0..2 {
        engine.step(1, UNWATCHED).unwrap();
        shoot(&mut renderer, &*engine, &moving);
    }
    let [moving, paused] =
        [moving, Scene { shows_trails: false, ..moving }].map(|scene| shoot(&mut renderer, &*engine, &scene).at(4, 4));
    assert!(moving != ground && paused == ground, "{moving:?} {paused:?}");

    engine.add(library::pattern("Glider"), Point::new(4, -4));
    engine.mark_activity(ActivityWait::Unlimited, UNWATCHED).unwrap();
    let row = first_row(&mut renderer, &*engine, Look { activity: true, ..PLAIN }, 1.0);
    assert!(row[0] == row[8] && lightness(row[17]) > lightness(row[0]) + 100.0, "{row:?}");
}

#[test]
fn ages_and_trails_show_no_edge_when_the_view_moves() {
    // The same object all over, so every repeat must look alike, in the old view and beyond it.
    let mut engine = empty("800x16");
    let mut renderer = renderer();
    for x in (-400..400).step_by(16) {
        engine.add(library::pattern("Mold"), Point::new(x, -4));
    }
    let look = Look { theme: Theme::Aurora, ..PLAIN };
    let scene = |x: f64, zoom: f64| Scene::new(Camera::new([x, 0.0], zoom), Resolution([256, 12]), look);
    for (x, zoom) in [(16.0, 2.0), (100.0, 2.0), (0.0, 1.0)] {
        for _ in 0..60 {
            engine.advance(1);
            shoot(&mut renderer, &*engine, &scene(0.0, 2.0));
        }
        let image = shoot(&mut renderer, &*engine, &scene(x, zoom));
        let period = 16 * zoom as u32;
        assert!(image.levels().all(|(x, y, _)| image.at(x, y) == image.at(x % period, y)), "at {x}, zoom {zoom}");
    }
}

#[test]
fn from_afar_activity_and_ships_outshine_ash_of_any_density() {
    for spacing in [4, 16] {
        let mut engine = empty("512x128");
        let blocks = (0..256).step_by(spacing).flat_map(|x| (0..128).step_by(spacing).map(move |y| (x, y)));
        let spans = blocks.flat_map(|(x, y)| [y, y + 1].map(|y| Span { x, y, length: 2, state: 1 }));
        engine.add(&Pattern::from_unsorted(spans.collect()), Point::new(-256, -64));
        engine.add(library::pattern("Glider"), Point::new(100, 4));
        engine.add(library::pattern("Blinker"), Point::new(196, 4));
        engine.mark_activity(ActivityWait::Unlimited, UNWATCHED).unwrap();
        let scene = Scene::new(Camera::new([0.0; 2], 1.0 / 16.0), Resolution([32, 8]), Look::default());
        let image = shoot(&mut renderer(), &*engine, &scene);
        let [ship, ash, blinker, sea] = [22, 8, 28, 25].map(|x| lightness(image.at(x, 4)));
        assert!(ship > ash + 60.0 && ship > blinker + 60.0 && blinker > sea + 10.0, "{ship} {ash} {blinker} {sea}");
        assert!((25.0..70.0).contains(&ash), "{ash}");
    }
}

#[test]
fn softening_damps_a_flashing_rule() {
    let mut engine = with_board(&Board::new(8, 1, &picture("o.o.o.o.")), "B6/S".parse().unwrap());
    let mut renderer = renderer();
    let mut swing = |blend: f32| {
        let mut frame = |_| {
            engine.step(1, UNWATCHED).map(|_| lightness(first_row(&mut renderer, &*engine, PLAIN, blend)[2])).unwrap()
        };
        let levels: Vec<f64> = (0..30).map(&mut frame).collect();
        (levels[28] - levels[29]).abs()
    };
    assert!(swing(1.0) > 200.0 && swing(0.1) < 20.0);
}
