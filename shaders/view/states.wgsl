// Samples a view whose pixels each cover a few cells, under a rule whose states have colours.

#import cells
#import view/rule
#import view/sample

@compute @workgroup_size(8, 8)
fn sample_states(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sampling.size) {
        return;
    }
    let box = box_of(id.xy);
    var sum = vec4f(0.0);
    let overhang = vec2f(box.before.x, box.after.x);
    for (var done = 0u; done < box.size.x;) {
        let slice = slice_of(box, done);
        for (var row = 0u; row < box.size.y; row++) {
            let y = wrap_once(box.start.y + row, grid.height);
            sum += row_weight(box, row) * summed_colours(slice.column, y, slice.whole, slice.first, slice.last, overhang);
        }
        done += slice.width;
    }
    finish_sums(id.xy, box, sum);
}
