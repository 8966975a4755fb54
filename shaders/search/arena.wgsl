// The buffers of a soup search.
//
// Each slot has one soup, on two layers of 32x32 tiles of 16x16 cells. The tiles of layer 1 lie 8 cells further right and
// down. So four tiles of either layer have one of the other in their middle, and decide it 8 generations on. A stride is
// a pass from layer 0 to layer 1, and one back. A tile is stepped only if one of its four has changed in the last stride.
//
// The shader that imports this says whether `Counter` is atomic.

#const GROUP
#const PREFIX_WORDS

const SIDE = 32u;

const FREE = 0u;
const RUNNING = 1u;
const STOPPED = 2u;

// The flags of a soup.
const QUIET = 1u;
const RESUMED = 2u;

const NOWHERE = 0xffffffffu;

struct Pass { layer: u32, slots: u32, padding: vec2u }

struct Slot {
    status: u32,
    flags: u32,
    number: u32,         // the soup's, less its billions
    billions: u32,
    age: u32,            // in strides, as the next two are
    first_try: u32,
    last_stride: u32,
    allowed_columns: u32,
    allowed_rows: u32,
    record: u32,         // where this exchange writes its tiles in the outbox, or NOWHERE
    task: u32,           // where this exchange reads them in the inbox; or 0 for a new soup, or NOWHERE
    population: Counter, // of layer 0, less what it began with
    digest: array<u32, 8>,
    // These have a word for each row, with a bit for each tile. One that is not occupied is empty, whatever its words.
    changed: array<Counter, 32>,
    occupied: array<Counter, 64>,
    populations: array<u32, 64>,
}

// A job is a tile to be stepped. From the lowest, its bits are: which of its four tiles are occupied (4), whether it is
// itself (1), its column (5), its row (5), and its slot.
struct Jobs { counts: array<atomic<u32>, 2>, list: array<u32> }

struct Inbox {
    sources: array<u32, 1024>,
    round: u32,
    billions: u32,
    limit: u32,          // of the numbers of new soups
    tasks: u32,
    prefix_bytes: u32,
    least_digits: u32,
    prefix: array<u32, PREFIX_WORDS>,
    // Where each task starts, and then the tasks. A task is its number, billions, first try, last stride, allowed columns
    // and allowed rows; which tiles of each row are occupied; and those tiles.
    words: array<u32>,
}

struct Outbox {
    next_number: atomic<u32>,
    round: u32,
    tasks_taken: atomic<u32>,
    claimed: atomic<u32>,
    used: atomic<u32>,
    // A record is a soup's number, billions, age, flags and count of tiles; and then each tile after its place.
    words: array<u32>,
}

@group(0) @binding(0) var<uniform> this_pass: Pass;
// A tile is two of these. Each word has two rows, the upper in its low half, and bit x is column x.
@group(0) @binding(1) var<storage, read_write> tiles: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(3) var<storage, read_write> jobs: Jobs;
@group(0) @binding(4) var<storage> inbox: Inbox;
@group(0) @binding(5) var<storage, read_write> outbox: Outbox;

fn tile_at(slot: u32, layer: u32, x: u32, y: u32) -> u32 {
    return 2u * (((2u * slot + layer) * SIDE + y) * SIDE + x);
}
