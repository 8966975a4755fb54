// Hands the soups that have stopped to the host, and fills their slots with its tasks or else with new soups.

#import search/arena
#import search/seed
#const LAST_STRIDE

alias Counter = u32;

const RECORD_HEAD = 5u;
const TASK_HEAD = 6u;
// The outermost tiles are for growing into.
const INNER = 0x7ffffffeu;

// Reserves room in the outbox for a soup that has stopped, and writes its head. Returns whether there was room.
fn hand_over(slot: u32) -> bool {
    var count = 0u;
    for (var y = 0u; y < SIDE; y++) {
        count += countOneBits(slots[slot].occupied[y]);
    }
    let size = RECORD_HEAD + 9u * count;
    let start = atomicAdd(&outbox.claimed, size);
    if start + size > arrayLength(&outbox.words) { return false; }
    atomicMax(&outbox.used, start + size);
    outbox.words[start] = slots[slot].number;
    outbox.words[start + 1u] = slots[slot].billions;
    outbox.words[start + 2u] = slots[slot].age;
    outbox.words[start + 3u] = slots[slot].flags;
    outbox.words[start + 4u] = count;
    slots[slot].record = start + RECORD_HEAD;
    return true;
}

fn begin(slot: u32, task: u32, flags: u32, head: array<u32, TASK_HEAD>) {
    slots[slot].status = RUNNING;
    slots[slot].task = task;
    slots[slot].flags = flags;
    slots[slot].age = 0u;
    slots[slot].number = head[0];
    slots[slot].billions = head[1];
    slots[slot].first_try = head[2];
    slots[slot].last_stride = head[3];
    slots[slot].allowed_columns = head[4];
    slots[slot].allowed_rows = head[5];
}

// Hands over the soups that have stopped, and gives each free slot its next one. An invocation is a slot.
@compute @workgroup_size(GROUP)
fn claim(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x;
    if slot == 0u { outbox.round = inbox.round; }
    slots[slot].record = NOWHERE;
    slots[slot].task = NOWHERE;
    if slots[slot].status == STOPPED && hand_over(slot) { slots[slot].status = FREE; }
    if slots[slot].status != FREE { return; }

    let task = atomicAdd(&outbox.tasks_taken, 1u);
    if task < inbox.tasks {
        let start = inbox.words[task];
        var head: array<u32, TASK_HEAD>;
        for (var word = 0u; word < TASK_HEAD; word++) {
            head[word] = inbox.words[start + word];
        }
        begin(slot, start + TASK_HEAD, RESUMED, head);
        return;
    }
    let number = atomicAdd(&outbox.next_number, 1u);
    if number >= inbox.limit {
        // It never falls below the limit, so no number is given twice.
        atomicSub(&outbox.next_number, 1u);
        return;
    }
    begin(slot, 0u, 0u, array(number, inbox.billions, 0u, LAST_STRIDE, INNER, INNER));
    slots[slot].digest = digest_of(number);
}

// Copies the tiles of the soups that were handed over. An invocation is a row of a slot, here and in `move_in`.
@compute @workgroup_size(GROUP)
fn move_out(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x / SIDE;
    let y = id.x % SIDE;
    var next = slots[slot].record;
    if next == NOWHERE || slots[slot].occupied[y] == 0u { return; }
    for (var above = 0u; above < y; above++) {
        next += 9u * countOneBits(slots[slot].occupied[above]);
    }
    for (var row = slots[slot].occupied[y]; row != 0u; row &= row - 1u) {
        let x = firstTrailingBit(row);
        outbox.words[next] = SIDE * y + x;
        for (var half = 0u; half < 2u; half++) {
            let words = tiles[tile_at(slot, 0u, x, y) + half];
            for (var word = 0u; word < 4u; word++) {
                outbox.words[next + 1u + 4u * half + word] = words[word];
            }
        }
        next += 9u;
    }
}

// Copies one row of a task's tiles into a slot. Returns which tiles of the row are occupied.
fn read_task(slot: u32, y: u32, task: u32) -> u32 {
    var next = task + SIDE;
    for (var above = 0u; above < y; above++) {
        next += 8u * countOneBits(inbox.words[task + above]);
    }
    for (var row = inbox.words[task + y]; row != 0u; row &= row - 1u) {
        for (var half = 0u; half < 2u; half++) {
            let words = vec4u(inbox.words[next], inbox.words[next + 1u], inbox.words[next + 2u], inbox.words[next + 3u]);
            tiles[tile_at(slot, 0u, firstTrailingBit(row), y) + half] = words;
            next += 4u;
        }
    }
    return inbox.words[task + y];
}

// A new soup lies in the middle four tiles. Eight of the invocations write half a tile each.
fn seed_soup(slot: u32, y: u32) -> u32 {
    if y < 8u {
        let tile = vec2u(y / 2u % 2u, y / 4u);
        var words = vec4u();
        for (var word = 0u; word < 4u; word++) {
            let top = 16u * tile.y + 8u * (y % 2u) + 2u * word;
            var cells = 0u;
            for (var bit = 0u; bit < 32u; bit++) {
                var sources = inbox.sources[SIDE * (top + bit / 16u) + 16u * tile.x + bit % 16u];
                for (; sources != 0u; sources >>= 10u) {
                    let source = sources % 1024u - 1u;
                    cells |= ((slots[slot].digest[source / 32u] >> (31u - source % 32u)) & 1u) << bit;
                }
            }
            words[word] = cells;
        }
        tiles[tile_at(slot, 0u, 15u + tile.x, 15u + tile.y) + y % 2u] = words;
    }
    return select(0u, 3u << 15u, y == 15u || y == 16u);
}

@compute @workgroup_size(GROUP)
fn move_in(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.x / SIDE;
    let y = id.x % SIDE;
    let task = slots[slot].task;
    if task == NOWHERE { return; }
    var occupied: u32;
    if task == 0u { occupied = seed_soup(slot, y); } else { occupied = read_task(slot, y, task); }
    slots[slot].occupied[y] = occupied;
    slots[slot].occupied[SIDE + y] = 0u;
    slots[slot].changed[y] = occupied;
}
