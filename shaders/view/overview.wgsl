// Refreshes some rows of the overview, from which far zooms are drawn.

#import cells
#import changes
#import view/count
#import view/rule

#const GROUP

struct Refresh { block: u32, first_row: u32, rows: u32 }

@group(0) @binding(3) var<uniform> refresh: Refresh;
@group(0) @binding(4) var<storage, read_write> overview: array<u32>;

// One invocation takes one column of texels, which is one, two or four blocks wide.
@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    if index >= grid.columns * refresh.rows { return; }
    let column = index % grid.columns;
    let row = refresh.first_row + index / grid.columns;

    let bottom = min((row + 1u) * refresh.block, grid.height);
    if !may_have_changed(column, row * refresh.block, bottom) { return; }

    if COLOURED {
        refresh_colours(column, row, bottom);
        return;
    }
    var quarters = vec4u(0u);
    for (var y = row * refresh.block; y < bottom; y++) {
        let seen = see(column, y);
        quarters += vec4u(packed(seen, 0u), packed(seen, 1u), packed(seen, 2u), packed(seen, 3u));
    }

    let blocks = TEXEL / refresh.block;
    for (var block = 0u; block < blocks; block++) {
        let belongs = vec4u(0u, 32u, 64u, 96u) / refresh.block == vec4u(block);
        overview[block_index(column * blocks + block, row, refresh.block)] = total(select(NONE, quarters, belongs));
    }
}

fn refresh_colours(column: u32, row: u32, bottom: u32) {
    let blocks = TEXEL / refresh.block;
    for (var block = 0u; block < blocks; block++) {
        let cells = cells_between(block * refresh.block, (block + 1u) * refresh.block);
        var sum = vec4f(0.0);
        for (var y = row * refresh.block; y < bottom; y++) {
            sum += summed_colours(column, y, cells, NONE, NONE, vec2f(0.0));
        }
        overview[block_index(column * blocks + block, row, refresh.block)] = u32(sum.x) | (packed_tint(sum) << 16u);
    }
}

fn packed(seen: Seen, quarter: u32) -> u32 {
    let counts = count(seen, vec4u(0xffu << (8u * quarter)));
    return counts.x | (counts.y << 16u);
}
