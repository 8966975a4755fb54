// Sets or clears the cells that the host has marked.

#import cells
#import edit/region

struct StampParameters { erases: u32 }

@group(0) @binding(5) var<uniform> stamping: StampParameters;
// For each texel of the rectangle and each bit plane, 128 cells in plain order.
@group(0) @binding(6) var<storage, read> marks: array<vec4u>;

fn load_marks(index: u32, plane: u32) -> vec4u {
    let plain = marks[index * next_grid.planes + plane];
    return interleaved_bytes(plain.x) | (interleaved_bytes(plain.y) << vec4u(8u))
        | (interleaved_bytes(plain.z) << vec4u(16u)) | (interleaved_bytes(plain.w) << vec4u(24u));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let destination = destination_of(group, local);
    if !destination.exists { return; }
    var marked = NONE;
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        marked |= load_marks(destination.number, plane);
    }
    for (var plane = 0u; plane < next_grid.planes; plane++) {
        store(destination, plane, select(load_marks(destination.number, plane), NONE, stamping.erases != 0u), marked);
    }
}
