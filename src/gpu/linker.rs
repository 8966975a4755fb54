//! Puts a whole shader together from its modules. WGSL has no imports, so ours has these directives:
//!
//! - `#import NAME` brings in a module, once however often it is named.
//! - `#import NAME as ALIAS with OLD = NEW` stands in for generics. It brings in a second copy of a module, and of all
//!   that this needs, in which the module `NEW` takes the place of `OLD`. The copy's `f` is written `ALIAS::f`.
//! - `#const NAME` declares a constant whose value the host gives.
//! - `#repeat INDEX COUNT` writes the lines up to `#end` as often as the constant `COUNT` says,
//!   with 0u, 1u and so on in place of `INDEX`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

/// Files under `shaders/`, as modules that are named by their paths.
macro_rules! shader_files {
    ($($name:literal),+ $(,)?) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl")))),+]
    };
}
pub(crate) use shader_files;

/// What `::` becomes, since WGSL has no namespaces.
const ALIAS_JOINT: &str = "__";

#[derive(Clone, Default)]
pub(crate) struct Linker {
    modules: HashMap<&'static str, Cow<'static, str>>,
    constants: HashMap<&'static str, String>,
}

/// Plain WGSL.
#[derive(Default)]
pub(crate) struct Linked {
    pub text: String,
    /// For each line of the text, its module and its line there.
    origins: Vec<(&'static str, usize)>,
    /// The modules and constants that it holds already.
    included: HashSet<&'static str>,
}

impl Linked {
    /// The module that a line came from, and its line there. Lines count from 1.
    pub fn origin(&self, line: usize) -> Option<(&'static str, usize)> {
        self.origins.get(line.checked_sub(1)?).copied()
    }

