-- Tries small random soups, and leaves the one that took the longest to settle.
local g = golly()
local soups = tonumber(g.getstring("How many soups?", "1000"))
local SIDE, STRIDE, LONGEST = 8, 12, 30000

-- Ash and the ships that leave it have the same population every twelve generations.
local function lifespan()
    local population, steady = g.getpop(), 0
    for generation = STRIDE, LONGEST, STRIDE do
        g.run(STRIDE)
        steady = g.getpop() == population and steady + 1 or 0
        population = g.getpop()
        if steady == 10 then return generation - steady * STRIDE end
    end
    return 0
end

local best, record = {}, -1
g.new("Soup")
g.setrule("B3/S23")
for _ = 1, soups do
    g.new("Soup")
    g.select({ 0, 0, SIDE, SIDE })
    g.randfill(50)
    local cells = g.getcells(g.getselrect())
    local generations = lifespan()
    if generations > record then
        best, record = cells, generations
        g.show("The longest so far lasts about " .. record .. " generations.")
    end
end
g.new("The longest-lived soup")
g.putcells(best)
g.fit()
print(record)
