// Steps a tile's copy twice. An invocation takes a word of two rows.

#import census/tile
#import host/rule

fn row_at(bitmap: u32, column: u32, y: u32) -> Row {
    let words = three_words(bitmap, column, y);
    return make_row(from_west(words, 1u), words.y, from_east(words, 1u));
}

fn stepped(bitmap: u32, column: u32, y: u32) -> vec2u {
    let pair = evolve(row_at(bitmap, column, y - 1u), row_at(bitmap, column, y), row_at(bitmap, column, y + 1u), row_at(bitmap, column, y + 2u), false);
    return vec2u(pair.upper, pair.lower);
}

fn two_rows(bitmap: u32, column: u32, y: u32) -> vec2u {
    return vec2u(word_at(bitmap, column, y), word_at(bitmap, column, y + 1u));
}

fn store(bitmap: u32, column: u32, y: u32, rows: vec2u) {
    bitmaps[word_index(bitmap, column, y)] = rows.x;
    bitmaps[word_index(bitmap, column, y + 1u)] = rows.y;
}

@compute @workgroup_size(GROUP)
fn first_step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let column = index % tile.row_words;
    let y = index / tile.row_words * 2u;
    if y >= tile.rows { return; }
    store(NEXT, column, y, stepped(NOW, column, y));
}

@compute @workgroup_size(GROUP)
fn second_step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let column = index % tile.row_words;
    let y = index / tile.row_words * 2u;
    if y >= tile.rows { return; }
    let now = two_rows(NOW, column, y);
    let later = stepped(NEXT, column, y);
    store(ENVELOPE, column, y, now | two_rows(NEXT, column, y) | later);
    store(RESTLESS, column, y, now ^ later);
}
