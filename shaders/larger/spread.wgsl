// Gives each cell of a block and its margin the weight of its state.

#import larger/sums
#import larger/weights
#const WEIGHT_BITS

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), blocks.padded);
    if share.z >= blocks.stacks {
        return;
    }
    let left = share.y * TEXEL;
    var weights: array<Weights, LANES>;
    #repeat NTH LANES
    weights[NTH] = weights_from(vec2i(block_corner(share.z, NTH) + vec2u(left, share.x)) - i32(blocks.margin), TEXEL);
    #end
    for (var bit = 0u; bit < min(blocks.padded.x - left, TEXEL) / 4u; bit++) {
        var numbers = NONE;
        #repeat NTH LANES
        #repeat POWER WEIGHT_BITS
        numbers |= ((weights[NTH][POWER] >> vec4u(bit)) & vec4u(1u)) << vec4u(NTH * LANE_BITS + POWER);
        #end
        #end
        let at = sum_index(share.z, left + 4u * bit, share.x) + vec4u(0u, 1u, 2u, 3u) * blocks.padded.y;
        sums[at.x] = numbers.x;
        sums[at.y] = numbers.y;
        sums[at.z] = numbers.z;
        sums[at.w] = numbers.w;
    }
}
