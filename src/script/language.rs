//! Which language a script is in, and how it is started.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::host::{Host, Stop};
use super::{lua, python};
use crate::formats::golly_folder;

/// Held while a script runs, because a process has only one working folder.
static WORKING_FOLDER: parking_lot::Mutex<()> = parking_lot::Mutex::new(());

#[derive(Clone, Copy)]
pub(crate) enum Language {
    Lua,
    Python,
}

impl Language {
    pub const EXTENSIONS: &[&str] = &["lua", "py"];

    pub fn of(script: &Path) -> Result<Self> {
        match script.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "lua" => Ok(Self::Lua),
            Some(extension) if extension == "py" => Ok(Self::Python),
            _ => bail!("{} is no script; the name of one ends in .lua or .py", script.display()),
        }
    }

    /// Runs a script. Meanwhile its folder is the working folder of the whole process, as scripts expect. However it
    /// ends, the layers stay as they then are.
    pub fn run(self, host: &mut Host, script: &Path) -> Result<()> {
        let script = std::fs::File::open(script)
            .and_then(|_| std::path::absolute(script))
            .with_context(|| format!("cannot open {}", script.display()))?;
        let _one_at_a_time = WORKING_FOLDER.lock();
        let earlier_folder = std::env::current_dir();
        std::env::set_current_dir(script.parent().unwrap_or(&script))?;
        host.reading.rules = host.reading.rules.clone().beside(&script);
        // Golly's own modules, gplus and glife, are in these folders.
        let outcome = match self {
            Self::Lua => lua::run(host, &script, golly_folder("Scripts/Lua")),
            Self::Python => python::run(host, &script, golly_folder("Scripts/Python")),
        };
        // The earlier folder may have been deleted meanwhile.
        earlier_folder.and_then(std::env::set_current_dir).ok();
        match outcome {
            Err(error) if !error.is::<Stop>() => Err(error),
            _ if host.stopped.has_been() => Err(Stop::ByTheUser.into()),
            _ => Ok(()),
        }
    }
}
