// Steps a tile's copy twice. An invocation takes a word of two rows.

#import census/tile
#import host/rule

fn row_at(bitmap: u32, column: u32, y: u32) -> Row {
    let words = three_words(bitmap, column, y);
    return make_row(from_west(words, 1u), words.y, from_east(words, 1u));
}

fn stepped(bitmap: u32, column: u32, y: u32) -> vec2u {
    let pair = evolve(row_at(bitmap, column, y - 1u), row_at(bitmap, column, y), row_at(bitmap, column, y + 1u), row_at(bitmap, column, y + 2u), 0u, false);
    return vec2u(pair.upper, pair.lower);
}

fn two_rows(bitmap: u32, column: u32, y: u32) -> vec2u {
    return vec2u(word_at(bitmap, column, y), word_at(bitmap, column, y + 1u));
}

fn store(bitmap: u32, column: u32, y: u32, rows: vec2u) {
    bitmaps[word_index(bitmap, column, y)] = rows.x;
    bitmaps[word_index(bitmap, column, y + 1u)] = rows.y;
}

// An invocation's column of words, and the upper of its rows.
fn place_of(group: vec3u, local: u32) -> vec2u {
    let index = invocation(group, local, GROUP);
    return vec2u(index % tile.row_words, index / tile.row_words * 2u);
}

@compute @workgroup_size(GROUP)
fn first_step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = place_of(group, local);
    if at.y >= tile.rows { return; }
    store(NEXT, at.x, at.y, stepped(NOW, at.x, at.y));
}

@compute @workgroup_size(GROUP)
fn second_step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = place_of(group, local);
    if at.y >= tile.rows { return; }
    let now = two_rows(NOW, at.x, at.y);
    let later = stepped(NEXT, at.x, at.y);
    store(ENVELOPE, at.x, at.y, now | two_rows(NEXT, at.x, at.y) | later);
    store(RESTLESS, at.x, at.y, now ^ later);
}
