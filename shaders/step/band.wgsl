// The part of a pass that one dispatch does.

struct Band {
    first: u32,       // the first strip; in a sparse pass, the number of this band
    count: u32,       // strips
    strip_rows: u32,
    bands: u32,       // in the whole pass
    generations: u32, // of step/workgroup_pass
    one: u32,         // 1, which no compiler can know
}

@group(0) @binding(2) var<uniform> band: Band;
