//! Where the constant globals that a SCoP reads hold zeros and ones.

use serde_json::{Value as Json, json};

use super::addresses::array_roots;
use super::body::Body;

use super::{ScopInFunction, items};
use crate::limits::LLVM_TABLE_BUDGET;
use crate::llvm::ir::pointers::bytes_without_padding;
use crate::llvm::printed::PrintedArray;
use crate::model::Table;
use crate::sets::{Context, Result};

/// The entries of the key `contents`.
pub fn entries(isl: &Context, scop: &ScopInFunction<'_>, bodies: &[Body<'_>], document: &Json) -> Vec<Json> {
    let mut entries = Vec::new();
    for (printed, array) in scop.printed.arrays.iter().zip(items(&document["arrays"])) {
        if let Some((table, name)) = table(scop, bodies, printed, array).zip(array["name"].as_str()) {
            entries.extend(isl.with_budget(LLVM_TABLE_BUDGET, || entries_for(isl, &table, name)).unwrap_or_default());
        }
    }
    entries
}

fn entries_for(isl: &Context, table: &Table, name: &str) -> Result<Vec<Json>> {
    let mut entries = Vec::new();
    for (constant, elements) in table.constants(isl)? {
        entries.push(json!({ "value": constant.literal(), "elements": elements.with_name(name)?.text()? }));
    }
    Ok(entries)
}

/// `None` unless the array starts at a constant global, and has rows of a known length.
fn table(scop: &ScopInFunction<'_>, bodies: &[Body<'_>], printed: &PrintedArray<'_>, array: &Json) -> Option<Table> {
    let (stem, element) = (printed.name.strip_prefix("MemRef_")?, array["type"].as_str()?);
    if bytes_without_padding(element)? != printed.element_bytes?
        || !array_roots(scop, bodies, printed).iter().eq([stem])
    {
        return None;
    }
    let inner = items(&array["sizes"]).get(1..)?.iter().map(|size| size.as_str()?.parse::<u64>().ok());
    let mut lengths = inner.collect::<Option<Vec<_>>>()?;
    let row = lengths.iter().try_fold(1_u64, |row, &length| row.checked_mul(length))?;
    let mut elements = scop.function.globals.constant_elements(stem, element)?;
    let rows = (elements.len() as u64).checked_div(row)?;
    elements.truncate((rows * row) as usize);
    lengths.insert(0, rows);
    Some(Table { lengths, elements })
}
