//! Finds the SCoP that each of the user's transformed JSCoP files is for.

use std::path::Path;

use serde_json::Value as Json;

use super::LlvmOptions;

use super::polly::Found;
use crate::Error;
use crate::input::{decode, read_limited};
use crate::limits::MAX_FILE_BYTES;

/// For each of `scops`, the file to import first.
pub fn assign(scops: &[Found], options: &LlvmOptions) -> Result<Vec<Option<Json>>, Error> {
    let mut files = vec![None; scops.len()];
    for path in &options.imports {
        let mut matches = Vec::new();
        if path.is_dir() {
            let postfix = options.polly_value("polly-import-jscop-postfix").unwrap_or("transformed");
            for (position, scop) in scops.iter().enumerate() {
                let file = path.join(format!("{}.{postfix}", scop.file_name()).trim_end_matches('.'));
                if file.is_file() {
                    matches.push((position, read(&file)?));
                }
            }
        } else {
            let document = read(path)?;
            matches.extend(owner(scops, path, &document).map(|position| (position, document)));
        }
        if matches.is_empty() {
            let names: String = scops.iter().map(|scop| format!("\n    {}.transformed", scop.file_name())).collect();
            let rest = if scops.is_empty() { "it has none" } else { "their files would be called" };
            return Err(Error::new(format!("{} is for no SCoP of this module: {rest}{names}", path.display())));
        }
        for (position, document) in matches {
            if files[position].replace(document).is_some() {
                return Err(Error::new(format!("two files are to be imported as {}", scops[position].file_name())));
            }
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Json, Error> {
    let content = std::fs::File::open(path)
        .map_err(|error| Error::new(error.to_string()))
        .and_then(|file| read_limited(file, MAX_FILE_BYTES));
    let document = content.and_then(|bytes| crate::jscop::parse_document(&decode(&bytes)).map(Json::Object));
    let name = path.display().to_string();
    let mut document = document.map_err(|error| Error::new(format!("cannot import {}", error.in_file(&name))))?;
    crate::jscop::hide_symbolic_arrays(&mut document);
    Ok(document)
}

/// By the file's name, or else by the name inside it, if only one SCoP has that.
fn owner(scops: &[Found], path: &Path, document: &Json) -> Option<usize> {
    let name = path.file_name()?.to_string_lossy();
    let mut namesakes = (0..scops.len()).filter(|&position| document["name"] == scops[position].region);
    let by_content = match (namesakes.next(), namesakes.next()) {
        (only, None) => only,
        _ => None,
    };
    scops.iter().position(|scop| name.starts_with(&scop.file_name())).or(by_content)
}

/// Polly imports where a new array is allocated, but does not export it.
pub fn restore_allocations(exported: &mut Json, imported: &Json) {
    let originals = imported["arrays"].as_array().into_iter().flatten();
    for (array, original) in exported["arrays"].as_array_mut().into_iter().flatten().zip(originals) {
        if let Some(allocation) = original.get("allocation") {
            array["allocation"] = allocation.clone();
        }
    }
}
