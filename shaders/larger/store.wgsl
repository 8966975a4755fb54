// Writes the next generation of a texel, given the cells whose counts allow a birth and a survival.

#import cells
#import step/edges
#import step/states
#const PLANES

#const OUTPUT_BINDING

@group(0) @binding(OUTPUT_BINDING) var next: texture_storage_2d_array<rgba32uint, write>;

fn store(cell: vec2u, born: vec4u, surviving: vec4u) {
    let column = cell.x / TEXEL;
    if column >= grid.columns || cell.y >= grid.height {
        return;
    }
    var state: State;
    #repeat BIT PLANES
    state[BIT] = load_texel(column, cell.y, BIT);
    #end
    let next_states = masked(next_state(state, (state[0] & surviving) | (~state[0] & born)), inside_columns(column));
    var at: vec3u;
    #repeat BIT PLANES
    at = address(grid, column, cell.y, BIT);
    textureStore(next, at.xy, at.z, next_states[BIT]);
    #end
}
