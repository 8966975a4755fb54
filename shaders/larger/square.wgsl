// Steps a square neighbourhood of modest range. An invocation walks down a block that is one texel wide. It keeps the
// count of each column, and adds neighbouring columns up by doubling, so a cell's cost grows only with the digits of
// the range.

#import larger/blocks
#import larger/load
#import larger/sliced
#import larger/store
#import host/limits
#const RANGE
#const PART_BITS
#const COUNT_BITS
// The binary digits of SIDE after its first.
#const DOUBLINGS

const SIDE = 2u * RANGE + 1u;

// The counts of some columns side by side. The digits that must be 0 are compiled away.
alias Sums = array<Wide, COUNT_BITS>;

// The live cells of a row, from RANGE to the left of the block.
fn load_row(corner: vec2u, below: i32) -> Wide {
    let place = vec2i(corner) + vec2i(-i32(RANGE), below);
    return Wide(live_from(place, TEXEL), live_from(place + vec2i(i32(TEXEL), 0), 2u * RANGE));
}

// Adds to each of `near` the sum that `far` has `by` cells to the right. No result is above `most`.
fn added(near: Sums, far: Sums, by: u32, most: u32) -> Sums {
    var sum: Sums;
    var carry: Wide;
    var other: Wide;
    var differs: Wide;
    #repeat BIT COUNT_BITS
    if (most >> BIT) > 0u {
        other = moved_left(far[BIT], by);
        differs = xor(near[BIT], other);
        sum[BIT] = xor(differs, carry);
        carry = xor(and(near[BIT], other), and(differs, carry));
    }
    #end
    return sum;
}

// From the sums of half of `width` columns, rounded down, to those of `width`.
fn widened(sums: Sums, columns: Sums, width: u32) -> Sums {
    let doubled = added(sums, sums, width / 2u, (width & ~1u) * SIDE);
    if width % 2u == 0u {
        return doubled;
    }
    return added(doubled, columns, width - 1u, width * SIDE);
}

fn counts_of(parts: Parts) -> Counts {
    var columns: Sums;
    #repeat BIT PART_BITS
    columns[BIT] = parts[BIT];
    #end
    var sums = columns;
    #repeat NTH DOUBLINGS
    sums = widened(sums, columns, SIDE >> (DOUBLINGS - 1u - NTH));
    #end
    var counts: Counts;
    #repeat BIT COUNT_BITS
    counts[BIT] = sums[BIT].left;
    #end
    return counts;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let stack = invocation(group, local, GROUP);
    if stack >= blocks.stacks {
        return;
    }
    let corner = block_corner(stack, 0u);
    var columns: Parts;
    for (var below = -i32(RANGE); below <= i32(RANGE); below++) {
        columns = exchanged(columns, load_row(corner, below), Wide());
    }
    for (var row = 0; row < i32(blocks.size.y); row++) {
        let counts = counts_of(columns);
        store(corner + vec2u(0u, u32(row)), is_born(counts), survives(counts));
        columns = exchanged(columns, load_row(corner, row + i32(RANGE) + 1), load_row(corner, row - i32(RANGE)));
    }
}
