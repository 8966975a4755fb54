// A lane of the subgroup kernel that holds 64 cells in two words, and so needs half the registers.
//
// An even lane has the low 16 bits of a texel's four words, and an odd one the high 16. It packs them
// as x and z in its first word, and y and w in its second, so that those two are still neighbours.

#import step/word

const LANES_PER_TEXEL = 2u;

fn share_of_texel(texel: vec4u, lane: u32) -> Word {
    let halves = texel >> vec4u(lane % 2u * 16u);
    return (halves.xy & vec2u(0xffffu)) | (halves.zw << vec2u(16u));
}

// Joins the halves of two lanes. The result is right only in the even lane, which is the one that stores it.
fn whole_texel(cells: Word, lane: u32) -> vec4u {
    let high = vec2u(subgroupShuffle(cells.x, lane | 1u), subgroupShuffle(cells.y, lane | 1u));
    return vec4u((cells & vec2u(0xffffu)) | (high << vec2u(16u)), (cells >> vec2u(16u)) | (high & vec2u(0xffff0000u)));
}

// West of z is y, and west of x is the w of one bit before.
fn west_of(cells: Word, left: u32) -> Word {
    let before_x = ((cells.y >> 15u) & 0xfffeu) | (subgroupShuffle(cells.y, left) >> 31u);
    return vec2u(before_x | (cells.y << 16u), cells.x);
}

fn east_of(cells: Word, right: u32) -> Word {
    let after_w = ((cells.x << 15u) & 0x7fff0000u) | (subgroupShuffle(cells.x, right) << 31u);
    return vec2u(cells.y, after_w | (cells.x >> 16u));
}
