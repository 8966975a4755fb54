// How cells lie in a texture. Every shader that touches cells imports this.
//
// A texel holds 128 cells of one row, interleaved: cell x is bit x / 4 of channel x % 4, so a cell's
// left and right neighbours sit at the same bit of the adjacent channels. Rows continue across the
// layers of the array, and each further bit of a cell's state is a further set of layers, a bit plane.
// The bits past the end of a row are always 0.

#const TEXEL
#const GROUPS_PER_ROW

const NONE = vec4u(0u);
const ALL = vec4u(0xffffffffu);

struct Layout {
    width: u32,
    height: u32,
    columns: u32,      // texels in a row
    layer_bits: u32,   // a layer holds 2^layer_bits rows
    plane_layers: u32,
    planes: u32,
    states: u32,
    wraps: u32,
    soup_states: u32,  // how many states, from 1 up, a soup is drawn from
    counts_odd: u32,   // whether the population is of the odd states alone
    is_twisted: u32,   // whether edges are joined in a way that a torus's are not
}

@group(0) @binding(0) var<uniform> grid: Layout;
@group(0) @binding(1) var current: texture_2d_array<u32>;

// The number of an invocation in a dispatch that is folded into rows of workgroups.
fn invocation(group: vec3u, local: u32, group_size: u32) -> u32 {
    return (group.y * GROUPS_PER_ROW + group.x) * group_size + local;
}

// The texel's coordinates and its layer.
fn address(of_grid: Layout, column: u32, y: u32, plane: u32) -> vec3u {
    let row = y & ((1u << of_grid.layer_bits) - 1u);
    return vec3u(column, row, (y >> of_grid.layer_bits) + plane * of_grid.plane_layers);
}

fn load_from(cells: texture_2d_array<u32>, column: u32, y: u32, plane: u32) -> vec4u {
    let at = address(grid, column, y, plane);
    return textureLoad(cells, at.xy, at.z, 0);
}

fn load_texel(column: u32, y: u32, plane: u32) -> vec4u {
    return load_from(current, column, y, plane);
}

// For a value that is less than one period too large.
fn wrap_once(value: u32, period: u32) -> u32 {
    return select(value, value - period, value >= period);
}

// A mask of the first `count` cells of a texel.
fn first_cells(count: u32) -> vec4u {
    let bits = (min(count, TEXEL) + vec4u(3u, 2u, 1u, 0u)) / 4u;
    return select((vec4u(1u) << bits) - 1u, ALL, bits == vec4u(32u));
}

fn cells_between(start: u32, end: u32) -> vec4u {
    return first_cells(end) & ~first_cells(start);
}

fn rotate_channels(cells: vec4u, by: u32) -> vec4u {
    let once = select(cells, cells.yzwx, (by & 1u) != 0u);
    return select(once, once.zwxy, (by & 2u) != 0u);
}

// Moves cell x + by to x, for `by` below 128.
fn shift_left(cells: vec4u, by: u32) -> vec4u {
    let bits = (by + vec4u(0u, 1u, 2u, 3u)) / 4u;
    return select(rotate_channels(cells, by) >> bits, NONE, bits == vec4u(32u));
}

// Moves cell x to x + by, for `by` below 128.
fn shift_right(cells: vec4u, by: u32) -> vec4u {
    let bits = (by + vec4u(3u, 2u, 1u, 0u)) / 4u;
    return select(rotate_channels(cells, TEXEL - by) << bits, NONE, bits == vec4u(32u));
}

// Up to 128 cells from any x onward, round the seam as often as it takes.
fn load_span(start: u32, count: u32, y: u32, plane: u32) -> vec4u {
    var cells = NONE;
    var x = start;
    for (var loaded = 0u; loaded < count;) {
        cells |= shift_right(shift_left(load_texel(x / TEXEL, y, plane), x % TEXEL), loaded);
        let taken = min(TEXEL - x % TEXEL, grid.width - x);
        loaded += taken;
        x = wrap_once(x + taken, grid.width);
    }
    return cells & first_cells(count);
}

// The cells of a span that are in state 1.
fn load_live_span(start: u32, count: u32, y: u32) -> vec4u {
    var live = ALL;
    for (var plane = 0u; plane < grid.planes; plane++) {
        live &= load_span(start, count, y, plane) ^ select(ALL, NONE, plane == 0u);
    }
    return live;
}

fn total(parts: vec4u) -> u32 {
    return parts.x + parts.y + parts.z + parts.w;
}

fn population(cells: vec4u) -> u32 {
    return total(countOneBits(cells));
}

// The x of the first and of the last cell in a texel that is not empty.
fn first_and_last(cells: vec4u) -> vec2u {
    let channel = vec4u(0u, 1u, 2u, 3u);
    let first = countTrailingZeros(cells) * 4u + channel;
    let last = select(firstLeadingBit(cells) * 4u + channel, NONE, cells == NONE);
    return vec2u(min(min(first.x, first.y), min(first.z, first.w)), max(max(last.x, last.y), max(last.z, last.w)));
}

// Turns the low byte of each channel into 32 cells in plain order, the leftmost lowest.
fn plain_word(bytes: vec4u) -> u32 {
    var bits = bytes & vec4u(0xffu);
    bits = (bits | (bits << vec4u(12u))) & vec4u(0x000f000fu);
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    bits = (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
    return total(bits << vec4u(0u, 1u, 2u, 3u));
}

// The inverse of plain_word.
fn interleaved_bytes(word: u32) -> vec4u {
    var bits = (vec4u(word) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(0x11111111u);
    bits = (bits | (bits >> vec4u(3u))) & vec4u(0x03030303u);
    bits = (bits | (bits >> vec4u(6u))) & vec4u(0x000f000fu);
    return (bits | (bits >> vec4u(12u))) & vec4u(0xffu);
}

// MurmurHash3's finaliser, on four words at once.
fn mix_bits(words: vec4u) -> vec4u {
    var mixed = (words ^ (words >> vec4u(16u))) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> vec4u(13u))) * 0xc2b2ae35u;
    return mixed ^ (mixed >> vec4u(16u));
}
