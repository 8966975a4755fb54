-- Runs the world, and throws a glider wherever you click. Space turns the next one, and Escape ends it.
local g = golly()

local glider = g.parse("bo$2bo$3o!", -1, -1)
g.show("Click to throw a glider. Space turns the next one.")
while true do
    local event = g.getevent()
    local x, y = event:match("^click (%S+) (%S+) left")
    if x then
        g.putcells(glider, x, y)
    elseif event == "key space none" then
        glider = g.transform(glider, 0, 0, 0, -1, 1, 0)
    elseif event ~= "" then
        g.doevent(event)
    else
        g.run(1)
        g.update()
        g.sleep(15)
    end
end
