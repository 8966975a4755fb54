// Steps a square neighbourhood of modest range with bit-sliced counts, which never leave the registers. An invocation
// walks down a block that is one texel wide. It keeps the count of each column, and adds neighbouring columns up by
// doubling, so a cell's cost grows only with the digits of the range.

#import larger/blocks
#import larger/load
#import larger/store
#import host/limits
#const RANGE
#const COLUMN_BITS
#const COUNT_BITS
// The binary digits of SIDE after its first.
#const DOUBLINGS

const SIDE = 2u * RANGE + 1u;

// One bit for each of 256 cells, from RANGE to the left of the block.
struct Wide { left: vec4u, right: vec4u }

// The lowest bit first. Those that must be 0 are compiled away.
alias Counts = array<Wide, COUNT_BITS>;

fn xor(a: Wide, b: Wide) -> Wide {
    return Wide(a.left ^ b.left, a.right ^ b.right);
}

fn and(a: Wide, b: Wide) -> Wide {
    return Wide(a.left & b.left, a.right & b.right);
}

fn load_row(corner: vec2u, below: i32) -> Wide {
    let place = vec2i(corner) + vec2i(-i32(RANGE), below);
    return Wide(live_from(place, TEXEL), live_from(place + vec2i(i32(TEXEL), 0), 2u * RANGE));
}

// The counts of the columns, once one row has come into them and another has left.
fn moved_down(columns: Counts, entering: Wide, leaving: Wide) -> Counts {
    var moved: Counts;
    var flips = xor(entering, leaving);
    #repeat BIT COLUMN_BITS
    moved[BIT] = xor(columns[BIT], flips);
    flips = and(flips, xor(columns[BIT], leaving));
    #end
    return moved;
}

// Adds to each of `near` the count that `far` has `by` cells to the right. No sum is above `most`.
fn added(near: Counts, far: Counts, by: u32, most: u32) -> Counts {
    var sum: Counts;
    var carry: Wide;
    var other: Wide;
    var differs: Wide;
    #repeat BIT COUNT_BITS
    if (most >> BIT) > 0u {
        other = Wide(shift_left(far[BIT].left, by) | shift_right(far[BIT].right, TEXEL - by), shift_left(far[BIT].right, by));
        differs = xor(near[BIT], other);
        sum[BIT] = xor(differs, carry);
        carry = xor(and(near[BIT], other), and(differs, carry));
    }
    #end
    return sum;
}

// From the sums of half of `width` columns, rounded down, to those of `width`.
fn widened(sums: Counts, columns: Counts, width: u32) -> Counts {
    let doubled = added(sums, sums, width / 2u, (width & ~1u) * SIDE);
    if width % 2u == 0u {
        return doubled;
    }
    return added(doubled, columns, width - 1u, width * SIDE);
}

fn at_least(counts: Counts, least: u32) -> vec4u {
    var cells = ALL;
    #repeat BIT COUNT_BITS
    cells = select(counts[BIT].left | cells, counts[BIT].left & cells, ((least >> BIT) & 1u) == 1u);
    #end
    return select(NONE, cells, least <= SIDE * SIDE);
}

fn between(counts: Counts, least: u32, most: u32) -> vec4u {
    return at_least(counts, least) & ~at_least(counts, most + 1u);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let stack = invocation(group, local, GROUP);
    if stack >= blocks.stacks {
        return;
    }
    let corner = block_corner(stack, 0u);
    var columns: Counts;
    for (var below = -i32(RANGE); below <= i32(RANGE); below++) {
        columns = moved_down(columns, load_row(corner, below), Wide());
    }
    for (var row = 0; row < i32(blocks.size.y); row++) {
        var counts = columns;
        #repeat NTH DOUBLINGS
        counts = widened(counts, columns, SIDE >> (DOUBLINGS - 1u - NTH));
        #end
        store(corner + vec2u(0u, u32(row)), is_born(counts), survives(counts));
        columns = moved_down(columns, load_row(corner, row + i32(RANGE) + 1), load_row(corner, row - i32(RANGE)));
    }
}
