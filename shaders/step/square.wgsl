// The states of 32 cells and of their neighbours, for the shaders that take one generation at a time.
// Each module that can stand for host/square has a function `next_word` of this.

#import step/states

// A cell and its eight neighbours, row by row from the top left.
alias Square = array<State, 9>;
