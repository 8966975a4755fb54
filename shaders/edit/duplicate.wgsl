// Copies some whole layers from one texture to another of the same size.

struct Layers { first: u32, count: u32 }

@group(0) @binding(0) var<uniform> layers: Layers;
@group(0) @binding(1) var original: texture_2d_array<u32>;
@group(0) @binding(2) var duplicate: texture_storage_2d_array<rgba32uint, write>;

const SIDE = 8u;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(original)) { return; }
    for (var layer = layers.first; layer < layers.first + layers.count; layer++) {
        textureStore(duplicate, id.xy, layer, textureLoad(original, id.xy, layer, 0));
    }
}
