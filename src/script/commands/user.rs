//! Commands that speak to the user, wait, or end the script.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::Table;
use crate::script::frontend::{Prompt, Wanted};
use crate::script::host::{Host, Stop};
use crate::script::value::{Arguments, Reply, Value, one};
use crate::script::window_link;

pub(super) const TABLE: Table = &[
    ("show", notify),
    ("error", notify),
    ("note", note),
    ("warn", note),
    ("exit", exit),
    (
        "getstring",
        |host, given| one(ask(host, given.text(0)?, Wanted::Text(given.text_or(1, "")?))?.ok_or(Stop::Exit)?),
    ),
    ("query", |host, given| {
        choose(host, given, [given.text_or(2, "Yes")?, given.text_or(3, "No")?, given.text_or(4, "Cancel")?])
    }),
    ("savechanges", |host, given| choose(host, given, ["yes", "no", "cancel"].map(String::from))),
    ("opendialog", |host, given| choose_a_file(host, given, false)),
    ("savedialog", |host, given| choose_a_file(host, given, true)),
    ("getevent", |host, given| one(if given.flag_or(0, true) { next_event(host) } else { String::new() })),
    ("getkey", next_key),
    ("getxy", |host, _| {
        let cell = host.frontend.window().and_then(|window| window.pointed_at());
        one(cell.map(|cell| format!("{} {}", cell.x, cell.y)).unwrap_or_default())
    }),
    ("doevent", |host, given| do_event(host, given.text(0)?)),
    ("dokey", |host, given| do_event(host, format!("key {} none", given.text(0)?.replace(' ', "space")))),
    // A script can always be stopped.
    ("check", |_, _| Ok(Vec::new())),
    ("sleep", sleep),
    ("millisecs", |host, _| one(Value::Fraction(1000.0 * host.started.elapsed().as_secs_f64()))),
    ("os", |_, _| {
        one(if cfg!(windows) {
            "Windows"
        } else if cfg!(target_os = "macos") {
            "Mac"
        } else {
            "Linux"
        })
    }),
    // With no arguments, it asks whether there is sound.
    ("sound", |_, given| if given.0.is_empty() { one(0i64) } else { bail!("torus-life plays no sound") }),
];

fn notify(host: &mut Host, given: &Arguments) -> Reply {
    host.frontend.tell(&given.text(0)?);
    Ok(Vec::new())
}

fn exit(host: &mut Host, given: &Arguments) -> Reply {
    let message = given.text_or(0, "")?;
    if !message.is_empty() {
        host.frontend.tell(&message);
    }
    Err(Stop::Exit.into())
}

/// Waits for the user's answer. Returns `None` if the user cancels.
fn ask(host: &mut Host, message: String, wants: Wanted) -> Result<Option<String>> {
    window_link::update_and_commit(host)?;
    let answer = host.frontend.ask(Prompt { message, wants })?;
    host.clipboard.forget();
    Ok(answer)
}

fn note(host: &mut Host, given: &Arguments) -> Reply {
    ask(host, given.text(0)?, Wanted::Nothing)?.ok_or(Stop::Exit)?;
    Ok(Vec::new())
}

/// Asks the user to press one of up to three buttons. Cancelling counts as the last.
fn choose(host: &mut Host, given: &Arguments, labels: [String; 3]) -> Reply {
    let labels = Vec::from_iter(labels.into_iter().filter(|label| !label.is_empty()));
    let answer = ask(host, format!("{}\n{}", given.text(0)?, given.text(1)?), Wanted::OneOf(labels.clone()))?;
    let answer = answer.or(labels.last().cloned()).unwrap_or_default();
    ensure!(labels.contains(&answer), "the answer must be one of: {}", labels.join(" "));
    one(answer)
}

/// Asks for a path. The answer is empty if the user cancels.
fn choose_a_file(host: &mut Host, given: &Arguments, is_written: bool) -> Reply {
    let folder = given.text_or(2, "")?;
    let name = given.text_or(3, "")?;
    let default =
        if name.is_empty() { name } else { std::path::Path::new(&folder).join(name).to_string_lossy().into_owned() };
    let answer = ask(host, given.text_or(0, "Choose a file")?, Wanted::File { default, is_written })?;
    let mut path = answer.unwrap_or_default();
    if given.text_or(1, "")? == "dir" && !path.is_empty() && !path.ends_with(std::path::is_separator) {
        path.push(std::path::MAIN_SEPARATOR);
    }
    one(path)
}

/// The next key or click, or an empty string.
fn next_event(host: &mut Host) -> String {
    window_link::exchange_views(host);
    let event = host.frontend.window().and_then(|window| window.next_event());
    event.inspect(|_| host.clipboard.forget()).unwrap_or_default()
}

/// `getkey`, which older versions of Golly had in place of `getevent`. It returns only the character.
fn next_key(host: &mut Host, _: &Arguments) -> Reply {
    one(match next_event(host).split(' ').collect::<Vec<_>>()[..] {
        ["key", "space", _] => " ".to_owned(),
        ["key", "return", _] => "\r".to_owned(),
        ["key", key, "shift"] if key.len() == 1 => key.to_uppercase(),
        ["key", key, _] if key.len() == 1 => key.to_owned(),
        _ => String::new(),
    })
}

fn do_event(host: &mut Host, event: String) -> Reply {
    if let Some(window) = host.frontend.window().filter(|_| !event.is_empty()) {
        window.do_event(event);
    }
    Ok(Vec::new())
}

fn sleep(host: &mut Host, given: &Arguments) -> Reply {
    let started = Instant::now();
    let time = Duration::from_millis(given.integer(0)?.max(0) as u64);
    while let Some(left) = time.checked_sub(started.elapsed()) {
        (host.watch)(0.0)?;
        window_link::keep_up(host)?;
        std::thread::sleep(left.min(Duration::from_millis(20)));
    }
    Ok(Vec::new())
}
