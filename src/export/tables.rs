//! Saves rows of figures as CSV.

use anyhow::Result;
use serde::Serialize;

use crate::analysis::Census;
use crate::support::{Output, Watch};

/// Even a census that found nothing has its header.
pub(crate) fn save_census(output: &Output, census: &Census, watch: Watch) -> Result<()> {
    if census.kinds.is_empty() {
        save_csv(output, [Census::COLUMNS], watch)
    } else {
        save_csv(output, census.rows(), watch)
    }
}

/// The columns are the fields of a row, by their names.
pub(crate) fn save_csv<Row: Serialize>(
    output: &Output,
    rows: impl IntoIterator<Item = Row>,
    watch: Watch,
) -> Result<()> {
    output.write(watch, |out| {
        let mut csv = csv::Writer::from_writer(out);
        rows.into_iter().try_for_each(|row| csv.serialize(row))?;
        Ok(csv.flush()?)
    })
}
