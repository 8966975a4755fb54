// Follows a pass that took a bounded grid for a torus. That pass is right but for the cells within
// DEPTH of an edge, and this one writes those again, so that no other cell pays for the edges.

#import cells
#import step/band
#import step/portable
#import step/walk
#const DEPTH
#const GROUP

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    // The first column, and the last one or two, from top to bottom. The host sizes the dispatch alike.
    let first_right = (grid.width - DEPTH) / TEXEL;
    let side_columns = 1u + grid.columns - first_right;
    let sides = side_columns * ((grid.height + band.border_rows - 1u) / band.border_rows);
    var column = select(first_right + index % side_columns - 1u, 0u, index % side_columns == 0u);
    var top = index / side_columns * band.border_rows;
    var rows = band.border_rows;
    // Then the top and the bottom of each column between them.
    if index >= sides {
        column = 1u + (index - sides) / 2u;
        top = (index - sides) % 2u * (grid.height - DEPTH);
        rows = DEPTH;
        if column >= first_right { return; }
    }
    walk(lane_for(column), top, rows);
}
