// What the logic of a rule works on: many cells at once, one in each bit. `Word` is a vector of as
// many 32-bit words as a lane holds of a row.

#import host/word

struct Pair { upper: Word, lower: Word }
