// A dense pass of the subgroup kernel: a row of workgroups for each strip.

#import cells
#import step/band
#import step/ring
#import step/subgroup
#import step/walk
#import host/texel
#const BOUNDED
#const GROUP

// The dispatch allows for the smallest subgroups; with larger ones, the surplus returns at once.
@compute @workgroup_size(GROUP)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) lanes: u32,
    @builtin(subgroup_invocation_id) index: u32,
) {
    let texels = lanes / LANES_PER_TEXEL;
    let texel = index / LANES_PER_TEXEL;
    // A subgroup that reaches just round the torus closes on itself, and needs no halo.
    let has_halo = BOUNDED || ring() != texels;
    let first = (group.x * subgroups + subgroup) * (texels - u32(has_halo));
    if first >= grid.columns { return; }

    var lane: Lane;
    lane.index = index;
    lane.column = (first + texel) % ring();
    let is_halo = has_halo && texel == texels - 1u;
    lane.writes = !is_halo && first + texel < grid.columns && index % LANES_PER_TEXEL == 0u;
    lane.left = (index + lanes - 1u) % lanes;
    lane.right = (index + 1u) % lanes;
    lane = with_sources(lane, is_halo, (first + ring() - 1u) % ring());
    lane.inside = cells_inside(lane, first + texel, first);
    walk(lane, (band.first + group.y) * band.strip_rows, band.strip_rows);
}
