//! Binds Lua 5.4 to the host. `prelude.lua` is the part that is written in Lua.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow};
use mlua::{Function, HookTriggers, IntoLua, Lua, LuaOptions, MultiValue, StdLib, Table, Value as LuaValue, VmState};

use super::commands::ScriptCommand;
use super::host::{Host, Stop};
use super::shell;
use super::value::{Arguments, Value};
use crate::life::Point;
use crate::support::Cancelled;

/// The error with which Golly ends a script. Scripts that catch errors look for it.
const STOP_MESSAGE: &str = "GOLLY: ABORT SCRIPT";
const INSTRUCTIONS_BETWEEN_WATCHES: u32 = 20_000;

/// How the script is coming to its end.
#[derive(Default)]
struct ExitState {
    /// From a stop until the script calls `continue`, every command fails.
    is_stopping: Cell<bool>,
    /// An error that the script has caught, and has asked to be shown at the end.
    caught: RefCell<String>,
}

impl ExitState {
    fn stop(&self) -> mlua::Error {
        self.is_stopping.set(true);
        mlua::Error::runtime(STOP_MESSAGE)
    }

    /// Adds the place of the call to an error.
    fn error(&self, lua: &Lua, error: &anyhow::Error) -> mlua::Error {
        if error.is::<Stop>() || error.is::<Cancelled>() {
            return self.stop();
        }
        let place = |level: usize| {
            lua.inspect_stack(level, |frame| Some(format!("{}:{}: ", frame.source().short_src?, frame.current_line()?)))
        };
        let place = (1..).map_while(place).flatten().find(|place| !place.starts_with("prelude:"));
        mlua::Error::runtime(format!("{}{error:#}", place.unwrap_or_default()))
    }
}

pub(super) fn run(host: &mut Host, script: &Path, modules: Option<PathBuf>) -> Result<()> {
    let exit = Rc::new(ExitState::default());
    let outcome = interpret(host, script, modules, &exit);
    let caught = Some(exit.caught.take()).filter(|caught| !caught.is_empty());
    let error = outcome.err().map(|error| message_of(&error)).or(caught).filter(|error| !error.contains(STOP_MESSAGE));
    error.map_or(Ok(()), |error| Err(anyhow!(error)))
}

