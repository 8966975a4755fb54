//! A wgpu program with a device and a render pass of its own, which wraps a running world round a sphere and saves
//! the last frame as `inside_wgpu.png`.
//!
//! `cargo run --release --no-default-features --features render --example inside_wgpu`

use std::error::Error;

use torus_life::{Device, Engine, Grid, Rect, Renderer, Rule, View, World, wgpu};

const SIDE: u32 = 768;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const SPHERE: &str = "
@group(0) @binding(0) var life: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(life));
    let at = (pixel.xy / size - 0.5) * 2.2;
    let depth = sqrt(max(1.0 - dot(at, at), 0.0));
    let on_map = vec2f(atan2(at.x, depth), asin(clamp(at.y, -1.0, 1.0))) / 3.15 + 0.5;
    return vec4f((textureLoad(life, vec2u(on_map * size), 0).rgb + 0.1) * sqrt(depth), 1.0);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let life = texture(&device);
    let screen = texture(&device);
    let sphere = Sphere::new(&device, &life);

    // These lines, and the two in the loop, are all that torus-life asks for.
    let shared = Device::from_wgpu(&adapter, &device, &queue);
    let mut renderer = Renderer::new(&shared, FORMAT)?;
    let mut world = World::new(Grid::Torus(256, 256), Rule::life(), Engine::Gpu(shared))?;
    world.fill(Rect { x: 0, y: 0, width: 256, height: 256 }, 0.35, 1)?;

    for _ in 0..60 {
        let mut encoder = device.create_command_encoder(&Default::default());
        world.advance(1)?;
        renderer.draw(&mut encoder, &mut world, View { center: [0.0; 2], zoom: 3.0 }, &life)?;
        sphere.draw(&mut encoder, &screen);
        queue.submit([encoder.finish()]);
    }
    save(&device, &queue, screen.texture())
}

fn texture(device: &wgpu::Device) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usages;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// The program's own drawing.
struct Sphere {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
}

impl Sphere {
    fn new(device: &wgpu::Device, map: &wgpu::TextureView) -> Self {
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SPHERE.into()),
        });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(map) }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        Self { pipeline, group }
    }

    fn draw(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn save(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<(), Box<dyn Error>> {
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIDE * SIDE).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: None };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        texture.size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut png = png::Encoder::new(std::fs::File::create("inside_wgpu.png")?, SIDE, SIDE);
    png.set_color(png::ColorType::Rgba);
    Ok(png.write_header()?.write_image_data(&buffer.get_mapped_range(..)?)?)
}
