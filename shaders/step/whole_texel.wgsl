// A lane of the subgroup kernel that holds all four words of a texel.

#import step/word

const LANES_PER_TEXEL = 1u;

fn share_of_texel(texel: vec4u, lane: u32) -> Word {
    return texel;
}

fn whole_texel(cells: Word, lane: u32) -> vec4u {
    return cells;
}

// Each cell's neighbour to the west. `left` is the lane that holds the cells before these.
fn west_of(cells: Word, left: u32) -> Word {
    return vec4u((cells.w << 1u) | (subgroupShuffle(cells.w, left) >> 31u), cells.xyz);
}

fn east_of(cells: Word, right: u32) -> Word {
    return vec4u(cells.yzw, (cells.x >> 1u) | (subgroupShuffle(cells.x, right) << 31u));
}
