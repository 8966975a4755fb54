//! Each pixel shows the cells that are under it.

use super::*;

/// The live cells under a pixel, each weighted by how much of it is there.
fn cells_under(board: &Board, grid: Grid, scene: &Scene, x: u32, y: u32) -> f64 {
    let [near, far] = [0.0, 1.0].map(|corner| {
        scene.camera.world_at([f64::from(x) + corner, f64::from(y) + corner], scene.resolution).map(|at| at - 0)
    });
    let overlaps = |axis: usize| {
        (near[axis].floor() as i64..far[axis].ceil() as i64)
            .map(move |at| (at, far[axis].min(at as f64 + 1.0) - near[axis].max(at as f64)))
    };
    let weighted =
        overlaps(0).flat_map(|(x, wide)| overlaps(1).map(move |(y, tall)| (grid.index(Point::new(x, y)), wide * tall)));
    weighted.map(|([x, y], area)| f64::from(board.get(x, y)) * area).sum()
}

#[test]
fn each_pixel_shows_the_cells_under_it_at_any_zoom_and_across_the_seam() {
    let board = random_board(2501, 1999, 2, 4);
    let engine = with_board(&board, Rule::life());
    let mut renderer = renderer();
    for zoom in [64.0, 7.0, 2.6, 1.0, 0.7, 0.25, 0.11, 1.0 / 32.0] {
        let scene = Scene::new(Camera::new([1247.3, -997.9], zoom), Resolution([60, 45]), PLAIN);
        let image = shoot(&mut renderer, &*engine, &scene);
        let seam = scene.camera.pixel_of(Point::new(1251, -999), scene.resolution);
        let mut marked = 0;
        for (x, y, level) in image.levels() {
            let cells = cells_under(&board, engine.grid(), &scene, x, y);
            let density = cells * zoom * zoom;
            let expected = if zoom >= 1.0 { density } else { 0.35 * cells.min(1.0) + 0.65 * density };
            let is_near_seam = (f64::from(x) - seam[0]).abs() <= 1.5 || (f64::from(y) - seam[1]).abs() <= 1.5;
            let is_right = (level - expected).abs() < 0.015;
            assert!(is_right || is_near_seam, "zoom {zoom}, pixel {x},{y}: {level}, not {expected}");
            marked += u32::from(!is_right);
        }
        assert!(!(0.2..10.0).contains(&zoom) || marked > 10, "the seam is not marked at zoom {zoom}");
    }
}

#[test]
fn a_device_that_has_little_to_offer_draws_the_same_picture() {
    let board = random_board(2501, 1999, 2, 4);
    let pictures = |gpu: Arc<Gpu>| {
        let mut engine = tuned_engine(gpu.clone(), Tuning::default());
        let mut renderer = Renderer::new(gpu.clone(), Canvas::FORMAT).unwrap();
        engine.set_board(&board, Rule::life(), Edges::Wrap, 0);
        let scene = |zoom| Scene::new(Camera::new([7.3, -9.9], zoom), Resolution([40, 30]), PLAIN);
        [7.0, 0.3, 0.02].map(|zoom| shoot_on(gpu.clone(), &mut renderer, &*engine, &scene(zoom)).rgb).concat()
    };
    let expected = pictures(gpu());
    let opengl = cfg!(target_os = "linux").then(|| "gl".to_owned());
    for choice in [
        GpuChoice { default_limits: true, ..GpuChoice::default() },
        GpuChoice { adapter: opengl, ..GpuChoice::default() },
    ] {
        let found = pictures(Gpu::headless(&choice).unwrap());
        assert!(found.iter().zip(&expected).all(|(found, expected)| found.abs_diff(*expected) <= 2), "{choice:?}");
    }
}

#[test]
fn a_whole_torus_has_a_dim_repeat_on_each_side_and_nothing_beyond() {
    let engine = with_board(&random_board(40, 200, 2, 1), Rule::life());
    let scene = Scene::new(Camera::new([0.0; 2], 0.5), Resolution([80, 30]), PLAIN);
    let image = shoot(&mut renderer(), &*engine, &scene);
    for (x, y) in (1..19).flat_map(|x| (0..30).map(move |y| (x, y))) {
        let dimmed = 0.3 * f64::from(image.at(30 + x, y)[0]) + 0.7 * 4.0;
        assert!([10, 50].iter().all(|left| (f64::from(image.at(left + x, y)[0]) - dimmed).abs() < 1.5), "{x},{y}");
        assert_eq!([image.at(x / 2, y)[0], image.at(79 - x / 2, y)[0]], [4, 4]);
    }
}

#[test]
fn from_afar_stripes_are_an_even_grey() {
    let board = Board { width: 3000, height: 3000, cells: (0..9_000_000).map(|i| (i % 2) as u8).collect() };
    let engine = with_board(&board, Rule::life());
    for zoom in [1.0 / 21.7, 1.0 / 47.3] {
        let image =
            shoot(&mut renderer(), &*engine, &Scene::new(Camera::new([0.0; 2], zoom), Resolution([50, 50]), PLAIN));
        assert!(image.levels().all(|(_, _, level)| (level - 0.675).abs() < 0.02));
    }
}

