// Stops the soups that the host should look at, and lists the tiles that the others need stepped. An invocation is a slot.

#import search/arena
#const LAG_INTERVAL
#const LONGEST_LAG
#const SHORTEST_WINDOW

alias Counter = u32;

// Whether the population has been repeating. It is the twin of the test in `src/search/quiet.rs`.
fn seems_settled(slot: u32, age: u32) -> bool {
    for (var lag = 1u; lag <= select(1u, LONGEST_LAG, age % LAG_INTERVAL == 0u); lag++) {
        let window = min(max(SHORTEST_WINDOW + age / 32u, lag), LONGEST_LAG);
        var repeats = window + lag <= age;
        for (var back = 0u; repeats && back < window; back++) {
            repeats = slots[slot].populations[(age - back) % 64u] == slots[slot].populations[(age - back - lag) % 64u];
        }
        if repeats { return true; }
    }
    return false;
}

fn must_stop(slot: u32, age: u32) -> bool {
    slots[slot].populations[age % 64u] = slots[slot].population;
    var changed = 0u;
    var strays = 0u;
    for (var y = 0u; y < SIDE; y++) {
        let allowed = select(0u, slots[slot].allowed_columns, ((slots[slot].allowed_rows >> y) & 1u) == 1u);
        strays |= slots[slot].occupied[y] & ~allowed;
        changed |= slots[slot].changed[y];
    }
    let is_quiet = age >= slots[slot].first_try && (changed == 0u || seems_settled(slot, age));
    slots[slot].flags |= select(0u, QUIET, is_quiet);
    return is_quiet || strays != 0u || age >= slots[slot].last_stride;
}

// The two rows of `changed` or `occupied` that decide a row of the other layer. Bits x and x + 1 decide column x.
fn changed_above(slot: u32, y: u32) -> u32 {
    let top = y - this_pass.layer;
    let upper = select(0u, slots[slot].changed[top % SIDE], top < SIDE);
    let lower = select(0u, slots[slot].changed[(top + 1u) % SIDE], top + 1u < SIDE);
    return (upper | lower) << this_pass.layer;
}

fn occupied_above(slot: u32, y: u32) -> vec2u {
    let top = y - this_pass.layer;
    let first = SIDE * this_pass.layer;
    let upper = select(0u, slots[slot].occupied[first + top % SIDE], top < SIDE);
    let lower = select(0u, slots[slot].occupied[first + (top + 1u) % SIDE], top + 1u < SIDE);
    return vec2u(upper, lower) << vec2u(this_pass.layer);
}

// The tiles of a row that must be stepped. The cells that a soup began with must be replaced, whatever has changed.
fn awake(slot: u32, y: u32, is_first_return: bool) -> u32 {
    let own = slots[slot].occupied[SIDE * (1u - this_pass.layer) + y];
    let changed = changed_above(slot, y);
    let sources = occupied_above(slot, y);
    let occupied = sources.x | sources.y;
    return ((changed | changed >> 1u) & (own | occupied | occupied >> 1u)) | select(0u, own, is_first_return);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot == 0u { atomicStore(&jobs.counts[1u - this_pass.layer], 0u); }
    if slots[slot].status != RUNNING { return; }
    let age = slots[slot].age;
    if this_pass.layer == 0u && age > 0u && must_stop(slot, age) {
        slots[slot].status = STOPPED;
        return;
    }
    slots[slot].age = age + this_pass.layer;

    let is_first_return = age == 0u && this_pass.layer == 1u;
    var count = 0u;
    var rows = 0u;
    for (var y = 0u; y < SIDE; y++) {
        let row = awake(slot, y, is_first_return);
        count += countOneBits(row);
        rows |= u32(row != 0u) << y;
    }
    var next = atomicAdd(&jobs.counts[this_pass.layer], count);
    for (; rows != 0u; rows &= rows - 1u) {
        let y = firstTrailingBit(rows);
        let own = slots[slot].occupied[SIDE * (1u - this_pass.layer) + y];
        let sources = occupied_above(slot, y);
        for (var row = awake(slot, y, is_first_return); row != 0u; row &= row - 1u) {
            let x = firstTrailingBit(row);
            let four = (sources >> vec2u(x)) & vec2u(3u);
            jobs.list[next] = four.x | four.y << 2u | ((own >> x) & 1u) << 4u | x << 5u | y << 10u | slot << 15u;
            next++;
        }
    }
    for (var y = 0u; y < SIDE; y++) {
        slots[slot].changed[y] = 0u;
    }
}
