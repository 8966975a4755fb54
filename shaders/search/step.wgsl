// Does the jobs of a pass. An invocation takes a square of 32x32 cells through 8 generations in its registers, a word for
// each row, and keeps the middle.

#import search/arena
#import host/rule
#const PAIRS
#const STAGES
#const TILE_WORDS

alias Counter = atomic<u32>;

struct Tile { halves: array<vec4u, 2> }

fn load(at: u32, is_occupied: bool) -> Tile {
    if !is_occupied { return Tile(); }
    return Tile(array(tiles[at], tiles[at + 1u]));
}

fn row_of(cells: u32) -> Row {
    return make_row(cells << 1u, cells, cells >> 1u);
}

fn step_square(north_west: Tile, north_east: Tile, south_west: Tile, south_east: Tile) -> Tile {
    var rows: array<u32, 32>;
    #repeat WORD TILE_WORDS
    {
        let west = vec2u(north_west.halves[WORD / 4u][WORD % 4u], south_west.halves[WORD / 4u][WORD % 4u]);
        let east = vec2u(north_east.halves[WORD / 4u][WORD % 4u], south_east.halves[WORD / 4u][WORD % 4u]);
        let upper = (west & vec2u(0xffffu)) | (east << vec2u(16u));
        let lower = (west >> vec2u(16u)) | (east & vec2u(0xffff0000u));
        rows[2u * WORD] = upper.x;
        rows[2u * WORD + 1u] = lower.x;
        rows[2u * WORD + 16u] = upper.y;
        rows[2u * WORD + 17u] = lower.y;
    }
    #end
    // Each generation leaves two rows fewer that are right, and moves those up to the top.
    #repeat STAGE STAGES
    for (var generation = 0u; generation < 2u; generation++) {
        var a = row_of(rows[0]);
        var b = row_of(rows[1]);
        #repeat NTH PAIRS
        if NTH + 2u * STAGE < PAIRS {
            let c = row_of(rows[2u * NTH + 2u]);
            let d = row_of(rows[2u * NTH + 3u]);
            let next = evolve(a, b, c, d, 0u, false);
            rows[2u * NTH] = next.upper;
            rows[2u * NTH + 1u] = next.lower;
            a = c;
            b = d;
        }
        #end
    }
    #end
    var middle: Tile;
    #repeat WORD TILE_WORDS
    middle.halves[WORD / 4u][WORD % 4u] = ((rows[2u * WORD] >> 8u) & 0xffffu) | ((rows[2u * WORD + 1u] << 8u) & 0xffff0000u);
    #end
    return middle;
}

fn population(tile: Tile) -> u32 {
    return dot(countOneBits(tile.halves[0]) + countOneBits(tile.halves[1]), vec4u(1u));
}

fn run(job: u32) {
    let layer = this_pass.layer;
    let x = (job >> 5u) % SIDE;
    let y = (job >> 10u) % SIDE;
    let slot = job >> 15u;
    let corner = tile_at(slot, layer, x - layer, y - layer);
    let next = step_square(
        load(corner, (job & 1u) != 0u),
        load(corner + 2u, (job & 2u) != 0u),
        load(corner + 2u * SIDE, (job & 4u) != 0u),
        load(corner + 2u * SIDE + 2u, (job & 8u) != 0u),
    );

    let at = tile_at(slot, 1u - layer, x, y);
    let was_occupied = (job & 16u) != 0u;
    let earlier = load(at, was_occupied);
    if any((next.halves[0] | next.halves[1]) != vec4u()) != was_occupied {
        atomicXor(&slots[slot].occupied[SIDE * (1u - layer) + y], 1u << x);
    }
    if any(next.halves[0] != earlier.halves[0]) || any(next.halves[1] != earlier.halves[1]) {
        tiles[at] = next.halves[0];
        tiles[at + 1u] = next.halves[1];
        atomicOr(&slots[slot].changed[y], 1u << x);
        if layer == 1u { atomicAdd(&slots[slot].population, population(next) - population(earlier)); }
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&jobs.counts[this_pass.layer]);
    for (var index = id.x; index < count; index += GROUP * groups.x) {
        run(jobs.list[index]);
    }
}
