// Counts the cells that are not dead, finds their bounds, and hashes them with their places.

#import cells
#import changes
#import inspect/area
#const BLOCK_ROWS
#const TALLIES

const BYTES = vec4u(0u, 8u, 16u, 24u);
// Set in the count of a block that has any cell, even one that the population leaves out.
const IS_OCCUPIED = 0x80000000u;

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

// The figures of one invocation's cells. Its bounds count from its corner, a byte each: left, right, top, bottom.
struct Block { cells: u32, bounds: u32, hash: vec2u }

// Holds every block only while the whole grid is counted and tiles are being skipped.
@group(0) @binding(4) var<storage, read_write> kept: array<Block>;

fn count_block(share: Share) -> Block {
    let column_key = mix_bits(share.left + vec4u(1u, 2u, 3u, 4u));
    var cells = 0u;
    var columns = NONE;
    var rows = vec2u(0u);
    var hash = NONE;
    for (var y = share.top; y < share.bottom; y++) {
        var occupied = NONE;
        var counted = NONE;
        for (var plane = 0u; plane < grid.planes; plane++) {
            let bits = load_share(share, y, plane);
            occupied |= bits;
            counted |= select(NONE, bits, plane == 0u || grid.counts_odd == 0u);
            hash += mix_bits(bits ^ (column_key + mix_bits(vec4u(y * 8u + plane))));
        }
        cells += population(counted);
        columns |= occupied;
        rows = select(rows, max(rows, vec2u(~y, y)), any(occupied != NONE));
    }
    let bounds = vec4u(first_and_last(columns), vec2u(~rows.x, rows.y) - share.top);
    return Block(cells | select(0u, IS_OCCUPIED, rows.x != 0u), total(bounds << BYTES), vec2u(total(hash), total(mix_bits(hash))));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), BLOCK_ROWS);
    if share.top >= share.bottom { return; }
    let index = share.top / BLOCK_ROWS * grid.columns + share.left / TEXEL;
    var block: Block;
    if may_have_changed(share.left / TEXEL, share.top, share.bottom) {
        block = count_block(share);
        if index < arrayLength(&kept) { kept[index] = block; }
    } else {
        block = kept[index];
    }
    if block.cells == 0u { return; }

    let tally = group.x % TALLIES;
    let bounds = ((vec4u(block.bounds) >> BYTES) & vec4u(0xffu)) + vec2u(share.left, share.top).xxyy;
    add_population(tally, block.cells & ~IS_OCCUPIED);
    atomicMax(&tallies[tally].not_left, ~bounds.x);
    atomicMax(&tallies[tally].right, bounds.y);
    atomicMax(&tallies[tally].not_top, ~bounds.z);
    atomicMax(&tallies[tally].bottom, bounds.w);
    atomicAdd(&tallies[tally].hash_low, block.hash.x);
    atomicAdd(&tallies[tally].hash_high, block.hash.y);
}
