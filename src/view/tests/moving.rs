//! Samples that are drawn for another camera than the one they were taken for.

use super::*;

const SIZE: [u32; 2] = [64, 48];

fn scene(center: [f64; 2], zoom: f64) -> Scene {
    Scene::new(Camera::new(center, zoom), Resolution(SIZE), PLAIN)
}

fn moved(engine: &dyn Engine, sampled: &Scene, drawn: &Scene) -> Image {
    let gpu = gpu();
    let shaders = Shaders::built_in();
    let canvas = Canvas::new(gpu.clone(), Resolution(SIZE)).unwrap();
    let mut encoder = gpu.encoder("test");
    let samples = Sampler::new(gpu.clone(), shaders.clone()).sample(&mut encoder, &engine.frame(), sampled, SIZE, None);
    let mut pass = render_pass(&mut encoder, "test", &canvas.view, wgpu::Color::RED);
    let presenter = Presenter::new(gpu.clone(), Canvas::FORMAT, &shaders).unwrap();
    presenter.draw(&mut pass, &samples.unwrap(), drawn, Viewport { corner: [0, 0], size: SIZE });
    drop(pass);
    gpu.submit([encoder.finish()]);
    canvas.image().unwrap()
}

#[test]
fn moved_samples_show_the_true_cells_or_none_even_across_the_seam() {
    let engine = with_board(&random_board(200, 200, 2, 5), Rule::life());
    for (from, to) in
        [(scene([0.0; 2], 4.0), scene([5.0, -3.0], 4.0)), (scene([98.0, 0.0], 4.0), scene([-99.0, 1.0], 2.0))]
    {
        let quick = moved(&*engine, &from, &to);
        let exact = shoot(&mut renderer(), &*engine, &to);
        let live = |image: &Image| image.levels().filter(|&(.., level)| level > 0.5).count();
        assert!(quick.levels().all(|(x, y, level)| level < 0.5 || quick.at(x, y) == exact.at(x, y)));
        assert!((live(&exact) / 5..live(&exact)).contains(&live(&quick)), "{} of {}", live(&quick), live(&exact));
    }
}

#[test]
fn a_draft_reaches_beyond_its_view_and_from_afar_has_the_same_shapes() {
    let cells = (0..1000 * 1000).map(|at| u8::from(at % 1000 < 520 && at / 1000 < 480)).collect();
    let engine = with_board(&Board { width: 1000, height: 1000, cells }, Rule::life());
    for (zoom, wrong_pixels) in [(4.0, 0), (0.25, 3 * (SIZE[0] + SIZE[1]) as usize)] {
        let from = scene([20.0 + 12.0 / zoom, -20.0], zoom);
        let to = scene([20.0, -20.0], zoom);
        let draft = moved(&*engine, &Scene { is_draft: true, ..from }, &to);
        let exact = shoot(&mut renderer(), &*engine, &to);
        assert!(
            draft.levels().filter(|&(x, y, level)| (level - exact.level(x, y)).abs() > 0.1).count() <= wrong_pixels
        );
        assert!(draft.level(0, 0) > 0.9 && draft.level(63, 47) < 0.1);
    }
}
