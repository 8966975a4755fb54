// Which cells exist, where the edges are dead or the last texel of a row is not full.

#import cells

// A mask of the cells of a column that exist. Column -1 has none.
fn inside_columns(column: u32) -> vec4u {
    return select(NONE, first_cells(grid.width - column * TEXEL), column < grid.columns);
}

fn inside_row(y: u32) -> u32 {
    return select(0u, 0xffffffffu, y < grid.height);
}
