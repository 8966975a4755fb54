// Writes the texels that fringe/merge has made.

#import fringe/layout

@group(0) @binding(5) var next: texture_storage_2d_array<rgba32uint, write>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = run_of(invocation(group, local, GROUP), grid.columns, 1u);
    let is_mended = run.top < run.bottom && any(mended_cells(run.column, run.top) != NONE);
    for (var plane = 0u; plane < select(0u, grid.planes, is_mended); plane++) {
        let first = 4u * (slot(grid.columns, run.column, run.top) * grid.planes + plane);
        let at = address(grid, run.column, run.top, plane);
        textureStore(next, at.xy, at.z, vec4u(before[first], before[first + 1u], before[first + 2u], before[first + 3u]));
    }
}
