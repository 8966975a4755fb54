//! `script`: runs a script that is written for Golly, with no window.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, anyhow};

use super::args::GpuArgs;
use super::console::{check_paths, note, print_notes, usage};
use super::progress::{interruption, saving};
use super::report::keep_beside;
use crate::app::script_data_folder;
use crate::engine::{Engine, EngineSettings};
use crate::export::save_pattern;
use crate::formats::{OpenOptions, Source, open_world, pattern_format};
use crate::gpu::GpuChoice;
use crate::life::{Grid, Rule, Soup};
use crate::script::{Frontend, Host, Language, Prompt, Wanted, Window};
use crate::support::{FileFormat, Output, ReaderLeft};
use crate::world::{Change, World};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lua or .py file. It can do whatever you can
    #[arg(value_hint = clap::ValueHint::FilePath)]
    script: PathBuf,
    /// The pattern that it starts with [default: an empty plane under B3/S23]
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pattern: Option<PathBuf>,
    /// The answer to the next prompt. Prompts beyond the last take their defaults
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// Save the current layer at the end: .rle, .mc, .cells or .lif, each also with .gz, or - for RLE on standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

struct Console {
    settings: EngineSettings,
    choice: GpuChoice,
    answers: VecDeque<String>,
}

impl Frontend for Console {
    fn new_engine(&self) -> Box<dyn Engine> {
        Box::new(self.settings.engine(self.choice.clone()))
    }

    fn tell(&mut self, message: &str) {
        message.lines().filter(|line| !line.trim().is_empty()).for_each(note);
    }

    fn print(&mut self, text: &str) -> Result<()> {
        let mut out = std::io::stdout();
        out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
            std::io::ErrorKind::BrokenPipe => ReaderLeft.into(),
            _ => anyhow!("cannot write to standard output: {error}"),
        })
    }

    fn ask(&mut self, Prompt { message, wants }: Prompt) -> Result<Option<String>> {
        let default = match wants {
            Wanted::Nothing => {
                self.tell(&message);
                return Ok(Some(String::new()));
            }
            Wanted::Text(default) | Wanted::File { default, .. } => Some(default),
            Wanted::OneOf(labels) => labels.into_iter().next(),
        };
        Ok(self.answers.pop_front().or(default))
    }

    fn window(&mut self) -> Option<&mut dyn Window> {
        None
    }
}

pub(super) fn run(args: Args, gpu: &GpuArgs) -> Result<()> {
    let language = Language::of(&args.script).map_err(usage)?;
    let reading = gpu.reading(gpu.rules());
    // The script runs in its own folder.
    let absolute = |path: PathBuf| if path.as_os_str() == "-" { Ok(path) } else { std::path::absolute(path) };
    let output = |path: PathBuf| Output::new(&path, pattern_format(&path).map_err(usage)?);
    let output = args.output.map(absolute).transpose()?.map(output).transpose()?;
    let options = OpenOptions { reading: reading.clone(), ..OpenOptions::default() };
    let first = match args.pattern.map(|path| open_world(Source::Path(path), &options)).transpose()? {
        Some(opened) => {
            check_paths(opened.input.as_slice(), &output)?;
            print_notes(&opened.notes);
            Change::Load(opened.start)
        }
        None => Change::uniform_soup(Grid::DEFAULT_PLANE, Rule::life(), Soup::EMPTY),
    };

    let console = Console { settings: gpu.settings(), choice: gpu.choice(), answers: args.answer.into() };
    let mut host = Host::new(Box::new(console), reading, &script_data_folder()?, Rc::new(interruption()));
    host.start_with(first)?;
    let outcome = language.run(&mut host, &args.script);
    let Some(output) = output else { return outcome };
    host.with_world(|world| match outcome {
        Ok(()) => saving(&output, |watch| save_pattern(world, &output, None, watch))
            .map(|loss| loss.into_iter().for_each(|loss| note(&format!("note: {loss}"))))
            .map_err(|error| keeping(&output, world, error, &[FileFormat::Macrocell])),
        Err(error) => Err(keeping(&output, world, error, &[output.format(), FileFormat::Macrocell])),
    })
}

fn keeping(output: &Output, world: &mut World, error: anyhow::Error, formats: &[FileFormat]) -> anyhow::Error {
    if error.is::<ReaderLeft>() {
        error
    } else {
        keep_beside(output, world, &format!("{error:#}"), formats.iter().copied())
    }
}
