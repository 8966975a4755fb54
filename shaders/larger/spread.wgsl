// Gives each live cell of a block and its margin the number 1, and every other cell 0.

#import larger/sums
#import larger/load

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), blocks.padded);
    if share.z >= blocks.stacks {
        return;
    }
    let left = share.y * TEXEL;
    var live: array<vec4u, LANES>;
    #repeat NTH LANES
    live[NTH] = live_from(vec2i(block_corner(share.z, NTH) + vec2u(left, share.x)) - i32(blocks.margin), TEXEL);
    #end
    for (var bit = 0u; bit < min(blocks.padded.x - left, TEXEL) / 4u; bit++) {
        var numbers = NONE;
        #repeat NTH LANES
        numbers |= ((live[NTH] >> vec4u(bit)) & vec4u(1u)) << vec4u(NTH * LANE_BITS);
        #end
        let at = sum_index(share.z, left + 4u * bit, share.x) + vec4u(0u, 1u, 2u, 3u) * blocks.padded.y;
        sums[at.x] = numbers.x;
        sums[at.y] = numbers.y;
        sums[at.z] = numbers.z;
        sums[at.w] = numbers.w;
    }
}
