"""Runs a script with a `golly` module whose commands go to torus-life, the parent process.

Its arguments are the names of the commands, the script, and any folder of modules.
"""

import gc
import io
import json
import operator
import os
import runpy
import signal
import sys
import threading
import time
import traceback
import types
from typing import Any, Callable, Dict, List, Optional, Tuple

TILE = 64
MAX_TILES = 4096
MAX_WAITING_NUMBERS = 30000
PLANE = 1 << 60
# These change neither the cells nor the rule nor the current layer, so what is known of those still holds.
HARMLESS = set(
    "show update getevent getkey doevent sleep getxy getpop getgen getrect getcells empty millisecs hash".split()
)


class Channel:
    """The pipes to the host. They start as standard input and output, which nothing else may then use."""

    def __init__(self) -> None:
        self.replies = os.fdopen(os.dup(0), "rb")
        self.requests = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        # The x, y and state of cells that have been set. A round trip for each would take a hundred times as long.
        self.waiting_cells: List[int] = []
        self.has_exited = False

    def send(self, kind: str, contents: Any) -> None:
        line = json.dumps({kind: contents}, default=plain, allow_nan=False)
        self.send_cells()
        self.requests.write(line.encode() + b"\n")
        self.requests.flush()

    def send_cells(self) -> None:
        if self.waiting_cells:
            self.requests.write(json.dumps({"set_cells": self.waiting_cells}).encode() + b"\n")
            self.requests.flush()
            self.waiting_cells.clear()

    def call(self, name: str, *arguments: Any) -> List[Any]:
        self.send("call", [name, [checked(name, argument) for argument in arguments]])
        reply = json.loads(self.replies.readline())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        if "exit" in reply:
            self.has_exited = True
            raise KeyboardInterrupt
        return list(reply["values"])


def plain(value: Any) -> int:
    """Lets integers of other libraries pass."""
    return operator.index(value)


def checked(command: str, argument: Any) -> Any:
    """An argument in a form that the host can read."""
    if argument is None or isinstance(argument, (bool, float)):
        return argument
    if isinstance(argument, str):
        return argument.encode(errors="replace").decode()
    is_list = isinstance(argument, (list, tuple))
    numbers = list(map(int, argument)) if is_list else [operator.index(argument)]
    if numbers and max(max(numbers), -min(numbers)) >> 63:
        raise OverflowError(f"{command}: a number is too large")
    return numbers if is_list else numbers[0]


class Cells:
    """Answers `getcell` from a copy of the tiles that have been asked about, and gathers the calls of `setcell`."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.tiles: Dict[Tuple[int, int], bytearray] = {}
        # The columns, the rows and the states that there are. They are empty until they are needed.
        self.columns = self.rows = self.states = range(0)

    def forget(self) -> None:
        self.tiles.clear()
        self.columns = self.rows = self.states = range(0)

    def learn_limits(self) -> None:
        sides = [self.channel.call(name)[0] or 2 * PLANE for name in ("getwidth", "getheight")]
        self.columns, self.rows = (range(-(side // 2), side - side // 2) for side in sides)
        self.states = range(self.channel.call("numstates")[0])

    def setcell(self, x: int, y: int, state: int) -> None:
        if type(x) is type(y) is type(state) is int and x in self.columns and y in self.rows and state in self.states:
            waiting = self.channel.waiting_cells
            waiting += x, y, state
            if self.tiles and (x // TILE, y // TILE) in self.tiles:
                self.tiles[x // TILE, y // TILE][y % TILE * TILE + x % TILE] = state
            if len(waiting) > MAX_WAITING_NUMBERS:
                self.channel.send_cells()
        else:
            self.channel.call("setcell", x, y, state)
            self.tiles.pop((int(x) // TILE, int(y) // TILE), None)
            if not self.states:
                self.learn_limits()

    def getcell(self, x: int, y: int) -> int:
        if type(x) is type(y) is int and x in self.columns and y in self.rows:
            tile = self.tiles.get((x // TILE, y // TILE)) or self.load(x // TILE, y // TILE)
            return tile[y % TILE * TILE + x % TILE]
        if not self.states:
            self.learn_limits()
        return int(self.channel.call("getcell", x, y)[0])

    def load(self, column: int, row: int) -> bytearray:
        if len(self.tiles) >= MAX_TILES:
            self.tiles.clear()
        left, top = max(column * TILE, self.columns.start), max(row * TILE, self.rows.start)
        right, bottom = min(column * TILE + TILE, self.columns.stop), min(row * TILE + TILE, self.rows.stop)
        numbers = self.channel.call("getcells", [left, top, right - left, bottom - top])[0]
        each = 2 + len(numbers) % 2
        tile = self.tiles[column, row] = bytearray(TILE * TILE)
        for at in range(0, len(numbers) - each + 1, each):
            tile[numbers[at + 1] % TILE * TILE + numbers[at] % TILE] = numbers[at + 2] if each == 3 else 1
        return tile


class Output(io.TextIOBase):
    """What the script prints goes to the host a line at a time, in its order among the commands."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.line = ""

    def write(self, text: str) -> int:
        self.line += text
        if "\n" in text:
            self.flush()
        return len(text)

    def flush(self) -> None:
        if self.line:
            line, self.line = self.line, ""
            self.channel.send("print", checked("print", line))


def make_module(channel: Channel, names: List[str]) -> types.ModuleType:
    module, cells = types.ModuleType("golly"), Cells(channel)

    def bind(name: str) -> Callable[..., Any]:
        def command(*arguments: Any) -> Any:
            if name == "open" and arguments and str(arguments[0]).lower().endswith(".py"):
                return run(module, arguments[0])
            if name not in HARMLESS:
                cells.forget()
            values = [int(value) if isinstance(value, bool) else value for value in channel.call(name, *arguments)]
            if name == "getclip":
                return values[:2] + values[2]
            return tuple(values) if len(values) > 1 else values[0] if values else None

        return command

    vars(module).update({name: bind(name) for name in names}, setcell=cells.setcell, getcell=cells.getcell)
    return module


def run(module: types.ModuleType, script: str) -> None:
    runpy.run_path(script, {"golly": module}, "__main__")


def describe(error: BaseException) -> str:
    """With the innermost place that is in a file."""
    if isinstance(error, SyntaxError):
        return f"{os.path.basename(error.filename or '')}:{error.lineno}: {type(error).__name__}: {error.msg}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    place = f"{os.path.basename(frames[-1].filename)}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


def end_with(parent: int) -> None:
    """A host that is killed cannot end this process, which may be in a loop that calls nothing."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=end_with, args=[os.getppid()], daemon=True).start()
    # The host hears Ctrl+C too, and ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    channel, names, script = Channel(), sys.argv[1].split(), sys.argv[2]
    module = sys.modules["golly"] = make_module(channel, names)
    sys.path = [os.path.dirname(script), *sys.path[1:], *sys.argv[3:]]
    sys.argv = [script]
    sys.dont_write_bytecode = True
    output = Output(channel)
    setattr(sys, "stdout", output)
    problem: Optional[str] = None
    try:
        run(module, script)
    except SystemExit as error:
        problem = describe(error) if error.code else None
    except BaseException as error:
        problem = None if channel.has_exited and isinstance(error, KeyboardInterrupt) else describe(error)
    # The host ends this process next, so files that the script has left open are closed now.
    gc.collect()
    output.flush()
    channel.send("end", checked("error", problem))


main()
