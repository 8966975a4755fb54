//! The drawing shaders: edited, translated and compiled ahead.

use super::themes::first_row;
use super::*;

#[test]
fn an_edited_shader_is_used_only_if_it_compiles() {
    let engine = empty("2");
    let folder = tempfile::tempdir().unwrap();
    let built_in = include_str!("../../../shaders/view/draw.wgsl");
    std::fs::write(
        folder.path().join("draw.wgsl"),
        built_in.replace("vec4f(colour, 1.0)", "vec4f(1.0, 0.0, 0.0, 1.0)"),
    )
    .unwrap();
    let edited = Shaders::edited(&gpu(), folder.path()).unwrap();
    let mut renderer = Renderer::with_shaders(gpu(), Canvas::FORMAT, edited).unwrap();
    assert_eq!(first_row(&mut renderer, &*engine, PLAIN, 1.0)[0], [255, 0, 0]);

    std::fs::write(folder.path().join("colour.wgsl"), "// fine\n\nfn broken( {").unwrap();
    let error = Shaders::edited(&gpu(), folder.path()).err().unwrap();
    assert!(error.to_string().starts_with("colour.wgsl, line 3: "));
}

#[test]
fn what_is_compiled_ahead_is_all_that_later_frames_need() {
    let engine = empty("300");
    let mut pipelines = pipelines::Pipelines::new(Shaders::built_in());
    pipelines.compiles_ahead = true;
    let scene = Scene::new(Camera::new([0.0; 2], 3.0), Resolution([40, 30]), PLAIN);
    while pipelines.compile_ahead(&gpu(), &engine.frame(), &scene).unwrap() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let mut renderer = renderer();
    renderer.sampler.pipelines = pipelines;
    let ahead = renderer.sampler.pipelines.compute.len();
    let mut engine = engine;
    engine.mark_activity(ActivityWait::Unlimited, UNWATCHED).unwrap();
    for (theme, zoom) in
        [Theme::Light, Theme::Aurora].into_iter().flat_map(|theme| [3.0, 0.3, 0.01].map(|zoom| (theme, zoom)))
    {
        shoot(
            &mut renderer,
            &*engine,
            &Scene { camera: Camera::new([0.0; 2], zoom), look: Look { theme, ..PLAIN }, ..scene },
        );
    }
    assert_eq!(renderer.sampler.pipelines.compute.len(), ahead);
}

#[test]
fn the_drawing_shaders_translate_and_share_their_structs() {
    let shaders = Shaders::built_in();
    for stage in Stage::COMPUTE.into_iter().chain(Magnified::ALL.map(Stage::Draw)) {
        for features in [Features::NONE, Features::ALL] {
            assert_translates(&shaders.source(stage, features).unwrap());
        }
    }
    exposure::Probing::assert_matches(&shaders.source(Stage::Exposure, Features::NONE).unwrap());
    theme::Palette::assert_matches(&shaders.source(Stage::Draw(Magnified::Lined), Features::NONE).unwrap());
    drawing::Drawing::assert_matches(&shaders.source(Stage::Draw(Magnified::Lined), Features::NONE).unwrap());
    placement::Sampled::assert_matches(&shaders.source(Stage::Areas, Features::NONE).unwrap());
    placement::Sampling::assert_matches(&shaders.source(Stage::Cells, Features::NONE).unwrap());
    overview::Coarsening::assert_matches(&shaders.source(Stage::Coarsen, Features::NONE).unwrap());
    overview::Refresh::assert_matches(&shaders.source(Stage::Overview, Features::NONE).unwrap());
}
