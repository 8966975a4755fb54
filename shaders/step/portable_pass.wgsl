// A dense pass of the portable kernel: an invocation for each column of each strip.

#import cells
#import step/band
#import host/walk
#const GROUP

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let strip = index / grid.columns;
    if strip >= band.count { return; }
    walk(lane_for(index % grid.columns), (band.first + strip) * band.strip_rows, band.strip_rows);
}
