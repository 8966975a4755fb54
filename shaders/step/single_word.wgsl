// Stands for host/word where the logic works on 32 cells at a time.

alias Word = u32;

// Where the cells of a word lie in plain order.
fn odd_columns() -> Word {
    return 0xaaaaaaaau;
}
