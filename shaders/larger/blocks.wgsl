// Larger than Life is stepped in blocks of the grid. Each is copied with a margin into `sums`, a number for each
// cell, and summed along a few directions. A few of those sums then give the count of any cell's neighbourhood.
//
// Small counts share a word: a stack is LANES blocks, each in its own bits. The sums overflow into each other, but
// that cancels out in the counts.

#import cells
#const GROUP
#const LANES

const LANE_BITS = 32u / LANES;

struct Blocks {
    size: vec2u,       // its width is whole texels, and its height is even
    padded: vec2u,     // with the margins
    direction: vec2i,  // of larger/sum
    margin: u32,
    across: u32,       // blocks in a row of the grid
    first_stack: u32,
    stacks: u32,
    points_up: u32,    // whether the grid's first cell does, if cells are triangles
    padding: u32,
}

@group(0) @binding(2) var<uniform> blocks: Blocks;

fn block_corner(stack: u32, lane: u32) -> vec2u {
    let block = (blocks.first_stack + stack) * LANES + lane;
    return vec2u(block % blocks.across, block / blocks.across) * blocks.size;
}

// An invocation's row, its column of 128 cells, and its stack.
fn share_of(index: u32, size: vec2u) -> vec3u {
    let columns = (size.x + TEXEL - 1u) / TEXEL;
    return vec3u(index % size.y, index / size.y % columns, index / size.y / columns);
}