    fn push(&mut self, line: &str, origin: (&'static str, usize)) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }
}

impl Linker {
    pub fn with_files(self, files: &[(&'static str, &'static str)]) -> Self {
        files.iter().fold(self, |linker, &(name, text)| linker.with_module(name, text))
    }

    pub fn with_module(mut self, name: &'static str, text: impl Into<Cow<'static, str>>) -> Self {
        self.modules.insert(name, text.into());
        self
    }

    pub fn with_number(mut self, name: &'static str, value: u32) -> Self {
        self.constants.insert(name, format!("{value}u"));
        self
    }

    pub fn with_flag(mut self, name: &'static str, value: bool) -> Self {
        self.constants.insert(name, value.to_string());
        self
    }

    pub fn link(&self, root: &str) -> Result<Linked> {
        let mut linked = Linked::default();
        let (name, _) = self.modules.get_key_value(root).with_context(|| format!("there is no shader {root}"))?;
        self.include(name, &mut linked)?;
        Ok(linked)
    }

    fn include(&self, module: &'static str, linked: &mut Linked) -> Result<()> {
        if !linked.included.insert(module) {
            return Ok(());
        }
        let lines: Vec<_> = self.modules[module].lines().map(str::to_owned).zip(1..).collect();
        self.expand(module, &lines, linked)
    }

    fn expand(&self, module: &'static str, mut lines: &[(String, usize)], linked: &mut Linked) -> Result<()> {
        while let Some(&(ref line, number)) = lines.split_off_first() {
            let unknown = |what: &str| format!("{}, line {number}: there is no {what}", file_name(module));
            let constant = |name: &str| self.constants.get_key_value(name).with_context(|| unknown(name));
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["#import", name] => {
                    let (name, _) = self.modules.get_key_value(name).with_context(|| unknown(name))?;
                    self.include(name, linked)?;
                }
                ["#import", name, "as", alias, "with", old, "=", new] => {
                    let [name, old] =
                        [name, old].map(|name| self.modules.get_key_value(name).with_context(|| unknown(name)));
                    self.include_copy(name?.0, alias, old?.0, new, linked)?;
                }
                ["#const", name] => {
                    let (name, value) = constant(name)?;
                    if linked.included.insert(name) {
                        linked.push(&format!("const {name} = {value};"), (module, number));
                    }
                }
                ["#repeat", index, count] => {
                    let end = matching_end(lines).with_context(|| unknown("#end"))?;
                    for value in 0..constant(count)?.1.trim_end_matches('u').parse::<u32>()? {
                        let with_value =
                            |(line, number): &(String, usize)| (line.replace(index, &format!("{value}u")), *number);
                        self.expand(module, &lines[..end].iter().map(with_value).collect::<Vec<_>>(), linked)?;
                    }
                    lines = &lines[end + 1..];
                }
                _ => linked.push(&line.replace("::", ALIAS_JOINT), (module, number)),
            }
        }
        Ok(())
    }

    /// The two copies share their constants, and the modules that do not depend on `old`.
    fn include_copy(
        &self,
        module: &'static str,
        alias: &str,
        old: &'static str,
        new: &str,
        linked: &mut Linked,
    ) -> Result<()> {
        self.include(module, linked)?;
        let shared = linked.included.iter().copied().filter(|name| !self.depends_on(name, old));
        let mut copy = Linked { included: shared.collect(), ..Linked::default() };
        self.clone().with_module(old, format!("#import {new}")).include(module, &mut copy)?;

        let ends_a_name = |c: char| !c.is_alphanumeric() && c != '_';
        let declarations = copy.text.lines().filter_map(|line| {
            ["fn ", "struct ", "alias "]
                .iter()
                .find_map(|keyword| line.strip_prefix(keyword)?.split(ends_a_name).next())
        });
        let declared: HashSet<&str> = declarations.collect();
        let qualified = |word: &str| {
            if declared.contains(word.trim_end_matches(ends_a_name)) {
                format!("{alias}{ALIAS_JOINT}{word}")
            } else {
                word.to_owned()
            }
        };
        for (line, &origin) in copy.text.lines().zip(&copy.origins) {
            linked.push(&line.split_inclusive(ends_a_name).map(qualified).collect::<String>(), origin);
        }
        Ok(())
    }

    fn depends_on(&self, module: &str, other: &str) -> bool {
        let lines = self.modules.get(module).into_iter().flat_map(|text| text.lines());
        module == other
            || lines.filter_map(|line| line.strip_prefix("#import ")).any(|name| self.depends_on(name.trim(), other))
    }
}

/// The `#end` of a `#repeat` that came just before these lines.
fn matching_end(lines: &[(String, usize)]) -> Option<usize> {
    let mut open = 1;
    lines.iter().position(|(line, _)| {
        open += i32::from(line.trim().starts_with("#repeat")) - i32::from(line.trim() == "#end");
        open == 0
    })
}

/// The name of a module's file, without its folder.
pub(crate) fn file_name(module: &str) -> String {
    format!("{}.wgsl", module.rsplit('/').next().unwrap_or(module))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directives_are_expanded_once_and_each_line_knows_its_origin() {
        let linker = Linker::default().with_number("N", 2).with_files(&[
            ("main", "#import a/shared\n#import other\n#const N\n#repeat I N\n#repeat J N\nf(I, J);\n#end\n#end\nlast"),
            ("other", "#import a/shared\nother"),
            ("a/shared", "#const N\r\nshared"),
            ("a/broken", "\n#import missing"),
        ]);
        let linked = linker.link("main").unwrap();
        assert_eq!(linked.text, "const N = 2u;\nshared\nother\nf(0u, 0u);\nf(0u, 1u);\nf(1u, 0u);\nf(1u, 1u);\nlast\n");
        assert_eq!([2, 5, 8].map(|line| linked.origin(line).unwrap()), [("a/shared", 2), ("main", 6), ("main", 9)]);
        assert_eq!(linker.link("a/broken").err().unwrap().to_string(), "broken.wgsl, line 2: there is no missing");
    }

    #[test]
    fn a_second_copy_has_names_of_its_own_and_shares_what_does_not_differ() {
        let linker = Linker::default().with_files(&[
            ("main", "#import twice as small with wide = narrow\nsmall::twice(1)"),
            ("twice", "#import wide\n#import same\nfn twice(a: Word) { same(); }"),
            ("same", "fn same() {}"),
            ("wide", "alias Word = vec4u;"),
            ("narrow", "alias Word = u32;"),
        ]);
        let text = linker.link("main").unwrap().text;
        let copy = "alias small__Word = u32;\nfn small__twice(a: small__Word) { same(); }\nsmall__twice(1)\n";
        assert_eq!(text, format!("alias Word = vec4u;\nfn same() {{}}\nfn twice(a: Word) {{ same(); }}\n{copy}"));
    }
}
