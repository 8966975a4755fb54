// Steps only the tiles that are awake; a tile is one strip of one column.
//
// If a pass changed no cell within reach of a tile, the next pass would give that tile the cells
// that it has now, and both textures already hold them. So each tile wakes those within reach of
// its own changes, itself included, and all others sleep.

#import cells
#import step/band
#import host/walk
#import step/work_list
#const DEPTH
#const FAR_COLUMNS
#const GROUP

@group(0) @binding(5) var<storage, read_write> work: WorkList;
// For each tile, the pass that woke it last.
@group(0) @binding(6) var<storage, read_write> woken_by: array<atomic<u32>>;

fn list_start(pass_number: u32) -> u32 {
    return pass_number % 2u * tile_count();
}

fn wake(tile: u32) {
    if atomicExchange(&woken_by[tile], work.header.pass_number) != work.header.pass_number {
        work.tiles[list_start(work.header.pass_number + 1u) + atomicAdd(&work.header.woken, 1u)] = tile;
    }
}

// The first tile on one axis within `spread` of the cells from `first` to `last`, and how many follow it.
// A thin last tile can make that four in all.
fn reach(first: u32, last: u32, spread: u32, side: u32, tile_side: u32, tiles: u32) -> vec2u {
    let start = (first + side - spread) % side / tile_side;
    let end = (last + spread) % side / tile_side;
    return vec2u(start, (end + tiles - start) % tiles);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = band.first * work.header.band_tiles + id.x;
    if index >= work.header.awake { return; }
    let tile = select(work.tiles[list_start(work.header.pass_number) + index], index, work.header.pass_number == 1u);
    let column = tile % grid.columns;

    let change = walk(lane_for(column), tile / grid.columns * band.strip_rows, band.strip_rows);
    // Nothing wakes a tile across a twisted join, so those beside one stay awake.
    let corner = vec2u(column * TEXEL, tile / grid.columns * band.strip_rows);
    let is_near_the_end = corner + vec2u(TEXEL, band.strip_rows) + DEPTH > vec2u(grid.width, grid.height);
    if grid.is_twisted == 1u && any((corner < vec2u(DEPTH)) | is_near_the_end) {
        wake(tile);
    }
    if all(change.columns == NONE) { return; }

    let ends = column * TEXEL + first_and_last(change.columns);
    let across = reach(ends.x, ends.y, DEPTH * (1u + FAR_COLUMNS), grid.width, TEXEL, grid.columns);
    let down = reach(change.top, change.bottom, DEPTH, grid.height, band.strip_rows, tile_rows());
    for (var y = 0u; y <= down.y; y++) {
        for (var x = 0u; x <= across.y; x++) {
            wake(wrap_once(down.x + y, tile_rows()) * grid.columns + wrap_once(across.x + x, grid.columns));
        }
    }
}
