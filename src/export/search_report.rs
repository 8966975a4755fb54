//! The result of a search, as JSON, as CSV or as a haul. The JSON is also its state, from which it can go on.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use super::tables::save_csv;
use crate::analysis::known;
use crate::life::{Rule, Symmetry};
use crate::search::{Find, Soups, Tally};
use crate::support::{FileFormat, Output, Watch, decode, grouped, open_to_read, quoted};

const FORMAT: u32 = 1;
const LARGEST_FILE: u64 = 1 << 30;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SearchReport {
    format: u32,
    pub rule: String,
    pub symmetry: Symmetry,
    /// The root. A sum of searches has that of the first.
    pub root: String,
    /// How many soups each root has.
    pub roots: BTreeMap<String, u64>,
    pub soups: u64,
    pub seconds: f64,
    pub soups_per_second: f64,
    /// The objects, the commonest first.
    pub objects: Vec<ObjectRow>,
    /// A checksum of all but the times and the names.
    crc32: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ObjectRow {
    pub apgcode: String,
    pub name: Option<String>,
    pub count: u64,
    pub first_soup: u64,
    /// The seed of that soup.
    pub seed: String,
    /// The numbers of that soup and the next few, of the same root.
    samples: Vec<u64>,
}

/// A place for a search's result, in the format that its name asks for.
pub(crate) fn search_output(path: &Path) -> Result<Output> {
    let format = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "txt" => FileFormat::Haul,
        Some(extension) if extension == "json" => FileFormat::Json,
        _ => FileFormat::Csv,
    };
    Output::new(path, format)
}

impl SearchReport {
    pub fn of(soups: &Soups, tally: &Tally, seconds: f64) -> Self {
        let row = |(code, find): (&std::sync::Arc<str>, &Find)| ObjectRow {
            apgcode: code.to_string(),
            name: known(code).map(|known| known.name.clone()),
            count: find.count,
            first_soup: find.samples[0],
            seed: soups.seed(find.samples[0]),
            samples: find.samples.clone(),
        };
        let report = Self {
            format: FORMAT,
            rule: soups.rule.to_string(),
            symmetry: soups.symmetry,
            root: soups.root.clone(),
            roots: BTreeMap::from([(soups.root.clone(), tally.soups)]),
            soups: tally.soups,
            seconds,
            soups_per_second: 0.0,
            objects: tally.finds.iter().map(row).collect(),
            crc32: 0,
        };
        report.completed()
    }

    fn completed(mut self) -> Self {
        self.objects.sort_by(|a, b| (b.count, &b.apgcode).cmp(&(a.count, &a.apgcode)));
        self.soups_per_second = if self.seconds > 0.0 { self.soups as f64 / self.seconds } else { 0.0 };
        Self { crc32: self.checksum(), ..self }
    }

