// Sums some rows of one level of the overview into the next, whose blocks are four times as wide and high.

#import cells
#import view/tints
#const GROUP

struct Coarsening {
    source_size: vec2u,
    source_start: u32,
    source_is_finest: u32,
    start: u32,
    width: u32,
    first_row: u32,
    rows: u32,
}

@group(0) @binding(2) var<uniform> coarsening: Coarsening;
@group(0) @binding(3) var<storage, read> finest: array<u32>;
@group(0) @binding(4) var<storage, read_write> coarse: array<vec2u>;

fn source_counts(x: u32, y: u32) -> vec2u {
    let index = coarsening.source_start + y * coarsening.source_size.x + x;
    if coarsening.source_is_finest == 0u { return coarse[index]; }
    return vec2u(finest[index] & 0xffffu, finest[index] >> 16u);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    if index >= coarsening.width * coarsening.rows { return; }
    let block = vec2u(index % coarsening.width, coarsening.first_row + index / coarsening.width);
    let end = min(4u * block + 4u, coarsening.source_size);
    var sum = vec2u(0u);
    var colours = vec4f(0.0);
    for (var y = 4u * block.y; y < end.y; y++) {
        for (var x = 4u * block.x; x < end.x; x++) {
            sum += source_counts(x, y);
            colours += summable(source_counts(x, y));
        }
    }
    coarse[coarsening.start + block.y * coarsening.width + block.x] = select(sum, vec2u(sum.x, packed_tint(colours)), COLOURED);
}
