// What the logic of a rule works on: many cells at once, one in each bit.

alias Word = vec4u;

struct Pair { upper: Word, lower: Word }
