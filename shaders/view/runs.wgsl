// Samples a view whose pixels each cover a few cells, weighing every cell by how much of it lies under
// the pixel. An invocation takes a run of four pixels, which share their loads.

#import cells
#import view/count
#import view/sample
#const COMPARES
#const RUN

// The pixels to sample.
struct Sampled { start: vec2u, end: vec2u }

@group(0) @binding(12) var<uniform> sampled: Sampled;

// The 32 cells of a texel from `start`, a multiple of 4. Cell n is bit n / 4 of byte n % 4.
fn stretch(cells: vec4u, start: u32) -> u32 {
    return total(((cells >> vec4u(start / 4u)) & vec4u(0xffu)) << vec4u(0u, 8u, 16u, 24u));
}

fn cell_of_stretch(n: vec4u) -> vec4u {
    return vec4u(1u) << (n % 4u * 8u + n / 4u);
}

fn cells_before(n: vec4u) -> vec4u {
    let bytes = vec4u(0x01010101u);
    return (bytes << (n / 4u)) - bytes + ((bytes & ((vec4u(1u) << (n % 4u * 8u)) - 1u)) << (n / 4u));
}

// What each pixel takes of a stretch: some whole cells, less a share of the first, plus a share of the next.
struct Shares { whole: vec4u, first: vec4u, next: vec4u, of_first: vec4f, of_next: vec4f }

fn shares_between(left: vec4f, right: vec4f) -> Shares {
    let first = vec4u(left);
    let next = vec4u(right);
    return Shares(cells_before(next) & ~cells_before(first), cell_of_stretch(first), cell_of_stretch(next), fract(left), fract(right));
}

fn weigh(cells: u32, shares: Shares) -> vec4f {
    let less = select(shares.of_first, vec4f(0.0), (vec4u(cells) & shares.first) == NONE);
    let more = select(shares.of_next, vec4f(0.0), (vec4u(cells) & shares.next) == NONE);
    return vec4f(vec4i(countOneBits(vec4u(cells) & shares.whole))) - less + more;
}

// Neighbouring lanes lie above each other, so that they cross the ends of texels together.
@compute @workgroup_size(8, 8)
fn sample_runs(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let first = sampled.start + (group.xy * 8u + local.yx) * vec2u(RUN, 1u);
    if any(first >= sampled.end) { return; }
    let rows = box_of(first);

    // The pixels' sides, counted from the cell in which the run starts.
    let near = sampling.fraction.x + f32(first.x) * sampling.cells_per_sample;
    let start = sampling.origin.x + i32(near);
    let lowest = vec4f(f32(sampling.visible_start.x - start));
    let highest = vec4f(f32(sampling.visible_end.x - start));
    let left = clamp(fract(near) + vec4f(0.0, 1.0, 2.0, 3.0) * sampling.cells_per_sample, lowest, highest);
    let right = clamp(fract(near) + vec4f(1.0, 2.0, 3.0, 4.0) * sampling.cells_per_sample, lowest, highest);

    var occupied = vec4f(0.0);
    var changed = vec4f(0.0);
    var x = rows.start.x;
    for (var done = floor(left.x); done < right.w && left.x < right.w;) {
        let skipped = x % 4u;
        let taken = min(min(32u - skipped, TEXEL - x % TEXEL), grid.width - x);
        let length = vec4f(f32(taken));
        let shares = shares_between(clamp(left - done, vec4f(0.0), length) + f32(skipped), clamp(right - done, vec4f(0.0), length) + f32(skipped));
        for (var row = 0u; row < rows.size.y; row++) {
            let seen = see(x / TEXEL, wrap_once(rows.start.y + row, grid.height));
            let weight = 1.0 - select(0.0, rows.before.y, row == 0u) - select(0.0, rows.after.y, row + 1u == rows.size.y);
            occupied += weight * weigh(stretch(seen.occupied, x % TEXEL - skipped), shares);
            if COMPARES { changed += weight * weigh(stretch(seen.changed, x % TEXEL - skipped), shares); }
        }
        done += f32(taken);
        x = wrap_once(x + taken, grid.width);
    }

    let widths = right - left;
    #repeat PIXEL RUN
    finish_density(first + vec2u(PIXEL, 0u), with_width(rows, widths[PIXEL]), vec2f(occupied[PIXEL], changed[PIXEL]));
    #end
}

fn with_width(box: Box, width: f32) -> Box {
    return Box(box.start, vec2u(u32(ceil(width)), box.size.y), vec2f(0.0, box.before.y), vec2f(ceil(width) - width, box.after.y));
}
