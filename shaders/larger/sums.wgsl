// The buffer that blocks are copied into and summed in.

#import larger/blocks

// The numbers lie column by column, so that invocations for neighbouring rows touch neighbouring words.
@group(0) @binding(3) var<storage, read_write> sums: array<u32>;

fn sum_index(stack: u32, x: u32, y: u32) -> u32 {
    return (stack * blocks.padded.x + x) * blocks.padded.y + y;
}
