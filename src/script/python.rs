//! Binds Python 3 to the host. It runs as a child process, so the program starts without it, and can always stop it.
//!
//! `golly.py` is the child's side. Each request is a line of JSON on its standard output, and each reply one on its input.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use crossbeam_channel::{RecvTimeoutError, bounded};
use serde::{Deserialize, Serialize};

use super::commands::ScriptCommand;
use super::host::{Host, Stop};
use super::value::{Arguments, Value};
use super::window_link;
use crate::life::Point;
use crate::support::{Cancelled, KillOnDrop};

const PROGRAMS: [&str; 2] = if cfg!(windows) { ["py", "python"] } else { ["python3", "python"] };
const POLL: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// A command and its arguments. Only this request gets a reply.
    Call(String, Vec<Value>),
    /// The x, y and state of each of many cells, which the child has checked.
    SetCells(Vec<i64>),
    Print(String),
    /// The script has ended, with this error if it failed.
    End(Option<String>),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Response {
    Values(Vec<Value>),
    Error(String),
    Exit(bool),
}

fn start_python(script: &Path, modules: Option<PathBuf>) -> Result<KillOnDrop> {
    let names = Vec::from_iter(ScriptCommand::all().map(|command| command.name)).join(" ");
    let named = std::env::var_os("TORUS_LIFE_PYTHON");
    for program in named.clone().map_or(PROGRAMS.map(Into::into).to_vec(), |program| vec![program]) {
        let mut command = Command::new(&program);
        command.args(["-X", "utf8", "-c", include_str!("golly.py"), &names]).arg(script).args(&modules);
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound && named.is_none() => {}
            child => {
                return child
                    .map(KillOnDrop)
                    .with_context(|| format!("cannot start {} as Python 3", program.display()));
            }
        }
    }
    bail!("this script needs Python 3, which was not found; install it, or name it in TORUS_LIFE_PYTHON")
}

pub(super) fn run(host: &mut Host, script: &Path, modules: Option<PathBuf>) -> Result<()> {
    let commands: HashMap<_, _> = ScriptCommand::all().map(|command| (command.name, command)).collect();
    let mut python = start_python(script, modules)?;
    let (mut input, output) = python.0.stdin.take().zip(python.0.stdout.take()).expect("both are piped");
    let (sender, lines) = bounded(1);
    std::thread::spawn(move || {
        BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    // A script that the user has stopped is interrupted at its next call, so that it can tidy up.
    let mut must_interrupt = false;
    loop {
        let line = lines.recv_timeout(POLL);
        must_interrupt |= (host.watch)(0.0).is_err();
        if host.stopped.is_overdue() {
            return Err(Stop::ByTheUser.into());
        }
        match window_link::keep_up(host) {
            Err(error) if error.is::<Cancelled>() => must_interrupt = true,
            outcome => outcome?,
        }
        let request = match line {
            Ok(line) => serde_json::from_str(&line).context("Python has sent something that is no request")?,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => bail!("Python has ended before the script did"),
        };
        match request {
            Request::Call(name, given) => {
                let command = commands.get(&*name).with_context(|| format!("there is no command {name}"))?;
                let is_interrupted = std::mem::take(&mut must_interrupt);
                let reply =
                    if is_interrupted { Err(Stop::ByTheUser.into()) } else { command.call(host, &Arguments(given)) };
                let response = match reply {
                    Ok(values) => Response::Values(values),
                    Err(error) if error.is::<Stop>() => Response::Exit(true),
                    Err(error) => Response::Error(format!("{error:#}")),
                };
                // If Python has gone, the next turn of the loop reports it.
                input.write_all((serde_json::to_string(&response)? + "\n").as_bytes()).ok();
            }
            Request::SetCells(numbers) => {
                let mut layer = host.layer();
                numbers.as_chunks().0.iter().try_for_each(|&[x, y, state]| layer.set(Point::new(x, y), state))?;
            }
            Request::Print(text) => host.frontend.print(&text)?,
            Request::End(error) => return error.map_or(Ok(()), |error| Err(anyhow!(error))),
        }
    }
}
