// Stands for host/word where the logic works on 32 cells at a time.

alias Word = u32;

// Where the cells of a word lie in plain order.
const ODD_COLUMNS = 0xaaaaaaaau;