fn interpret(host: &mut Host, script: &Path, modules: Option<PathBuf>, exit: &Rc<ExitState>) -> mlua::Result<()> {
    // SAFETY: only this gives scripts the `debug` library, which gplus needs. A script can run any program anyway.
    let lua = unsafe { Lua::unsafe_new_with(StdLib::ALL, LuaOptions::default()) };
    let watch = host.watch.clone();
    let watched = exit.clone();
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_WATCHES), move |_, _| {
        watch(0.0).map(|()| VmState::Continue).map_err(|_| watched.stop())
    })?;

    let stopped = host.stopped.clone();
    let watch = host.watch.clone();
    let has_window = host.window_link.is_some();
    let host = &RefCell::new(host);
    // Whether `getcell` and `setcell` may skip what follows every other command.
    let is_plain =
        || !exit.is_stopping.get() && host.borrow().window_link.as_ref().is_none_or(|link| !link.updates_by_itself);
    let call = |lua: &Lua, command: ScriptCommand, given: MultiValue| {
        if exit.is_stopping.get() {
            return Err(mlua::Error::runtime(STOP_MESSAGE));
        }
        let arguments = Arguments(given.into_iter().map(|value| from_lua(lua, value)).collect::<mlua::Result<_>>()?);
        let reply = command.call(&mut host.borrow_mut(), &arguments).map_err(|error| exit.error(lua, &error))?;
        reply.into_iter().map(|value| value.into_lua(lua)).collect::<mlua::Result<MultiValue>>()
    };
    lua.scope(|scope| {
        let commands = lua.create_table()?;
        for command in ScriptCommand::all() {
            // Scripts call two of them by the million, so those skip the conversions when all is well.
            let function = match command.name {
                "getcell" => scope.create_function(move |lua, (x, y): (LuaValue, LuaValue)| {
                    match cell_of(&x, &y).filter(|_| is_plain()).map(|cell| host.borrow().layer().get(cell)) {
                        Some(Ok(state)) => Ok(LuaValue::Integer(state.into())),
                        _ => Ok(call(lua, command, MultiValue::from_iter([x, y]))?.pop_front().unwrap_or_default()),
                    }
                }),
                "setcell" => scope.create_function(move |lua, (x, y, state): (LuaValue, LuaValue, LuaValue)| {
                    let edit = cell_of(&x, &y).zip(state.as_integer()).filter(|_| is_plain());
                    match edit.map(|(cell, state)| host.borrow().layer().set(cell, state)) {
                        Some(Ok(())) => Ok(()),
                        _ => call(lua, command, MultiValue::from_iter([x, y, state])).map(drop),
                    }
                }),
                _ => scope.create_function(move |lua, given: MultiValue| call(lua, command, given)),
            };
            commands.set(command.name, function?)?;
        }
        let go_on = |_: &Lua, caught: Option<String>| {
            exit.is_stopping.set(stopped.is_overdue());
            exit.caught.replace(caught.unwrap_or_default());
            Ok(())
        };
        commands.set("continue", scope.create_function(go_on)?)?;

        let as_text = |lua: &Lua, error: LuaValue| match error {
            LuaValue::Error(error) => message_of(&error).into_lua(lua),
            own => Ok(own),
        };
        let program = lua.create_table()?;
        program.set("as_text", lua.create_function(as_text)?)?;
        program.set("is_overdue", scope.create_function(|_, ()| Ok(stopped.is_overdue()))?)?;
        let execute = |lua: &Lua, line: String| {
            shell::execute(&line, has_window, &*watch).map_err(|error| exit.error(lua, &error))
        };
        program.set("execute", scope.create_function(execute)?)?;
        if has_window {
            let print = |lua: &Lua, text: mlua::LuaString| {
                host.borrow_mut().frontend.print(&text.to_string_lossy()).map_err(|error| exit.error(lua, &error))
            };
            program.set("print", scope.create_function(print)?)?;
        }
        let start: Function = lua.load(include_str!("prelude.lua")).set_name("=prelude").call((commands, program))?;
        start.call((script.file_name().map(Path::new), modules))
    })
}

/// An error's text, without the wrappers and the tracebacks that it has gathered on its way.
fn message_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => message_of(cause),
        mlua::Error::RuntimeError(message) => message.split("\nstack traceback:").next().unwrap_or_default().to_owned(),
        other => other.to_string(),
    }
}

fn cell_of(x: &LuaValue, y: &LuaValue) -> Option<Point> {
    Some(Point::new(x.as_integer()?, y.as_integer()?))
}

fn from_lua(lua: &Lua, value: LuaValue) -> mlua::Result<Value> {
    Ok(match value {
        LuaValue::Boolean(flag) => Value::Flag(flag),
        LuaValue::Integer(number) => Value::Integer(number),
        LuaValue::Number(number) => Value::Fraction(number),
        LuaValue::String(text) => Value::Text(text.to_string_lossy()),
        LuaValue::Table(table) => Value::Integers(integers_of(lua, &table)?),
        _ => Value::Nothing,
    })
}

/// As in Golly, whatever is no integer counts as 0.
fn integers_of(lua: &Lua, table: &Table) -> mlua::Result<Vec<i64>> {
    let integer = |index: usize| match table.raw_get(index)? {
        LuaValue::Integer(number) => Ok(number),
        other => Ok(lua.coerce_integer(other)?.unwrap_or(0)),
    };
    (1..=table.raw_len()).map(integer).collect()
}

impl IntoLua for Value {
    fn into_lua(self, lua: &Lua) -> mlua::Result<LuaValue> {
        match self {
            Self::Nothing => Ok(LuaValue::Nil),
            Self::Flag(flag) => flag.into_lua(lua),
            Self::Integer(number) => number.into_lua(lua),
            Self::Fraction(number) => number.into_lua(lua),
            Self::Text(text) => text.into_lua(lua),
            Self::Integers(numbers) => numbers.into_lua(lua),
            Self::Texts(texts) => texts.into_lua(lua),
        }
    }
}
