//! Writes a model's edits into its document. What no edit touched keeps its text.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::PrettyFormatter;

use super::names::Spellings;
use super::obstacles::hide_symbolic_arrays;
use super::split::{self, Split};
use super::{FORMAT_VERSION, OUR_KEY, Object};
use crate::Error;
use crate::model::{Access, AccessKind, Scop, Statement};
use crate::sets::Map;

/// Other tools' keys that describe the SCoP as it was.
const KEYS_OUTDATED_BY_EDITS: [&str; 2] = ["schedTree", "dependences"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    /// What is removed is gone.
    Model,
    /// What is removed keeps its place, because Polly matches by position.
    Importer,
}

pub fn text(scop: &Scop, document: &Object, flavor: Flavor, split: Split) -> Result<String, Error> {
    let has_gaps =
        scop.slots.iter().any(|statement| statement.is_removed) || scop.access_slots().any(|access| access.is_removed);
    let exporter = Exporter {
        scop,
        flavor,
        is_edited: has_gaps || scop.access_slots().any(|access| access.is_changed),
        schedules: split::schedules(scop, split),
        writes_origins: has_gaps && flavor == Flavor::Model,
        spellings: if flavor == Flavor::Importer { Spellings::for_importer(scop)? } else { Spellings::default() },
    };
    let mut document = Json::Object(document.clone());
    exporter.edit_root(&mut document)?;
    // Keys are sorted and indented by three, as Polly writes them.
    let mut bytes = Vec::new();
    let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b"   "));
    document.serialize(&mut serializer).map_err(|error| Error::new(error.to_string()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned() + "\n")
}

struct Exporter<'a> {
    scop: &'a Scop,
    flavor: Flavor,
    is_edited: bool,
    /// A new one for each statement, or none.
    schedules: Vec<Map>,
    writes_origins: bool,
    spellings: Spellings,
}

