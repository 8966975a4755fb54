// Walks a decision tree. Its first levels are merged into one, at the start of the table, which the states of the
// first places index together.

#const MERGED_PLACES
#const PLANES
#const WALKED_PLACES

fn look_up(cells: Cells) -> vec4u {
    var index = vec4u(0u);
    #repeat NTH MERGED_PLACES
    index = (index << vec4u(PLANES)) | cells[NTH];
    #end
    var entry = entries(index);
    #repeat NTH WALKED_PLACES
    entry = entries(entry + cells[MERGED_PLACES + NTH]);
    #end
    return entry;
}
