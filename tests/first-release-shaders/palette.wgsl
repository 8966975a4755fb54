// A theme's colours, in sRGB.

struct Palette {
    ground: vec4f,
    outside: vec4f,   // beyond the grid
    young: vec4f,     // and every live cell, in a theme without ages
    mature: vec4f,
    old: vec4f,
    trail: vec4f,     // its alpha is 1 in a theme with ages and trails, and 0 otherwise
    dying: vec4f,
    ash: vec4f,
    changing: vec4f,
    lines: vec4f,
    seam: vec4f,
}
