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
    var x = box.start.x;
    for (var done = 0u; done < box.size.x;) {
        let start = x % TEXEL;
        let taken = min(min(TEXEL - start, grid.width - x), box.size.x - done);
        let whole = cells_between(start, start + taken);
        let first = select(NONE, cells_between(start, start + 1u), done == 0u);
        let last = select(NONE, cells_between(start + taken - 1u, start + taken), done + taken == box.size.x);
        for (var row = 0u; row < box.size.y; row++) {
            let weight = 1.0 - select(0.0, box.before.y, row == 0u) - select(0.0, box.after.y, row + 1u == box.size.y);
            let y = wrap_once(box.start.y + row, grid.height);
            sum += weight * summed_colours(x / TEXEL, y, whole, first, last, vec2f(box.before.x, box.after.x));
        }
        done += taken;
        x = wrap_once(x + taken, grid.width);
    }
    finish_sums(id.xy, box, sum);
}
