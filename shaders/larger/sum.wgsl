// Makes each number the sum of those up to it along one direction. A slanted line that leaves the block comes
// in again on the other side, which does no harm: only differences along a line are ever used.

#import larger/sums
#const NUMBERS_A_TURN

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let index = invocation(group, local, GROUP);
    let goes_down = blocks.direction.x == 0;
    let lines = select(blocks.padded.y, blocks.padded.x, goes_down);
    if index >= lines * blocks.stacks {
        return;
    }
    var place = select(vec2u(0u, index % lines), vec2u(index % lines, 0u), goes_down);
    let stack = index / lines;
    var sum = 0u;
    // Four at a time, so that a GPU waits for their loads together.
    for (var done = 0u; done < select(blocks.padded.x, blocks.padded.y, goes_down); done += 4u) {
        var at = NONE;
        #repeat NTH NUMBERS_A_TURN
        at[NTH] = sum_index(stack, place.x, place.y);
        place += vec2u(blocks.direction);
        place.y = select(wrap_once(place.y, blocks.padded.y), blocks.padded.y - 1u, place.y == 0xffffffffu);
        #end
        let numbers = vec4u(sums[at.x], sums[at.y], sums[at.z], sums[at.w]);
        #repeat NTH NUMBERS_A_TURN
        sum += numbers[NTH];
        sums[at[NTH]] = sum;
        #end
    }
}
