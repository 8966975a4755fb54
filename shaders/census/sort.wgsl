// Floods the cluster of each candidate. One that is small and quiet is written out with its shape, and
// any other is left to the host.

#import census/tile
#const INVOCATIONS
#const JOINS_CORNERS
#const ROWS

// The flood has ROWS rows of one word, with the candidate here. A small cluster has two empty rows above and below.
const OWN_ROW = 2u;
const OWN_BIT = 12u;

// `place` also has, in its top four bits, how far the shape starts to the west of it.
struct SmallCluster { place: u32, upper_rows: u32, lower_rows: u32 }

@group(0) @binding(6) var<storage, read_write> small: array<SmallCluster>;
@group(0) @binding(7) var<storage, read_write> leftovers: array<u32>;

fn row_from(bitmap: u32, x: u32, y: u32) -> u32 {
    let index = word_index(bitmap, x / 32u, y);
    return (bitmaps[index] >> (x % 32u)) | ((bitmaps[index + 1u] << 1u) << (31u - x % 32u));
}

fn spread(row: u32) -> u32 {
    return row | (row << 1u) | (row >> 1u);
}

fn flood_cluster(place: u32) {
    let at = vec2u(place & 0x3fffu, place >> 14u);
    let corner = at - vec2u(OWN_BIT, OWN_ROW);
    var envelope: array<u32, ROWS>;
    #repeat NTH ROWS
    envelope[NTH] = row_from(ENVELOPE, corner.x, corner.y + NTH);
    #end

    // Row n of the cluster is at n + 2, between rows that stay empty.
    var cluster: array<u32, ROWS + 4u>;
    cluster[OWN_ROW + 2u] = 1u << OWN_BIT;
    var far: u32;
    var reached: u32;
    for (var added = 1u; added != 0u;) {
        added = 0u;
        #repeat NTH ROWS
        far = cluster[NTH] | cluster[NTH + 4u];
        reached = spread(spread(cluster[NTH + 1u] | cluster[NTH + 2u] | cluster[NTH + 3u] | select(0u, far, JOINS_CORNERS)) | far) & envelope[NTH];
        added |= reached ^ cluster[NTH + 2u];
        cluster[NTH + 2u] = reached;
        #end
    }
    if (cluster[2] | cluster[3] | (cluster[OWN_ROW + 2u] & ((1u << OWN_BIT) - 1u))) != 0u { return; }

    var columns = 0u;
    var restless = 0u;
    #repeat NTH ROWS
    columns |= cluster[NTH + 2u];
    if NTH >= OWN_ROW && NTH < OWN_ROW + 8u { restless |= cluster[NTH + 2u] & row_from(RESTLESS, corner.x, corner.y + NTH); }
    #end
    let left = firstTrailingBit(columns);
    if (restless | (columns >> left >> 8u) | cluster[ROWS] | cluster[ROWS + 1u]) != 0u {
        leftovers[atomicAdd(&counts.leftovers, 1u)] = place;
    } else if all(at - MARGIN < tile.size) {
        var shape = vec2u(0u);
        #repeat NTH ROWS
        if NTH >= OWN_ROW && NTH < OWN_ROW + 8u {
            shape[(NTH + 8u - OWN_ROW) % 8u / 4u] |= ((cluster[NTH + 2u] & row_from(NOW, corner.x, corner.y + NTH)) >> left) << ((NTH + 8u - OWN_ROW) % 4u * 8u);
        }
        #end
        small[atomicAdd(&counts.small, 1u)] = SmallCluster(place | ((OWN_BIT - left) << 28u), shape.x, shape.y);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var index = id.x; index < atomicLoad(&counts.candidates); index += INVOCATIONS) {
        flood_cluster(candidates[index]);
    }
}
