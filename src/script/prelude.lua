-- Runs before a Lua script, and makes the standard library behave as it does in Golly.
-- It returns the function that starts the script.
local commands, program = ...
local as_text, is_overdue = program.as_text, program.is_overdue

function golly()
    local copy = {}
    for name, command in pairs(commands) do copy[name] = command end
    return copy
end

local open_pattern = commands.open
function commands.open(path, ...)
    if tostring(path):lower():find("%.lua$") then dofile(path) else open_pattern(path, ...) end
end

-- The host's errors are objects, and scripts expect strings. One that the user has stopped cannot catch that for ever.
local function caught(succeeded, ...)
    if succeeded then return true, ... end
    if is_overdue() then error((...), 0) end
    return false, as_text((...))
end

local plain_pcall, plain_xpcall, plain_resume = pcall, xpcall, coroutine.resume
function pcall(...) return caught(plain_pcall(...)) end
function coroutine.resume(...) return caught(plain_resume(...)) end
function xpcall(work, handler, ...)
    return caught(plain_xpcall(work, function(problem)
        if is_overdue() then return problem end
        return handler(as_text(problem))
    end, ...))
end

-- The program has its world still to save.
function os.exit(status)
    if status == nil or status == true or status == 0 then commands.exit() end
    error("the script has exited with the status " .. tostring(status), 2)
end

-- Lua's own cannot be stopped.
function os.execute(line)
    if line == nil then return true end
    io.stdout:flush()
    local status = program.execute(line)
    return status == 0 or nil, status and "exit" or "signal", status or 0
end

-- In a window, what goes to the standard streams is shown there, and nothing can be typed.
if program.print then
    local methods, plain_write = getmetatable(io.stdout).__index, io.stdout.write
    function methods.write(file, ...)
        if file ~= io.stdout and file ~= io.stderr then return plain_write(file, ...) end
        program.print(table.concat({ ... }))
        return file
    end
    function io.write(...) return io.output():write(...) end
    function print(...)
        local parts = table.pack(...)
        for index = 1, parts.n do parts[index] = tostring(parts[index]) end
        program.print(table.concat(parts, "\t") .. "\n")
    end
    io.stdin = io.tmpfile()
    io.input(io.stdin)
end

return function(script, modules)
    package.path = "./?.lua;./?/init.lua;" .. (modules and modules .. "/?.lua;" .. modules .. "/?/init.lua;" or "")
        .. package.path
    local _ <close> = setmetatable({}, { __close = function() io.stdout:flush() end })
    local chunk, problem = loadfile(script, "t")
    if not chunk then error(problem, 0) end
    chunk()
end
