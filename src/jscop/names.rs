//! Respells the names that Polly writes and its isl cannot read, such as `MemRef_x_pre-phi`.
//!
//! Polly's importer finds parameters, statements and scalars by position, so any spelling does.
//! It finds other arrays by name, so those stay.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;
use crate::model::Scop;
use crate::sets::{self, Set, isl_can_read};

/// The new spelling of each name that needs one. The default changes nothing.
#[derive(Default)]
pub struct Spellings(BTreeMap<String, String>);

impl Spellings {
    pub fn for_importer(scop: &Scop) -> sets::Result<Self> {
        let mut names: BTreeSet<String> = scop.parameters.iter().cloned().collect();
        for statement in &scop.slots {
            names.extend(statement.input_domain.name()?);
        }
        names.extend(scop.arrays.iter().map(|array| array.name.clone()));
        let mut taken = names.clone();
        for statement in &scop.slots {
            taken.extend(statement.input_domain.dimension_names()?.into_iter().flatten());
            taken.extend(statement.slots.iter().filter_map(|access| access.label.clone()));
        }
        for array in &scop.arrays {
            if array.live_out.dimensions()? > 0 {
                names.remove(&array.name);
            }
        }
        let mut spellings = BTreeMap::new();
        for name in names.into_iter().filter(|name| !isl_can_read(name)) {
            let mut spelling = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
            // The end of a name says whether a scalar is live-out, so it must not change.
            while spelling.ends_with("__phi") && !name.ends_with("__phi") {
                spelling.push('_');
            }
            while !taken.insert(spelling.clone()) {
                spelling.insert(0, '_');
            }
            spellings.insert(name, spelling);
        }
        Ok(Self(spellings))
    }

    pub fn name(&self, name: &str) -> String {
        self.0.get(name).map_or(name, String::as_str).to_owned()
    }

    pub fn set(&self, scop: &Scop, text: &str) -> Result<String, Error> {
        if !self.occur_in(text) {
            return Ok(text.to_owned());
        }
        let mut set = scop.parse_set(text)?.rename_parameters(|name| self.name(name))?;
        if let Some(name) = self.tuple_name(&set)? {
            set = set.with_name(&name)?;
        }
        Ok(set.text()?)
    }

    pub fn map(&self, scop: &Scop, text: &str) -> Result<String, Error> {
        if !self.occur_in(text) {
            return Ok(text.to_owned());
        }
        let mut map = scop.parse_map(text)?.rename_parameters(|name| self.name(name))?;
        if let Some(name) = self.tuple_name(&map.emptied()?.domain()?)? {
            map = map.with_input_name(&name)?;
        }
        if let Some(name) = self.tuple_name(&map.emptied()?.range()?)? {
            map = map.with_output_name(&name)?;
        }
        Ok(map.text()?)
    }

    fn occur_in(&self, text: &str) -> bool {
        self.0.keys().any(|name| text.contains(name))
    }

    fn tuple_name(&self, set: &Set) -> sets::Result<Option<String>> {
        Ok(set.name()?.and_then(|name| self.0.get(&name).cloned()))
    }
}
