// Looks at a rectangle of cells, which may lie across the seam, a band of rows at a time.

const GROUP = 64u;
// The rows that one invocation of `count` or `activity` takes.
const BLOCK = 64u;
// Invocations spread their sums over several tallies, so that they do not queue for one.
const TALLIES = 64u;
// `activity` divides the grid into REGIONS by REGIONS parts.
const REGIONS = 64u;

struct Area {
    corner: vec2u,
    size: vec2u,
    band: vec2u,  // its first row within the rectangle, and its height
}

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

@group(0) @binding(2) var<uniform> area: Area;
@group(0) @binding(3) var other: texture_2d_array<u32>;
@group(0) @binding(4) var<storage, read_write> tallies: array<Tally>;
// For each 128 cells of each row and each plane, those cells in plain order.
@group(0) @binding(5) var<storage, read_write> plain: array<vec4u>;

// Up to 128 columns and some rows of the rectangle.
struct Share { left: u32, width: u32, top: u32, bottom: u32 }

fn share_of(index: u32, rows: u32) -> Share {
    let spans = (area.size.x + TEXEL - 1u) / TEXEL;
    let left = index % spans * TEXEL;
    let top = area.band.x + index / spans * rows;
    return Share(left, min(area.size.x - left, TEXEL), top, min(top + rows, area.band.x + area.band.y));
}

fn load_share(share: Share, y: u32, plane: u32) -> vec4u {
    let x = wrap_once(area.corner.x + share.left, grid.width);
    return load_span(x, share.width, wrap_once(area.corner.y + y, grid.height), plane);
}

fn add_population(tally: u32, cells: u32) {
    let before = atomicAdd(&tallies[tally].population_low, cells);
    if before + cells < before {
        atomicAdd(&tallies[tally].population_high, 1u);
    }
}

// Counts the cells that are not dead, finds their bounds, and hashes them with their places.
@compute @workgroup_size(GROUP)
fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), BLOCK);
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

// Over the whole grid, counts each region's cells that differ between the two textures.
// `right` and `bottom` get the place of one of them: whoever arrives first writes both.
@compute @workgroup_size(GROUP)
fn activity(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), BLOCK);
    let column = share.left / TEXEL;
    var cells = 0u;
    var place = vec2u(0u);
    for (var y = share.top; y < share.bottom; y++) {
        let changed = load_texel(column, y, 0u) ^ load_from(other, column, y, 0u);
        let found = population(changed);
        cells += found;
        place = select(place, vec2u(share.left + first_and_last(changed).x, y), found != 0u);
    }
    if cells == 0u { return; }

    let region = vec2u(share.left, share.top) * REGIONS / area.size;
    let tally = region.y * REGIONS + region.x;
    add_population(tally, cells);
    if atomicExchange(&tallies[tally].not_left, 1u) == 0u {
        atomicStore(&tallies[tally].right, place.x);
        atomicStore(&tallies[tally].bottom, place.y);
    }
}

@compute @workgroup_size(GROUP)
fn read_out(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let share = share_of(index, 1u);
    if share.top >= share.bottom { return; }
    for (var plane = 0u; plane < grid.planes; plane++) {
        let cells = load_share(share, share.top, plane);
        plain[index * grid.planes + plane] = vec4u(
            plain_word(cells),
            plain_word(cells >> vec4u(8u)),
            plain_word(cells >> vec4u(16u)),
            plain_word(cells >> vec4u(24u)),
        );
    }
}