#[test]
fn a_lone_glider_shows_on_a_huge_grid_and_is_steady_at_its_far_corner() {
    let mut engine = empty("65536");
    let mut renderer = renderer();
    let at = Point::new(32_700, 32_690);
    engine.add(library::pattern("Glider"), at);
    let view = Resolution([640, 480]);
    let scene = Scene::new(Camera::fitting(engine.grid().rect(), [400.0; 2]), view, PLAIN);
    let lit: Vec<_> = shoot(&mut renderer, &*engine, &scene).levels().filter(|pixel| pixel.2 > 0.25).collect();
    let [x, y] = scene.camera.pixel_of(at, view);
    assert!(
        (1..=4).contains(&lit.len())
            && lit.iter().all(|pixel| (f64::from(pixel.0) - x).abs() < 2.0 && (f64::from(pixel.1) - y).abs() < 2.0)
    );

    for nudge in 0..5 {
        let camera = Camera::new([32_701.0, 32_691.0], 64.0).panned([nudge.into(), 0.0]);
        let image = shoot(&mut renderer, &*engine, &Scene::new(camera, view, PLAIN));
        assert_eq!([319, 320, 383, 384].map(|x| image.level(x - nudge, 200)), [0.0, 1.0, 1.0, 0.0]);
    }
}

#[test]
fn every_level_of_the_overview_gives_the_true_density() {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus("9001x8300".parse().unwrap()), Soup { seed: 1, density: "0.2".parse().unwrap() });
    let mut renderer = renderer();
    for cells_a_pixel in [100.0, 300.0, 1100.0, 4100.0] {
        let scene = Scene::new(Camera::new([0.0; 2], 1.0 / cells_a_pixel), Resolution([2, 2]), PLAIN);
        let image = shoot(&mut renderer, &*engine, &scene);
        assert!(image.levels().all(|(_, _, level)| (level - 0.48).abs() < 0.02), "{cells_a_pixel}: {:?}", image.rgb);
    }
}

#[test]
fn an_overview_that_passes_over_sleeping_tiles_is_as_one_made_afresh() {
    let mut engine = tuned_engine(gpu(), Tuning { skipping: crate::engine::Skipping::Always, ..Tuning::default() });
    engine.set_soup(Grid::torus("1500x1100".parse().unwrap()), Soup::EMPTY);
    for (name, x) in [("Glider", -300), ("Lightweight spaceship", 0), ("Pulsar", 400)] {
        engine.add(library::pattern(name), Point::new(x, x));
    }
    let mut kept = renderer();
    let mut fresh = renderer();
    for round in 0..12 {
        engine.advance(if round == 7 { 61 } else { 120 });
        if round == 4 {
            engine.add(library::pattern("Blinker"), Point::new(-600, 500));
            engine.advance(12);
        }
        let look = Look { activity: round > 9, ..PLAIN };
        let zoom = [1.0 / 40.0, 1.0 / 260.0][round % 2];
        let scene = Scene::new(Camera::new([0.0; 2], zoom), Resolution([40, 30]), look);
        assert_eq!(
            matches!(engine.frame().cells, FrameCells::Textures(TextureFrame { wake_log: Some(_), .. })),
            round != 7
        );
        // A world of another size makes it drop its overview.
        shoot(&mut fresh, &*empty("64"), &scene);
        assert!(shoot(&mut kept, &*engine, &scene).rgb == shoot(&mut fresh, &*engine, &scene).rgb, "round {round}");
    }
}

#[test]
fn textures_that_lie_far_from_the_origin_are_drawn_where_they_lie() {
    let picture_at = |at: Point, zoom: f64| {
        let mut engine = test_engine();
        let cells = library::pattern("Acorn").clone().into();
        let info = WorldInfo { grid: Grid { size: "256".parse().unwrap(), edges: Edges::Open }, ..engine.info() };
        engine.reset(info, Contents::Cells(&cells, at), UNWATCHED).unwrap();
        shoot(&mut renderer(), &*engine, &Scene::new(Camera::near(at, [0.0; 2], zoom), Resolution([60, 40]), PLAIN)).rgb
    };
    for zoom in [4.0, 0.5] {
        let near = picture_at(Point::default(), zoom);
        assert!(near.iter().any(|&level| level > 100) && near == picture_at(Point::new(1 << 50, -77 << 30), zoom));
    }
}

#[test]
fn a_pixel_shows_the_hexagon_or_the_triangle_that_a_click_there_would_hit() {
    // The corner of the second grid is in an odd column.
    for (rule, width) in [("B2/S34H", 64), ("B4/S345L", 64), ("B4/S345L", 62)] {
        let board = random_board(width, 64, 2, 5);
        let rule = rule.parse().unwrap();
        let engine = with_board(&board, rule);
        let scene = Scene::new(Camera::new([3.3, -2.1], 16.0), Resolution([120, 91]), PLAIN);
        let image = shoot(&mut renderer(), &*engine, &scene);
        let lattice = PLAIN.lattice(rule, engine.grid());
        let is_wrong = |&(x, y, level): &(u32, u32, f64)| {
            let [column, row] =
                engine.grid().index(lattice.cell_at(scene.camera, [x.into(), y.into()], scene.resolution));
            (level - f64::from(board.get(column, row))).abs() > 0.9
        };
        assert_eq!(image.levels().filter(is_wrong).count(), 0, "{rule}");
        assert!(image.levels().filter(|&(.., level)| level > 0.9).count() > 2000);
    }
}
