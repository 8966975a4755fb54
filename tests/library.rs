//! The public library, from outside.

use torus_life::{Cell, Device, Engine, Error, Grid, Identity, Pattern, Rect, Renderer, Rule, View, World, wgpu};

fn glider() -> Pattern {
    Pattern::from_bytes(b"bo$2bo$3o!").unwrap()
}

#[test]
fn a_pattern_is_made_saved_and_read_again() {
    let cells = [Cell { x: -5, y: -2, state: 3 }, Cell { x: 70, y: 9, state: 1 }];
    let pattern = Pattern::from_cells(cells, "WireWorld".parse().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.rle", "a.mc.gz"].map(|name| folder.path().join(name)) {
        pattern.save(&path).unwrap();
        let read = Pattern::open(&path).unwrap();
        assert_eq!((read.cells().unwrap(), read.rule()), (cells.to_vec(), pattern.rule()));
        assert_eq!(read.bounds(), Some(Rect { x: -5, y: -2, width: 76, height: 12 }));
    }
}

/// An RLE counts its blocks from its own corner, and a macrocell file from the grid's.
#[test]
fn a_ball_at_an_odd_place_keeps_its_way_in_every_format() {
    let ball = Pattern::from_bytes(b"#CXRLE Pos=3,5\nx = 1, y = 1, rule = BBM\no!").unwrap();
    let way = |pattern: &Pattern| {
        let mut world = World::from_pattern(pattern, Engine::Cpu).unwrap();
        let before = world.bounds().unwrap().unwrap();
        world.advance(4).unwrap();
        world.bounds().unwrap().map(|after| [after.x - before.x, after.y - before.y])
    };
    assert_eq!(way(&ball), Some([4, 4]));
    let folder = tempfile::tempdir().unwrap();
    for path in ["a.rle", "a.mc"].map(|name| folder.path().join(name)) {
        ball.save(&path).unwrap();
        assert_eq!(way(&Pattern::open(&path).unwrap()), Some([4, 4]), "{path:?}");
    }
}

#[test]
fn each_engine_sets_steps_reads_and_counts() {
    for engine in [Engine::HashLife, Engine::Cpu, Engine::Gpu(Device::new().unwrap())] {
        let mut world = World::new(Grid::Plane, Rule::life(), engine).unwrap();
        world.paste(&glider(), 10, 20).unwrap();
        for (x, state) in [(-9, 1), (-8, 1), (-7, 1), (-6, 1), (-6, 0)] {
            world.set(x, 0, state).unwrap();
        }
        world.advance(40).unwrap();
        assert_eq!((world.generation(), world.get(21, 30).unwrap(), world.get(20, 30).unwrap()), (40, 1, 0));
        let mut names: Vec<_> = world.census().unwrap().objects.iter().map(|object| object.name.unwrap()).collect();
        names.sort();
        assert_eq!(names, ["blinker", "glider"]);
        let ship = Identity::of(&world.pattern(Some(Rect { x: 0, y: 0, width: 99, height: 99 })).unwrap()).unwrap();
        assert_eq!((ship.apgcode.as_deref(), ship.shift), (Some("xq4_153"), Some([1, 1])));
        world.clear().unwrap();
        assert_eq!(world.bounds().unwrap(), None);
    }
}

#[test]
fn errors_have_their_kinds() {
    assert!(matches!("B9/S".parse::<Rule>(), Err(Error::Rule(_))));
    assert!(matches!(Pattern::from_bytes(b"Dear Sir"), Err(Error::Pattern(_))));
    assert!(matches!(Pattern::open("no such file.rle"), Err(Error::Io(std::io::ErrorKind::NotFound, _))));
    assert!(matches!(World::new(Grid::Torus(8, 8), Rule::life(), Engine::HashLife), Err(Error::Invalid(_))));
    let huge = |engine| World::new(Grid::Torus(4_000_000, 4_000_000), Rule::life(), engine);
    assert!(matches!(huge(Engine::Gpu(Device::new().unwrap())), Err(Error::TooLarge(_))));
    let all = Rect { x: -2_000_000, y: -2_000_000, width: 4_000_000, height: 4_000_000 };
    assert!(matches!(huge(Engine::Auto).and_then(|mut world| world.fill(all, 0.5, 1)), Err(Error::TooLarge(_))));
    assert!(matches!(World::from_pattern(&glider(), Engine::HashLife).unwrap().set(0, 0, 2), Err(Error::Invalid(_))));
}

#[test]
fn it_draws_on_the_callers_device() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let shared = Device::from_wgpu(&adapter, &device, &queue);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let size = wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 };
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let dimension = wgpu::TextureDimension::D2;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    });
    let draw = |engine: Engine| {
        let mut world = World::new(Grid::Plane, Rule::life(), engine).unwrap();
        let mut encoder = device.create_command_encoder(&Default::default());
        world.paste(&glider(), 0, 0).unwrap();
        Renderer::new(&shared, format).unwrap().draw(
            &mut encoder,
            &mut world,
            View { center: [0.0; 2], zoom: 4.0 },
            &target.create_view(&Default::default()),
        )?;
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 256 * 64,
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(256), rows_per_image: None };
        encoder.copy_texture_to_buffer(target.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Ok(buffer.get_mapped_range(..).unwrap().chunks(4).filter(|pixel| pixel[2] > 128).count())
    };
    assert_eq!(draw(Engine::Gpu(shared.clone())).unwrap(), 5 * 16);
    assert_eq!(draw(Engine::HashLife).unwrap(), 5 * 16);
    assert_eq!(draw(Engine::Cpu).unwrap(), 5 * 16);
    assert!(matches!(draw(Engine::Gpu(Device::new().unwrap())), Err(Error::Invalid(_))));
}
