//! A tree is drawn as textures are.

use super::*;

fn on_hashlife(pattern: &Pattern, at: Point, rule: Rule) -> Box<dyn Engine> {
    let mut engine: Box<dyn Engine> = Box::new(HashLife::new(64 << 20));
    engine.edit(Edit::SetRule(rule)).unwrap();
    engine.add(pattern, at);
    engine
}

#[test]
fn a_bounded_grid_looks_the_same_on_the_cpu_engine() {
    let renderer = &mut renderer();
    let board = random_board(91, 70, 2, 4);
    for edges in [Edges::Wrap, Edges::Dead, Edges::Cross] {
        let mut engines = [test_engine(), crate::engine::testing::cpu_engine()];
        for engine in &mut engines {
            engine.set_board(&board, Rule::life(), edges, 0);
        }
        for zoom in [3.0, 3.0, 0.6] {
            let scene = Scene::new(Camera::near(Point::default(), [33.3, -7.9], zoom), Resolution([250, 190]), PLAIN);
            let [expected, drawn] = engines.each_mut().map(|engine| {
                engine.advance(1);
                shoot(renderer, &**engine, &scene)
            });
            assert!(
                drawn.rgb == expected.rgb && drawn.levels().any(|(_, _, level)| level > 0.1),
                "{edges}, zoom {zoom}"
            );
        }
    }
}

#[test]
fn a_tree_is_drawn_as_textures_are_at_the_origin_and_at_2_to_the_60() {
    let renderer = &mut renderer();
    for (rule, activity) in [("Life", false), ("Life", true), ("Star Wars", false)] {
        let rule: Rule = rule.parse().unwrap();
        let pattern = random_board(90, 70, rule.states(), 4).pattern();
        let mut textures = test_engine();
        textures.set_board(&Board::new(512, 512, &Pattern::default()), rule, Edges::Open, 0);
        textures.add(&pattern, Point::new(-40, -30));
        textures.mark_activity(ActivityWait::Unlimited, UNWATCHED).unwrap();
        for far in [0, 1 << 60] {
            let mut tree = on_hashlife(&pattern, Point::new(far - 40, -far - 30), rule);
            tree.mark_activity(ActivityWait::Unlimited, UNWATCHED).unwrap();
            for zoom in [64.0, 2.7, 1.0, 0.6] {
                let scene = |origin| {
                    Scene::new(
                        Camera::near(origin, [3.3, -7.9], zoom),
                        Resolution([150, 90]),
                        Look { activity, ..PLAIN },
                    )
                };
                let expected = shoot(renderer, &*textures, &scene(Point::default()));
                let drawn = shoot(renderer, &*tree, &scene(Point::new(far, -far)));
                let is_alike = drawn.rgb.iter().zip(&expected.rgb).all(|(a, b)| a.abs_diff(*b) <= 1);
                assert!(is_alike && drawn.levels().any(|(_, _, level)| level > 0.1), "{rule} at {far}, zoom {zoom}");
            }
        }
    }
}

#[test]
fn a_tree_shows_its_true_density_from_any_distance() {
    let full = (4..62).fold(Node::leaf(&[[0x1111; 16]]), |square, _| Node::join([(); 4].map(|()| square.clone())));
    let mut engine: Box<dyn Engine> = Box::new(HashLife::new(1 << 20));
    engine.edit(Edit::Add { cells: &Quadtree::new(full).unwrap().into(), at: Point::default(), cleared: &[] }).unwrap();
    for zoom in [0.11, 1e-3, 3e-9, 1e-17] {
        let image =
            shoot(&mut renderer(), &*engine, &Scene::new(Camera::new([0.0; 2], zoom), Resolution([20, 20]), PLAIN));
        assert!(image.levels().all(|(_, _, level)| (level - (0.35 + 0.65 / 4.0)).abs() < 0.01), "{zoom}");
    }
}

#[test]
fn states_keep_their_colours_at_any_zoom_on_both_engines() {
    let rule: Rule = "WireWorld".parse().unwrap();
    let board = Board { width: 2048, height: 512, cells: (0..2048 * 512).map(|at| (at % 2048 / 512) as u8).collect() };
    let mut renderer = renderer();
    for (mut engine, edges) in [(test_engine(), Edges::Wrap), (Box::new(HashLife::new(64 << 20)), Edges::Open)] {
        engine.set_board(&board, rule, edges, 0);
        for (zoom, state) in [8.0, 0.3, 0.02].into_iter().flat_map(|zoom| [1, 2, 3].map(|state| (zoom, state))) {
            let scene =
                Scene::new(Camera::new([f64::from(state) * 512.0 - 768.0, 0.0], zoom), Resolution([8, 8]), PLAIN);
            let found = shoot(&mut renderer, &*engine, &scene).at(4, 4);
            let expected = rule.colour(state).unwrap();
            assert!(
                found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 8),
                "{found:?} for state {state} at {zoom} on {edges}"
            );
        }
    }
}
