// Runs before each sparse pass: the tiles that were woken become its work.

#import step/band
#import step/work_list
#const GROUP

@group(0) @binding(3) var<storage, read_write> work: WorkList;
@group(0) @binding(4) var<storage, read_write> dispatch: array<u32, 3>;

@compute @workgroup_size(1)
fn main() {
    work.header.pass_number += 1u;
    work.header.awake = select(atomicExchange(&work.header.woken, 0u), tile_count(), work.header.pass_number == 1u);
    let groups = (work.header.awake + band.bands * GROUP - 1u) / (band.bands * GROUP);
    work.header.band_tiles = groups * GROUP;
    dispatch = array(groups, 1u, 1u);
}