impl Exporter<'_> {
    fn edit_root(&self, root: &mut Json) -> Result<(), Error> {
        self.drop_outdated(root);
        let mut statements = Vec::new();
        for (statement, mut json) in self.scop.slots.iter().zip(take_list(root, "statements")) {
            if self.keeps_place(statement.is_removed, statement.id.position(), &mut json) {
                self.edit_statement(statement, &mut json)
                    .map_err(|error| error.under_item("statements", statement.id.position()))?;
                statements.push(json);
            }
        }
        let accesses = statements.iter().filter_map(|statement| statement["accesses"].as_array()).flatten();
        if statements.iter().chain(accesses).any(|item| item.get(OUR_KEY).is_some()) {
            root[OUR_KEY]["version"] = FORMAT_VERSION.into();
        }
        root["statements"] = statements.into();
        if let Some(live_out) = root.pointer_mut(&format!("/{OUR_KEY}/live_out")).and_then(Json::as_array_mut) {
            *live_out = self.live_out(live_out)?;
        }
        if self.flavor == Flavor::Importer {
            self.edit_root_for_importer(root)?;
        }
        Ok(())
    }

    /// Rewrites the forms of old and hand-written files that Polly stops on.
    fn edit_root_for_importer(&self, root: &mut Json) -> Result<(), Error> {
        let context = root["context"].as_str().unwrap_or_default();
        let has_tuple = context.split_once('{').is_some_and(|(_, body)| body.trim_start().starts_with('['));
        let context = if has_tuple { self.scop.context.text()? } else { context.to_owned() };
        root["context"] = self.spellings.set(self.scop, &context)?.into();
        if let Some(assumed) = root.get(OUR_KEY).and_then(|ours| ours["assumed"].as_str()) {
            root[OUR_KEY]["assumed"] = self.spellings.set(self.scop, assumed)?.into();
        }
        let contents = root.pointer_mut(&format!("/{OUR_KEY}/contents")).and_then(Json::as_array_mut);
        for entry in contents.into_iter().flatten() {
            entry["elements"] = self.spellings.set(self.scop, entry["elements"].as_str().unwrap_or_default())?.into();
        }
        if let Some(root) = root.as_object_mut() {
            root.retain(|key, value| key != "arrays" || !value.is_null());
        }
        hide_symbolic_arrays(root);
        Ok(())
    }

    /// The entries that still name an array of the file.
    fn live_out(&self, entries: &[Json]) -> Result<Vec<Json>, Error> {
        let listed = self.scop.access_slots().filter(|access| !access.is_removed || self.flavor == Flavor::Importer);
        let arrays: BTreeSet<(&str, bool)> =
            listed.map(|access| (self.scop.array_name(access.id), access.is_scalar())).collect();
        let mut kept = Vec::new();
        for entry in entries.iter().filter_map(Json::as_str) {
            if entry.contains('{') {
                let part = self.scop.parse_set(entry)?;
                if arrays.contains(&(part.name()?.unwrap_or_default().as_str(), part.dimensions()? == 0)) {
                    kept.push(self.spellings.set(self.scop, entry)?.into());
                }
            } else if arrays.contains(&(entry, false)) || arrays.contains(&(entry, true)) {
                kept.push(self.spellings.name(entry).into());
            }
        }
        Ok(kept)
    }

    /// Marks a statement or access with what became of it. Returns whether it is written at all.
    fn keeps_place(&self, is_removed: bool, position: usize, json: &mut Json) -> bool {
        if is_removed {
            json[OUR_KEY]["removed"] = true.into();
        } else if self.writes_origins && json[OUR_KEY]["origin"].is_null() {
            json[OUR_KEY]["origin"] = position.into();
        }
        if let Some(object) = json.as_object_mut() {
            object.retain(|key, value| key != OUR_KEY || value.as_object().is_some_and(|ours| !ours.is_empty()));
        }
        !is_removed || self.flavor == Flavor::Importer
    }

    fn edit_statement(&self, statement: &Statement, json: &mut Json) -> Result<(), Error> {
        self.drop_outdated(json);
        if statement.is_narrowed && self.flavor == Flavor::Model {
            json["domain"] = self.scop.tidy(statement.id, &statement.domain)?.text()?.into();
        }
        if let Some(schedule) = self.schedules.get(statement.id.position()) {
            json["schedule"] = schedule.text()?.into();
        }
        json["domain"] = self.spellings.set(self.scop, json["domain"].as_str().unwrap_or_default())?.into();
        json["schedule"] = self.spellings.map(self.scop, json["schedule"].as_str().unwrap_or_default())?.into();
        if json.get("accesses").is_none() {
            return Ok(());
        }
        let mut accesses = Vec::new();
        for (access, mut json) in statement.slots.iter().zip(take_list(json, "accesses")) {
            if self.keeps_place(access.is_removed, access.id.position(), &mut json) {
                self.edit_access(statement, access, &mut json)
                    .map_err(|error| error.under_item("accesses", access.id.position()))?;
                accesses.push(json);
            }
        }
        json["accesses"] = accesses.into();
        Ok(())
    }

    fn edit_access(&self, statement: &Statement, access: &Access, json: &mut Json) -> Result<(), Error> {
        let had_several_targets =
            || Ok::<_, Error>(!access.input_relation.intersect_domain(&statement.input_domain)?.is_single_valued()?);
        if let Some(relation) = self.scop.new_relation(access.id)? {
            json["relation"] = relation.text()?.into();
            if !access.is_removed && access.kind == AccessKind::MayWrite && had_several_targets()? {
                if self.flavor == Flavor::Importer && !self.scop.is_for_importer {
                    return Err(Error::new(
                        "Polly cannot narrow a write with several targets: simplify for its importer",
                    ));
                }
                // What is left of it may have one target, and would then read as a must-write.
                json[OUR_KEY]["may"] = true.into();
            }
        }
        // What showed that the name is ambiguous may be gone, or respelt.
        if access.is_write() && self.scop.array(access.array).is_ambiguous {
            json[OUR_KEY]["may"] = true.into();
        }
        if self.flavor == Flavor::Importer {
            json["relation"] = self.spellings.map(self.scop, json["relation"].as_str().unwrap_or_default())?.into();
            if let Some(value) = statement.value_text(access, &|parameter| self.spellings.name(parameter))? {
                json[OUR_KEY]["value"] = value.into();
            }
        }
        Ok(())
    }

    fn drop_outdated(&self, json: &mut Json) {
        if self.is_edited
            && let Some(object) = json.as_object_mut()
        {
            object.retain(|key, _| !KEYS_OUTDATED_BY_EDITS.contains(&key.as_str()));
        }
    }
}

fn take_list(object: &mut Json, key: &str) -> Vec<Json> {
    object[key].as_array_mut().map(std::mem::take).unwrap_or_default()
}
