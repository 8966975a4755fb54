// Bit-sliced counts: a texel or two for each binary digit, the lowest first, so that they never leave the registers.

#import cells
#const COUNT_BITS
// The bits of the partial sums that a count is made from.
#const PART_BITS

alias Counts = array<vec4u, COUNT_BITS>;

// One bit for each of 256 cells.
struct Wide { left: vec4u, right: vec4u }

alias Parts = array<Wide, PART_BITS>;

fn xor(a: Wide, b: Wide) -> Wide {
    return Wide(a.left ^ b.left, a.right ^ b.right);
}

fn and(a: Wide, b: Wide) -> Wide {
    return Wide(a.left & b.left, a.right & b.right);
}

// Moves cell x + by to x, for `by` from 1 to 127.
fn moved_left(cells: Wide, by: u32) -> Wide {
    return Wide(shift_left(cells.left, by) | shift_right(cells.right, TEXEL - by), shift_left(cells.right, by));
}

fn moved_right(cells: Wide, by: u32) -> Wide {
    return Wide(shift_right(cells.left, by), shift_left(cells.left, TEXEL - by) | shift_right(cells.right, by));
}

// Each sum goes up by one where a cell enters, and down by one where one leaves.
fn exchanged(parts: Parts, entering: Wide, leaving: Wide) -> Parts {
    var next: Parts;
    var flips = xor(entering, leaving);
    #repeat BIT PART_BITS
    next[BIT] = xor(parts[BIT], flips);
    flips = and(flips, xor(parts[BIT], leaving));
    #end
    return next;
}

fn at_least(counts: Counts, least: u32) -> vec4u {
    var cells = ALL;
    #repeat BIT COUNT_BITS
    cells = select(counts[BIT] | cells, counts[BIT] & cells, ((least >> BIT) & 1u) == 1u);
    #end
    return select(NONE, cells, (least >> COUNT_BITS) == 0u);
}

fn between(counts: Counts, least: u32, most: u32) -> vec4u {
    return at_least(counts, least) & ~at_least(counts, most + 1u);
}
