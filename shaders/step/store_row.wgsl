// Stores a texel of each bit plane, and notes what that changes.

#import cells
#import step/edges
#import step/store
#const BOUNDED
#const HAS_SEAM
#const PLANES
#const SPLICES
#const TRACKS_CHANGE

alias Texels = array<vec4u, PLANES>;

// Where a strip differs from what it was: a mask of columns, and the first and last rows.
struct ChangedArea { columns: vec4u, top: u32, bottom: u32 }

fn store_row(column: u32, y: u32, texels: Texels, so_far: ChangedArea) -> ChangedArea {
    var changed = NONE;
    var texel: vec4u;
    #repeat BIT PLANES
    texel = select(texels[BIT], texels[BIT] & inside_columns(column), HAS_SEAM || SPLICES || BOUNDED);
    store_texel(column, y, BIT, texel);
    if TRACKS_CHANGE { changed |= texel ^ load_texel(column, y, BIT); }
    #end
    if !TRACKS_CHANGE || all(changed == NONE) { return so_far; }
    return ChangedArea(so_far.columns | changed, min(so_far.top, y), y);
}
