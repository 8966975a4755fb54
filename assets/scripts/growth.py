"""Prints the population and the size of the pattern at each power of ten, as CSV."""

import golly as g

powers = int(g.getstring("Up to which power of ten?", "6"))
start = int(g.getgen())
print("generation,population,width,height")
for power in range(powers + 1):
    g.run(start + 10**power - int(g.getgen()))
    width, height = g.getrect()[2:] or (0, 0)
    print(g.getgen(), g.getpop(), width, height, sep=",")
