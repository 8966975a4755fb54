// Copies the fringe out of the grid.

#import fringe/layout

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = run_of(invocation(group, local, GROUP), words_across(), fringe.run_rows);
    for (var y = run.top; y < run.bottom; y++) {
        for (var plane = 0u; plane < grid.planes; plane++) {
            let cells = load_texel(run.column / 4u, y, plane) >> vec4u(run.column % 4u * 8u);
            after[slot(words_across(), run.column, y) * grid.planes + plane] = plain_word(cells);
        }
    }
}
