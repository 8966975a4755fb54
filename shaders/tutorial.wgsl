// Life as tutorials write it, one cell to a texel and one generation to a pass.
// It is the baseline of `bench --suite`, and nothing else uses it.

@group(0) @binding(0) var current: texture_2d<u32>;
@group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(current);
    if any(id.xy >= size) { return; }
    var square = 0u;
    for (var i = 0u; i < 9u; i++) {
        square += textureLoad(current, (id.xy + size + vec2u(i % 3u, i / 3u) - 1u) % size, 0).x;
    }
    let alive = textureLoad(current, id.xy, 0).x;
    textureStore(next, id.xy, vec4u(u32(square == 3u || square - alive == 3u)));
}
