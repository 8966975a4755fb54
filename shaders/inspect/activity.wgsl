// Divides the grid into REGIONS by REGIONS parts, and finds in each a cell that differs between the two textures.

#import cells
#import inspect/area
#const BLOCK_ROWS
#const REGIONS

struct Sighting { is_found: atomic<u32>, x: u32, y: u32 }

@group(0) @binding(3) var<storage, read_write> sightings: array<Sighting>;
@group(0) @binding(4) var other: texture_2d_array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let share = share_of(invocation(group, local, GROUP), BLOCK_ROWS);
    let column = share.left / TEXEL;
    for (var y = share.top; y < share.bottom; y++) {
        var changed = NONE;
        for (var plane = 0u; plane < grid.planes; plane++) {
            changed |= load_texel(column, y, plane) ^ load_from(other, column, y, plane);
        }
        if all(changed == NONE) { continue; }

        let region = vec2u(share.left, share.top) * REGIONS / area.size;
        let index = region.y * REGIONS + region.x;
        // Whoever arrives first writes the place.
        if atomicExchange(&sightings[index].is_found, 1u) == 0u {
            sightings[index].x = share.left + first_and_last(changed).x;
            sightings[index].y = y;
        }
        return;
    }
}
