// Under a rule whose states have colours, a block of the overview holds the mean colour of its cells in the
// place of the count of those that change.

#const COLOURED

fn packed_tint(sum: vec4f) -> u32 {
    let levels = vec3u(sum.yzw / max(sum.x, 1.0) * vec3f(31.0, 63.0, 31.0) + 0.5);
    return levels.r | (levels.g << 5u) | (levels.b << 11u);
}

fn unpacked_tint(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 5u, 11u)) & vec3u(31u, 63u, 31u)) / vec3f(31.0, 63.0, 31.0);
}

// A block's cells, and then the sum of their colours or the number that change. These can be added up.
fn summable(counts: vec2u) -> vec4f {
    let cells = f32(counts.x);
    return select(vec4f(cells, f32(counts.y), 0.0, 0.0), cells * vec4f(1.0, unpacked_tint(counts.y)), COLOURED);
}
