// Counts each cell's neighbourhood from the sums, and writes the next generation.

#import larger/sums
#import larger/store
#import host/limits
#const TAP_PAIRS
#const WRITTEN_OUT_PAIRS

alias Counts = vec4u;

// Each tap is how far from a cell a sum is read, and what it is multiplied by.
@group(0) @binding(5) var<uniform> tap_pairs: array<vec4u, TAP_PAIRS>;

fn four_sums(at: vec4u) -> vec4u {
    return vec4u(sums[at.x], sums[at.y], sums[at.z], sums[at.w]);
}

fn tapped(at: vec4u, pair: vec4u) -> vec4u {
    return four_sums(at + pair.x) * pair.y + four_sums(at + pair.z) * pair.w;
}

// 1 where it holds, and else 0.
fn between(counts: Counts, least: u32, most: u32) -> vec4u {
    return vec4u(counts - least <= vec4u(most - least));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), blocks.size);
    if share.z >= blocks.stacks {
        return;
    }
    let within = vec2u(share.y * TEXEL, share.x);
    var born: array<vec4u, LANES>;
    var surviving: array<vec4u, LANES>;
    for (var bit = 0u; bit < 32u; bit++) {
        let at = sum_index(share.z, blocks.margin + within.x + 4u * bit, blocks.margin + within.y) + vec4u(0u, 1u, 2u, 3u) * blocks.padded.y;
        var all_counts = NONE;
        #repeat NTH WRITTEN_OUT_PAIRS
        all_counts += tapped(at, tap_pairs[NTH]);
        #end
        for (var pair = WRITTEN_OUT_PAIRS; pair < TAP_PAIRS; pair++) {
            all_counts += tapped(at, tap_pairs[pair]);
        }
        var counts: vec4u;
        #repeat NTH LANES
        counts = (all_counts >> vec4u(NTH * LANE_BITS)) & vec4u(0xffffffffu >> (32u - LANE_BITS));
        born[NTH] |= is_born(counts) << vec4u(bit);
        surviving[NTH] |= survives(counts) << vec4u(bit);
        #end
    }
    #repeat NTH LANES
    store(block_corner(share.z, NTH) + within, born[NTH], surviving[NTH]);
    #end
}
