// A dense pass of the subgroup kernel: a row of workgroups for each strip.

#import cells
#import step/band
#import step/edges
#import step/ring
#import step/subgroup
#import step/walk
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
    // A subgroup that reaches just round the torus closes on itself, and needs no halo.
    let has_halo = BOUNDED || ring() != lanes;
    let first = (group.x * subgroups + subgroup) * (lanes - u32(has_halo));
    if first >= grid.columns { return; }

    var lane: Lane;
    lane.column = (first + index) % ring();
    lane.is_halo = has_halo && index == lanes - 1u;
    lane.writes = !lane.is_halo && first + index < grid.columns;
    lane.halo_column = (first + ring() - 1u) % ring();
    lane.left = (index + lanes - 1u) % lanes;
    lane.right = (index + 1u) % lanes;
    lane.inside = inside_columns(first + index);
    if lane.is_halo {
        lane.inside = (lane.inside & LOW_HALF) | (inside_columns(first - 1u) & ~LOW_HALF);
    }
    walk(lane, (band.first + group.y) * band.strip_rows);
}
