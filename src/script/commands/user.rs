//! Commands that speak to the user, wait, or end the script.

use std::time::{Duration, Instant};

use anyhow::{bail, ensure};

use super::Table;
use crate::script::host::{Host, Stop};
use crate::script::value::{Arguments, Reply, Value, nothing, one};

pub(super) const TABLE: Table = &[
    ("show", notify),
    ("error", notify),
    ("note", notify),
    ("warn", notify),
    ("exit", exit),
    ("getstring", |host, given| one(host.frontend.ask(&given.text(0)?, &given.text_or(1, "")?)?)),
    ("query", |host, given| {
        choose(host, given, [given.text_or(2, "Yes")?, given.text_or(3, "No")?, given.text_or(4, "Cancel")?])
    }),
    ("savechanges", |host, given| choose(host, given, ["yes", "no", "cancel"].map(String::from))),
    ("opendialog", choose_a_file),
    ("savedialog", choose_a_file),
    // With no window, nothing happens to the pointer or the keys.
    ("getevent", |_, _| one("")),
    ("getkey", |_, _| one("")),
    ("getxy", |_, _| one("")),
    ("doevent", |_, given| given.text(0).map(nothing)),
    ("dokey", |_, given| given.text(0).map(nothing)),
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
    host.frontend.tell(&given.text_or(0, "")?);
    Err(Stop::Exit.into())
}

fn choose(host: &mut Host, given: &Arguments, labels: [String; 3]) -> Reply {
    let answer = host.frontend.ask(&format!("{} {}", given.text(0)?, given.text(1)?), &labels[0])?;
    ensure!(!answer.is_empty() && labels.contains(&answer), "the answer must be one of: {}", labels.join(" "));
    one(answer)
}

/// An empty answer is that none was chosen.
fn choose_a_file(host: &mut Host, given: &Arguments) -> Reply {
    let (folder, name) = (given.text_or(2, "")?, given.text_or(3, "")?);
    let default =
        if name.is_empty() { name } else { std::path::Path::new(&folder).join(name).to_string_lossy().into_owned() };
    one(host.frontend.ask(&given.text_or(0, "Choose a file")?, &default)?)
}

fn sleep(host: &mut Host, given: &Arguments) -> Reply {
    let (started, time) = (Instant::now(), Duration::from_millis(given.integer(0)?.max(0) as u64));
    while let Some(left) = time.checked_sub(started.elapsed()) {
        (host.watch)(0.0)?;
        std::thread::sleep(left.min(Duration::from_millis(20)));
    }
    Ok(Vec::new())
}
