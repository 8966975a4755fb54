//! The manual against the program: its commands run, and its links lead somewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::Value;

use crate::Sandbox;
use crate::x11::Desktop;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let files = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.to_string_lossy().ends_with(extension) && path.is_file()).collect()
}

#[derive(Default)]
struct Page {
    path: PathBuf,
    /// The lines of its `sh` and `console` blocks.
    shell_lines: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut page = Self { path, ..Self::default() };
        let mut inside = String::new();
        let mut is_shell = false;
        for event in Parser::new(&text) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => inside.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    is_shell = ["sh", "console"].contains(&&*language);
                    inside.clear();
                }
                Event::Text(text) | Event::Code(text) => inside += &text,
                Event::End(TagEnd::Heading(_)) => {
                    let slug = inside.to_lowercase().replace(' ', "-");
                    page.anchors.push(slug.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', ""));
                }
                Event::End(TagEnd::CodeBlock) if is_shell => page.shell_lines.extend(inside.lines().map(String::from)),
                _ => {}
            }
        }
        page
    }

    fn all_in(folders: &[&str]) -> Vec<Self> {
        folders.iter().flat_map(|folder| files_in(folder, ".md")).map(Self::read).collect()
    }
}

/// Runs each page's commands in order, beside the folders that they name, and returns how many there were.
fn run_the_commands_in(folders: &[&str]) -> usize {
    let desktop = Desktop::new();
    for folder in ["assets", "shaders"] {
        std::os::unix::fs::symlink(Path::new(ROOT).join(folder), desktop.sandbox.path(folder)).unwrap();
    }
    let mut count = 0;
    for page in Page::all_in(folders) {
        for (number, line) in page.shell_lines.iter().enumerate() {
            let Some(arguments) = line.trim_start_matches("$ ").strip_prefix("torus-life ") else { continue };
            println!("{}: {line}", page.path.display());
            let arguments = shlex::split(arguments).unwrap();
            if arguments[0].chars().all(|letter| letter.is_ascii_lowercase()) {
                let printed = run_subcommand(&desktop.sandbox, &arguments);
                if line.starts_with("$ ") {
                    assert_eq!(untimed(&printed), untimed(&page.shell_lines[number + 1]));
                }
            } else {
                open_and_close_the_window(&desktop, &arguments);
            }
            count += 1;
        }
    }
    count
}

fn run_subcommand(sandbox: &Sandbox, arguments: &[String]) -> String {
    let output = sandbox.command("").args(arguments).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && !messages.contains("warning: "), "{messages}");
    for pair in arguments.windows(2).filter(|pair| ["--output", "--plot", "--state"].contains(&&*pair[0])) {
        assert!(sandbox.path(&pair[1]).metadata().unwrap().len() > 0, "{} is empty", pair[1]);
    }
    String::from_utf8(output.stdout).unwrap()
}

fn untimed(json: &str) -> Value {
    let mut json: Value = serde_json::from_str(json).unwrap();
    json["seconds"] = Value::Null;
    json
}

fn open_and_close_the_window(desktop: &Desktop, arguments: &[String]) {
    let mut command = desktop.sandbox.command("--paused");
    command.args(arguments);
    let window = desktop.open_by(command, 1.0);
    window.wait_for_title("(paused at 0)");
    window.terminate();
    assert_eq!(window.exit().0, Some(0));
}

#[test]
fn the_commands_of_the_readme_run() {
    assert!(run_the_commands_in(&[""]) >= 5);
}

#[test]
fn the_commands_of_the_tasks_run() {
    assert!(run_the_commands_in(&["docs"]) >= 15);
}

#[test]
fn the_commands_of_the_reference_and_the_internals_run() {
    assert!(run_the_commands_in(&["docs/reference", "docs/internals"]) >= 4);
}

#[test]
fn every_link_leads_somewhere_and_every_page_and_picture_is_linked() {
    let pages = Page::all_in(&["", "docs", "docs/reference", "docs/internals"]);
    let mut unlinked = BTreeSet::from_iter(files_in("docs/pictures", ""));
    unlinked.extend(pages.iter().map(|page| page.path.clone()));
    unlinked.remove(&Path::new(ROOT).join("README.md"));
    let mut unlinked = BTreeSet::from_iter(unlinked.iter().map(|path| path.canonicalize().unwrap()));
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let place = format!("{link} in {}", page.path.display());
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            unlinked.remove(&target.canonicalize().expect(&place));
            assert!(anchor.is_empty() || Page::read(target).anchors.iter().any(|known| known == anchor), "{place}");
        }
    }
    assert_eq!(unlinked, BTreeSet::new());
}
