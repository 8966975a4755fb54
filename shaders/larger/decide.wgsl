// Counts each cell's neighbourhood from the sums, and writes the next generation.

#import larger/sums
#import larger/store
#import host/limits
// What keeps the count in each lane from falling below 0.
#const BIAS
#const TAP_LISTS
#const TAP_PAIRS
#const WRITTEN_OUT_PAIRS

alias Counts = vec4u;

// Each tap is how far from a cell a sum is read, and what it is multiplied by. Triangles that point up have a list of
// their own, whose pairs alternate with the others.
@group(0) @binding(5) var<uniform> tap_pairs: array<vec4u, TAP_PAIRS * TAP_LISTS>;

fn tap(at: vec4u, usual: vec2u, upside_down: vec2u, points_up: vec4<bool>) -> vec4u {
    let place = at + select(vec4u(usual.x), vec4u(upside_down.x), points_up);
    return vec4u(sums[place.x], sums[place.y], sums[place.z], sums[place.w]) * select(vec4u(usual.y), vec4u(upside_down.y), points_up);
}

fn tapped(at: vec4u, pair: u32, points_up: vec4<bool>) -> vec4u {
    let usual = tap_pairs[pair * TAP_LISTS];
    let upside_down = tap_pairs[(pair + 1u) * TAP_LISTS - 1u];
    return tap(at, usual.xy, upside_down.xy, points_up) + tap(at, usual.zw, upside_down.zw, points_up);
}

// 1 for each count that is in the range, and 0 for the others.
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
    let points_up = (vec4u(0u, 1u, 0u, 1u) + within.y + blocks.points_up) % 2u * (TAP_LISTS - 1u) == vec4u(1u);
    var born: array<vec4u, LANES>;
    var surviving: array<vec4u, LANES>;
    for (var bit = 0u; bit < 32u; bit++) {
        let at = sum_index(share.z, blocks.margin + within.x + 4u * bit, blocks.margin + within.y) + vec4u(0u, 1u, 2u, 3u) * blocks.padded.y;
        var all_counts = vec4u(BIAS);
        #repeat NTH WRITTEN_OUT_PAIRS
        all_counts += tapped(at, NTH, points_up);
        #end
        for (var pair = WRITTEN_OUT_PAIRS; pair < TAP_PAIRS; pair++) {
            all_counts += tapped(at, pair, points_up);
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
