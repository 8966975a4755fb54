// Counts the cells that are not dead, finds their bounds, and hashes them with their places.

#import cells
#import inspect/area
#const BLOCK_ROWS
#const TALLIES

// Starts as zeros, which is why the top-left corner is held complemented.
struct Tally {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    not_left: atomic<u32>,
    not_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
    hash_low: atomic<u32>,
    hash_high: atomic<u32>,
}

// Invocations spread their sums over several tallies, so that they do not queue for one.
@group(0) @binding(3) var<storage, read_write> tallies: array<Tally>;

fn add_population(tally: u32, cells: u32) {
    let before = atomicAdd(&tallies[tally].population_low, cells);
    if before + cells < before {
        atomicAdd(&tallies[tally].population_high, 1u);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), BLOCK_ROWS);
    let column_key = mix_bits(share.left + vec4u(1u, 2u, 3u, 4u));
    var cells = 0u;
    var columns = NONE;
    var rows = vec2u(0u);
    var hash = NONE;
    for (var y = share.top; y < share.bottom; y++) {
        var occupied = NONE;
        for (var plane = 0u; plane < grid.planes; plane++) {
            let bits = load_share(share, y, plane);
            occupied |= bits;
            hash += mix_bits(bits ^ (column_key + mix_bits(vec4u(y * 8u + plane))));
        }
        let found = population(occupied);
        cells += found;
        columns |= occupied;
        rows = select(rows, max(rows, vec2u(~y, y)), found != 0u);
    }
    if cells == 0u { return; }

    let tally = group.x % TALLIES;
    let ends = share.left + first_and_last(columns);
    add_population(tally, cells);
    atomicMax(&tallies[tally].not_left, ~ends.x);
    atomicMax(&tallies[tally].right, ends.y);
    atomicMax(&tallies[tally].not_top, rows.x);
    atomicMax(&tallies[tally].bottom, rows.y);
    atomicAdd(&tallies[tally].hash_low, total(hash));
    atomicAdd(&tallies[tally].hash_high, total(mix_bits(hash)));
}
