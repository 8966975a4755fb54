// Lists the cells of the envelope that have none near them earlier in reading order. The first cell of every
// cluster is among those. An invocation takes a word.

#import census/tile
#const JOINS_CORNERS

fn within_one(words: vec3u) -> u32 {
    return from_west(words, 1u) | words.y | from_east(words, 1u);
}

fn two_away(words: vec3u) -> u32 {
    return from_west(words, 2u) | from_east(words, 2u);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let column = index % tile.row_words;
    let at = vec2u(32u * column, index / tile.row_words);
    if any(at + tile.reach < vec2u(MARGIN)) || any(at >= tile.size + MARGIN + tile.reach) { return; }

    let own = three_words(ENVELOPE, column, at.y);
    let above = three_words(ENVELOPE, column, at.y - 1u);
    let far_above = three_words(ENVELOPE, column, at.y - 2u);
    var earlier = from_west(own, 1u) | from_west(own, 2u) | within_one(above) | two_away(above) | within_one(far_above);
    if JOINS_CORNERS { earlier |= two_away(far_above); }
    for (var left = own.y & ~earlier; left != 0u; left &= left - 1u) {
        candidates[atomicAdd(&counts.candidates, 1u)] = (at.x + firstTrailingBit(left)) | (at.y << 14u);
    }
}
