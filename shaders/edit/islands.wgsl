// The twin of `life/soup/islands.rs`. Saved journals depend on it, so it must never change.

#import cells

const SHORE = 3000;
const SUMMIT = 32000;

fn blend(ends: vec2u, share: u32) -> u32 {
    return (ends.x * (256u - share) + ends.y * share) >> 8u;
}

fn noise(key: u32, hills: vec2u, layer: u32, place: vec2u) -> i32 {
    let at = ((place + vec2u(key, mix_bits(vec4u(key)).x)) >> vec2u(8u)) * hills;
    let hill = at >> vec2u(24u - layer);
    let beyond = select(hill + 1u, vec2u(0u), hill + 1u == hills << vec2u(layer));
    let part = (at >> vec2u(16u - layer)) & vec2u(255u);
    let share = (part * part * (768u - 2u * part)) >> vec2u(16u);
    let rows = mix_bits(vec2u(hill.y ^ key, beyond.y ^ key).xxyy);
    let corners = mix_bits(rows + vec2u(hill.x, beyond.x).xyxy) >> vec4u(16u);
    return i32(blend(vec2u(blend(corners.xy, share.x), blend(corners.zw, share.x)), share.y)) - 32768;
}

fn island_level(key: u32, hills: vec2u, layers: u32, place: vec2u) -> u32 {
    var height = 0;
    var weight = 180;
    for (var layer = 0u; layer < layers; layer++) {
        height += (noise(mix_bits(vec4u(key + layer)).x, hills, layer, place) * weight) >> 8u;
        weight = select(weight * 5 / 8, 256, layer == 0u);
    }
    return u32(clamp(height, 0, SHORE) * 48 / SHORE + clamp(height, 0, SUMMIT) * 208 / SUMMIT);
}
