// Puts the outer half of the fringe into the texels that the pass has made, which are `current` here. A shader
// cannot write the texture that it reads, so fringe/store does that.

#import fringe/layout

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = run_of(invocation(group, local, GROUP), grid.columns, 1u);
    let mended = mended_cells(run.column, run.top);
    for (var plane = 0u; plane < select(0u, grid.planes, run.top < run.bottom && any(mended != NONE)); plane++) {
        var cells = NONE;
        for (var word = 4u * run.column; word < min(4u * run.column + 4u, words_across()); word++) {
            let at = slot(words_across(), word, run.top);
            if at != NOT_HELD {
                cells |= interleaved_bytes(before[at * grid.planes + plane]) << vec4u(word % 4u * 8u);
            }
        }
        cells = (cells & mended) | (load_texel(run.column, run.top, plane) & ~mended);
        let first = 4u * (slot(grid.columns, run.column, run.top) * grid.planes + plane);
        after[first] = cells.x;
        after[first + 1u] = cells.y;
        after[first + 2u] = cells.z;
        after[first + 3u] = cells.w;
    }
}
