//! Resolves array names, and which elements are live-out.

use std::collections::{BTreeSet, HashMap};

use super::parts::{Declarations, LiveOut};
use super::relations::Relations;
use crate::Error;
use crate::model::{Array, ArrayId, Remark, RemarkKind};
use crate::sets::{Map, Set};

pub struct Arrays<'a> {
    /// Each array's name and all of its elements.
    found: Vec<(String, Set)>,
    /// By name and by being a scalar: Polly gives a pointer and the array behind it one name.
    ids: HashMap<(String, bool), ArrayId>,
    declarations: &'a Declarations,
}

impl<'a> Arrays<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        Self { found: Vec::new(), ids: HashMap::new(), declarations }
    }

    /// The array that `relation` accesses.
    pub fn resolve(&mut self, relation: &Map) -> Result<ArrayId, Error> {
        let elements = relation.emptied()?.range()?.universe()?;
        let name = elements.name()?.ok_or_else(|| Error::new("the accessed array has no name"))?;
        let dimensions = elements.dimensions()?;
        let id = *self.ids.entry((name.clone(), dimensions == 0)).or_insert(ArrayId(self.found.len()));
        match self.found.get(id.0) {
            None => self.found.push((name, elements)),
            Some((_, known)) => check_dimensions(&name, dimensions, known)?,
        }
        Ok(id)
    }

    /// Whether the name stands for several arrays, as when Polly spells both `a.b` and `a_b` `a_b`.
    pub fn is_ambiguous(&self, id: ArrayId) -> bool {
        self.declarations.ambiguous_arrays.contains(&self.found[id.0].0)
    }

    pub fn remarks(&self) -> impl Iterator<Item = Remark> {
        self.declarations.ambiguous_arrays.iter().map(|name| {
            Remark::new(
                RemarkKind::Input,
                format!("several arrays may be called {name}: its writes count as may-writes"),
            )
        })
    }

    /// Without `live_out`, everything is live-out except scalars named `*__phi`.
    /// Also gives the names in it that nothing accesses.
    pub fn finish(
        self,
        live_out: Option<impl Iterator<Item = Result<LiveOut, Error>>>,
        relations: &Relations,
    ) -> Result<(Vec<Array>, BTreeSet<String>), Error> {
        let (mut arrays, mut untouched) = (Vec::new(), BTreeSet::new());
        for (name, elements) in &self.found {
            let is_phi = name.ends_with("__phi") && elements.dimensions()? == 0;
            let is_live = live_out.is_none() && !is_phi;
            let live_out = if is_live { elements.clone() } else { elements.emptied()? };
            arrays.push(Array {
                name: name.clone(),
                live_out,
                contents: Vec::new(),
                is_integer: self.declarations.integer_arrays.contains(name),
                is_ambiguous: self.declarations.ambiguous_arrays.contains(name),
            });
        }
        for (index, entry) in live_out.into_iter().flatten().enumerate() {
            let marked = relations.budgeted(|| self.mark_live(&mut arrays, &entry?, relations));
            untouched.extend(marked.map_err(|error| error.under_item("live_out", index))?);
        }
        Ok((arrays, untouched))
    }

    /// Returns the name if nothing accesses that array.
    fn mark_live(&self, arrays: &mut [Array], entry: &LiveOut, relations: &Relations) -> Result<Option<String>, Error> {
        let (name, part) = match entry {
            LiveOut::Array(name) => (name.clone(), None),
            LiveOut::Elements(part) => (part.name()?.unwrap_or_default(), Some(part)),
        };
        let mut ids: Vec<ArrayId> =
            [false, true].iter().filter_map(|&is_scalar| self.ids.get(&(name.clone(), is_scalar)).copied()).collect();
        if ids.is_empty() && !self.declarations.layouts.contains_key(&name) {
            return Err(Error::new(format!("no array is called `{name}`")));
        }
        if ids.is_empty() {
            return Ok(Some(name));
        }
        if let (Some(part), [_, _]) = (part, ids.as_slice()) {
            ids = vec![ids[usize::from(part.dimensions()? == 0)]];
        }
        for ArrayId(index) in ids {
            let all = &self.found[index].1;
            let live = part.unwrap_or(all);
            check_dimensions(&name, live.dimensions()?, all)?;
            arrays[index].live_out = arrays[index].live_out.union(&relations.working_set(live)?)?;
        }
        Ok(None)
    }
}

fn check_dimensions(name: &str, dimensions: usize, known: &Set) -> Result<(), Error> {
    match known.dimensions()? {
        expected if expected == dimensions => Ok(()),
        expected => Err(Error::new(format!("`{name}` has {dimensions} dimensions here and {expected} elsewhere"))),
    }
}
