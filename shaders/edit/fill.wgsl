// Fills a rectangle with a soup.

#import cells
#import edit/random
#import edit/region

struct FillParameters {
    origin: vec2u,  // the world's coordinates of the rectangle's corner
    keys: vec2u,
    threshold: u32,
    padding: u32,
}

@group(0) @binding(5) var<uniform> filling: FillParameters;

fn soup(corner: vec2u, plane: u32) -> vec4u {
    var cells = NONE;
    for (var bit = 0u; bit < select(32u, 0u, filling.threshold == 0u || (next_grid.soup_states >> plane) == 0u); bit++) {
        let x = corner.x + bit * 4u + vec4u(0u, 1u, 2u, 3u);
        let random = random_bits(x, vec4u(corner.y), filling.keys);
        var lives = vec4u(random < vec4u(filling.threshold));
        // A loop, since a CPU would run through a mere branch.
        for (var turn = 1u; turn < min(next_grid.soup_states, 2u); turn++) {
            lives &= state_bit(random, next_grid.soup_states, plane);
        }
        cells |= lives << vec4u(bit);
    }
    return cells;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let destination = destination_of(group, local);
    if !destination.exists { return; }
    let corner = filling.origin + vec2u(destination.column * TEXEL, destination.y) - region.corner;
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        store(destination, plane, soup(corner, plane), cells_between(destination.start, destination.end));
    }
}
