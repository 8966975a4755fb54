// The texture that a pass writes.

#import cells

@group(0) @binding(3) var next: texture_storage_2d_array<rgba32uint, write>;

fn store_texel(column: u32, y: u32, plane: u32, cells: vec4u) {
    let at = address(grid, column, y, plane);
    textureStore(next, at.xy, at.z, cells);
}
