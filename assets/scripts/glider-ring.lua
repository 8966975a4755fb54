-- Puts gliders on a circle, each flying towards the middle.
local g = golly()
local count = tonumber(g.getstring("How many gliders?", "24"))
local glider = g.parse("bo$2bo$3o!") -- It flies right and down.

g.new("A ring of gliders")
g.setrule("B3/S23")
for number = 1, count do
    local angle, radius = 2 * math.pi * number / count, 3 * count
    local x, y = math.floor(radius * math.cos(angle)), math.floor(radius * math.sin(angle))
    g.putcells(glider, x, y, x > 0 and -1 or 1, 0, 0, y > 0 and -1 or 1)
end
g.fit()
