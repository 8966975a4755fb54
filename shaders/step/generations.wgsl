// Generations rules, whose planes hold each cell's state in binary. The stages see only the live
// cells, and the dying ones age as the result is stored, so a pass is one generation.

#import cells
#import step/store
#const PLANES
#const STATES

fn load_live(column: u32, y: u32) -> vec4u {
    var live = load_texel(column, y, 0u);
    for (var plane = 1u; plane < PLANES; plane++) {
        live &= ~load_texel(column, y, plane);
    }
    return live;
}

// `by_rule` is what would live if there were no dying cells. Returns the cells that changed.
fn store_next(column: u32, y: u32, by_rule: vec4u) -> vec4u {
    var state: array<vec4u, PLANES>;
    var dying = NONE;
    var oldest = ALL;
    for (var plane = 0u; plane < PLANES; plane++) {
        state[plane] = load_texel(column, y, plane);
        dying |= select(state[plane], NONE, plane == 0u);
        oldest &= select(~state[plane], state[plane], (((STATES - 1u) >> plane) & 1u) == 1u);
    }

    // Births, deaths and ageing all add one to the state; a survivor and an empty cell stay.
    let changed = dying | (state[0] ^ by_rule);
    var carry = changed;
    for (var plane = 0u; plane < PLANES; plane++) {
        store_texel(column, y, plane, (state[plane] ^ carry) & ~oldest);
        carry &= state[plane];
    }
    return changed;
}
