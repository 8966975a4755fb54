// Tells which cells may have changed since some earlier sparse pass, so that what was worked out from
// the others can be kept.

#import cells

struct Changes {
    since: u32,      // the number of that pass, or 0 if anything may have changed
    tile_rows: u32,
}

// For each tile, the pass that woke it last. A tile that changes wakes itself.
@group(0) @binding(5) var<storage, read> woken_by: array<u32>;
@group(0) @binding(6) var<uniform> changes: Changes;

fn may_have_changed(column: u32, top: u32, bottom: u32) -> bool {
    if changes.since == 0u { return true; }
    for (var row = top / changes.tile_rows; row * changes.tile_rows < bottom; row++) {
        if woken_by[row * grid.columns + column] >= changes.since { return true; }
    }
    return false;
}
