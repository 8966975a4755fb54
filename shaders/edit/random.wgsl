// The twin of `Soup::random`. Saved journals depend on it, so it must never change.

#import cells

// 31 random bits for each of four cells.
fn random_bits(x: vec4u, y: vec4u, keys: vec2u) -> vec4u {
    let row = mix_bits(y + keys.x);
    return mix_bits(mix_bits(x + row) ^ mix_bits(row ^ vec4u(keys.y))) >> vec4u(1u);
}

// One bit of the state that each of four cells has if it lives. It is the twin of `Soup::live_state`.
fn state_bit(random: vec4u, states: u32, plane: u32) -> vec4u {
    return ((1u + mix_bits(random) % states) >> vec4u(plane)) & vec4u(1u);
}
