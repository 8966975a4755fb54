// Stands for host/word where the logic works on 32 cells at a time.

alias Word = u32;
