// Measures how dense the cells in view typically are, from probes spread over it. One workgroup does it all.

#import cells
#import view/count

struct Probing { start: vec2u, size: vec2u }

@group(0) @binding(3) var<uniform> probing: Probing;
@group(0) @binding(4) var<storage, read_write> typical: vec4f;

const LANES = 64u;
const PROBES = 24u;
const PROBE_ROWS = 16u;
// The density of Life's ash. It stands in where the probes find little.
const USUAL = 0.03;

var<workgroup> sums: array<vec4f, LANES>;

// Each probe counts by its own density, so empty space has no say.
@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) index: u32) {
    var sum = vec4f(0.0);
    for (var probe = index * PROBES; probe < (index + 1u) * PROBES; probe++) {
        // Steps of the plastic number's powers cover a square evenly, in no rows that a pattern could match.
        let place = vec2u(fract(f32(probe) * vec2f(0.7548777, 0.5698403)) * vec2f(probing.size));
        let at = (probing.start + place) % vec2u(grid.width, grid.height);
        var counts = vec2u(0u);
        for (var row = 0u; row < PROBE_ROWS; row++) {
            counts += count(see(at.x / TEXEL, min(at.y + row, grid.height - 1u)), ALL);
        }
        let density = vec2f(counts) / f32(TEXEL * PROBE_ROWS);
        sum += vec4f(density * density, density);
    }
    sums[index] = sum;
    workgroupBarrier();
    if index > 0u { return; }
    sum = 16.0 * vec4f(USUAL * USUAL, USUAL * USUAL, USUAL, USUAL);
    for (var other = 0u; other < LANES; other++) {
        sum += sums[other];
    }
    typical = vec4f(sum.xy / sum.zw, (sum.w - 16.0 * USUAL) / sum.z, 0.0);
}
