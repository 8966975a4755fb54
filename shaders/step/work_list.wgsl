// The tiles that a sparse pass steps, and those that it wakes for the pass after it.

#import cells
#import step/band

struct ListHeader {
    pass_number: u32,     // 1 is a survey, which steps every tile
    awake: u32,
    band_tiles: u32,
    woken: atomic<u32>,
}

struct WorkList {
    header: ListHeader,
    tiles: array<u32>,    // two lists, which odd and even passes take in turn
}

fn tile_rows() -> u32 {
    return (grid.height + band.strip_rows - 1u) / band.strip_rows;
}

fn tile_count() -> u32 {
    return grid.columns * tile_rows();
}