    fn checksum(&self) -> u32 {
        let objects = Vec::from_iter(
            self.objects.iter().map(|row| (&row.apgcode, row.count, row.first_soup, &row.seed, &row.samples)),
        );
        let essence = (&self.rule, self.symmetry, &self.root, &self.roots, self.soups, objects);
        crc32fast::hash(&serde_json::to_vec(&essence).expect("it is plain data"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut std::io::Read::take(open_to_read(path)?, LARGEST_FILE), &mut bytes)?;
            let report: Self =
                serde_json::from_str(&decode(&bytes).0).context("it is damaged, or is not the JSON of a search")?;
            ensure!(report.format <= FORMAT, "it is from a newer version of torus-life");
            let has_samples = report.objects.iter().all(|row| row.samples.first() == Some(&row.first_soup));
            ensure!(report.crc32 == report.checksum() && has_samples && report.seconds >= 0.0, "it is damaged");
            Ok(report)
        };
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    /// The search that it is of, and how far that has got.
    pub fn search(&self) -> Result<(Soups, Tally)> {
        ensure!(self.roots.len() == 1, "it is a sum of several searches");
        let find =
            |row: &ObjectRow| (row.apgcode.as_str().into(), Find { count: row.count, samples: row.samples.clone() });
        let soups = Soups::new(self.rule.parse::<Rule>()?, self.symmetry, self.root.clone())?;
        Ok((soups, Tally { soups: self.soups, finds: self.objects.iter().map(find).collect() }))
    }

    /// The sum of two searches. An object keeps the soups of the first search that found it.
    pub fn plus(mut self, other: Self) -> Result<Self> {
        let kind = |report: &Self| format!("{} {}", report.rule, report.symmetry);
        ensure!(kind(&self) == kind(&other), "it is a search of {}, and not of {}", kind(&other), kind(&self));
        for (ours, theirs) in self.roots.iter().flat_map(|ours| other.roots.iter().map(move |theirs| (ours, theirs))) {
            if share_a_seed(ours, theirs) || share_a_seed(theirs, ours) {
                bail!(
                    "the roots {} and {} have soups in common, which would count twice",
                    quoted(ours.0),
                    quoted(theirs.0)
                );
            }
        }
        let mut rows = BTreeMap::from_iter(self.objects.into_iter().map(|row| (row.apgcode.clone(), row)));
        for row in other.objects {
            let count = row.count;
            rows.entry(row.apgcode.clone())
                .and_modify(|ours| ours.count = ours.count.saturating_add(count))
                .or_insert(row);
        }
        self.roots.extend(other.roots);
        let soups = self.soups.saturating_add(other.soups);
        let seconds = self.seconds + other.seconds;
        Ok(Self { soups, seconds, objects: rows.into_values().collect(), ..self }.completed())
    }

    pub fn total(&self) -> u64 {
        self.objects.iter().fold(0, |total, row| total.saturating_add(row.count))
    }

    pub fn save(&self, output: &Output, watch: Watch) -> Result<()> {
        match output.format() {
            FileFormat::Json => output.write(watch, |out| Ok(writeln!(out, "{}", serde_json::to_string(self)?)?)),
            FileFormat::Haul => {
                ensure!(
                    self.roots.len() == 1,
                    "a haul has one root, and this sum has {}; save it as CSV or JSON",
                    grouped(self.roots.len() as u64)
                );
                output.write(watch, |out| self.write_haul(out))
            }
            _ => {
                let text = |row: &ObjectRow| {
                    [
                        row.apgcode.clone(),
                        row.name.clone().unwrap_or_default(),
                        row.count.to_string(),
                        row.first_soup.to_string(),
                        row.seed.clone(),
                    ]
                };
                let header = ["apgcode", "name", "count", "first_soup", "seed"].map(String::from);
                save_csv(output, [header].into_iter().chain(self.objects.iter().map(text)), watch)
            }
        }
    }

    fn write_haul(&self, out: &mut dyn Write) -> Result<()> {
        let md5 = String::from_iter(Md5::digest(&self.root).iter().map(|byte| format!("{byte:02x}")));
        let rule =
            if self.rule.starts_with("MAP") { self.rule.clone() } else { self.rule.to_lowercase().replace('/', "") };
        // The first line is where an upload has its token.
        writeln!(out, "testing\n@VERSION torus-life-{}\n@MD5 {md5}\n@ROOT {}", env!("CARGO_PKG_VERSION"), self.root)?;
        writeln!(
            out,
            "@RULE {rule}\n@SYMMETRY {}\n@NUM_SOUPS {}\n@NUM_OBJECTS {}",
            self.symmetry,
            self.soups,
            self.total()
        )?;
        writeln!(out, "\n@CENSUS TABLE")?;
        self.objects.iter().try_for_each(|row| writeln!(out, "{} {}", row.apgcode, row.count))?;
        writeln!(out, "\n@SAMPLE_SOUPIDS")?;
        for row in &self.objects {
            writeln!(out, "{} {}", row.apgcode, Vec::from_iter(row.samples.iter().map(u64::to_string)).join(" "))?;
        }
        Ok(())
    }
}

/// Whether two searches have a soup in common. For example, soup 10 of the root `a1` is soup 0 of the root `a11`.
fn share_a_seed((shorter, its_soups): (&String, &u64), (longer, other_soups): (&String, &u64)) -> bool {
    let Some(digits) = longer.strip_prefix(shorter.as_str()) else { return false };
    let is_a_number = digits.bytes().all(|digit| digit.is_ascii_digit()) && !digits.starts_with('0');
    *other_soups > 0 && is_a_number && format!("{digits}0").parse::<u64>().is_ok_and(|first| first < *its_soups)
}
