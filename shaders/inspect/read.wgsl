// Lays cells out for the host.

#import cells
#import inspect/area

// For each 128 cells of each row and each bit plane, those cells in plain order.
@group(0) @binding(3) var<storage, read_write> plain: array<vec4u>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let share = share_of(index, 1u);
    if share.top >= share.bottom { return; }
    for (var plane = 0u; plane < grid.planes; plane++) {
        let cells = load_share(share, share.top, plane);
        plain[index * grid.planes + plane] = vec4u(
            plain_word(cells),
            plain_word(cells >> vec4u(8u)),
            plain_word(cells >> vec4u(16u)),
            plain_word(cells >> vec4u(24u)),
        );
    }
}
