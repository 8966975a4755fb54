// Cells that are either dead or alive.

#import cells
#import step/store
#const TRACKS_CHANGE

fn load_live(column: u32, y: u32) -> vec4u {
    return load_texel(column, y, 0u);
}

// Returns the cells that changed.
fn store_next(column: u32, y: u32, live: vec4u) -> vec4u {
    store_texel(column, y, 0u, live);
    if TRACKS_CHANGE { return live ^ load_live(column, y); }
    return NONE;
}
