//! An apgcode as a pattern, with `/` and a rule after it if that is not Life.

use anyhow::{Result, ensure};

use super::document::Document;
use super::rule_finder::RuleFinder;
use crate::life::decode_apgcode;

pub(super) fn read(text: &[u8], rules: &RuleFinder) -> Result<Document> {
    let text = String::from_utf8_lossy(text.trim_ascii());
    ensure!(text.lines().count() == 1, "an apgcode must stand alone, on one line");
    let (code, rule) = text.split_once('/').unzip();
    let code = code.unwrap_or(&text);
    let mut document = Document { pattern: decode_apgcode(code)?.pattern().into(), ..Document::default() };
    document.rule =
        rule.map_or(Ok(document.rule), |name| rules.find(name).or_else(|error| rules.substitute().ok_or(error)))?;
    document.remarks.set_name(code.as_bytes());
    Ok(document)
}
