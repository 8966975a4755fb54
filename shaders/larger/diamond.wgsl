// Steps a diamond of modest range. An invocation walks down a block that is one texel wide. As a diamond moves down a
// row, it gains the cells along its two lower sides and loses those along its two upper ones:
//
//       t            Sides that are parallel share a number: the live cells at + less those at -. Each side has two
//     -   -          ends, so from row to row that number slides along its diagonal and changes by four cells.
//   -   .   -
//   +   .   +        Both numbers take t away, and neither adds b, so t and b are added to the count.
//     +   +
//       b

#import larger/blocks
#import larger/load
#import larger/sliced
#import larger/store
#import host/limits
#const RANGE
#const PART_BITS
#const COUNT_BITS

// The block's texel, and the cells within range of it in the two beside it.
struct Row { left: vec4u, own: vec4u, right: vec4u }

struct Diamonds {
    counts: Counts,
    // Signed. The first slides right, from the texel before the block's, and the second left, from the one after.
    falling: Parts,
    rising: Parts,
}

// The walk starts with no cells, so rows that are out of range of the block's first are left out.
fn load_row(corner: vec2u, below: i32) -> Row {
    if below < -i32(RANGE) { return Row(); }
    let place = vec2i(corner) + vec2i(0, below);
    let left = shift_right(live_from(place - vec2i(i32(RANGE), 0), RANGE), TEXEL - RANGE);
    return Row(left, live_from(place, TEXEL), live_from(place + vec2i(i32(TEXEL), 0), RANGE));
}

// Adds a signed number, and one more where `cells` live.
fn plus(counts: Counts, parts: Parts, is_left: bool, cells: vec4u) -> Counts {
    var sum: Counts;
    var carry = cells;
    var digit: vec4u;
    const SIGN = PART_BITS - 1u;
    #repeat BIT COUNT_BITS
    digit = select(parts[min(BIT, SIGN)].right, parts[min(BIT, SIGN)].left, is_left);
    sum[BIT] = counts[BIT] ^ digit ^ carry;
    carry = (counts[BIT] & digit) | ((counts[BIT] ^ digit) & carry);
    #end
    return sum;
}

fn moved_down(before: Diamonds, top: Row, middle: Row, bottom: Row) -> Diamonds {
    var next: Diamonds;
    next.counts = plus(plus(before.counts, before.falling, false, bottom.own), before.rising, true, top.own);

    let west = Wide(middle.left, middle.own);
    let east = Wide(middle.own, middle.right);
    let further_east = Wide(moved_left(west, RANGE + 1u).left, moved_left(east, RANGE + 1u).left);
    let further_west = Wide(moved_right(west, RANGE + 1u).right, moved_right(east, RANGE + 1u).right);
    var falling = exchanged(before.falling, Wide(bottom.left, bottom.own), moved_right(west, RANGE));
    falling = exchanged(falling, Wide(top.left, top.own), further_east);
    var rising = exchanged(before.rising, Wide(bottom.own, bottom.right), moved_left(east, RANGE));
    rising = exchanged(rising, Wide(top.own, top.right), further_west);
    #repeat BIT PART_BITS
    next.falling[BIT] = moved_right(falling[BIT], 1u);
    next.rising[BIT] = moved_left(rising[BIT], 1u);
    #end
    return next;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let stack = invocation(group, local, GROUP);
    if stack >= blocks.stacks {
        return;
    }
    let corner = block_corner(stack, 0u);
    var diamonds: Diamonds;
    for (var row = -2 * i32(RANGE); row < 0; row++) {
        diamonds = moved_down(diamonds, Row(), load_row(corner, row), load_row(corner, row + i32(RANGE)));
    }
    for (var row = 0; row < i32(blocks.size.y); row++) {
        let top = load_row(corner, row - i32(RANGE) - 1);
        diamonds = moved_down(diamonds, top, load_row(corner, row), load_row(corner, row + i32(RANGE)));
        store(corner + vec2u(0u, u32(row)), is_born(diamonds.counts), survives(diamonds.counts));
    }
}
