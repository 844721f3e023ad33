//! Why the instances of each write go or stay, and how many they are.

use crate::limits::MAX_PLOTS;
use crate::{Access, AccessKind, Edit, Kept, Need, Set};

use super::Region;
use super::findings::{Fate, Part, Stores, Write};
use super::plot::Plot;
use super::question::{Format, Question};
use crate::report::wording::{self, Why};

pub struct Inquiry<'a> {
    pub region: &'a Region,
    pub question: &'a Question,
    /// What `--param` gives.
    pub values: &'a [(&'a str, i64)],
    /// The same, and a value for each other parameter.
    pub sample: &'a [(String, i64)],
    pub element: Option<&'a Set>,
}

impl Inquiry<'_> {
    pub fn writes(&self) -> Vec<Write> {
        let Self { region, question, .. } = *self;
        let kept = Kept::of(&region.scop);
        let is_shown = |write: &&Access| {
            let id = write.id();
            write.is_write()
                && region.stores.as_ref().is_none_or(|stores| stores.contains(&id))
                && question.shows_array(region.original.array_name(id))
                && question.shows_statement(region, id.statement())
                && (self.element.is_none() || self.instances(write).is_none_or(|own| own.is_empty() != Ok(true)))
        };
        region
            .original
            .accesses()
            .filter(is_shown)
            .enumerate()
            .map(|(index, write)| self.write(write, &kept, index))
            .collect()
    }

    /// The instances of `write` that the question is about.
    fn instances(&self, write: &Access) -> Option<Set> {
        match self.element {
            Some(element) => write.relation().intersect_range(element).and_then(|own| own.domain()).ok(),
            None => write.instances().ok(),
        }
    }

    fn count(&self, instances: Option<&Set>) -> Option<u64> {
        instances?.count_at(self.values).ok()
    }

    fn write(&self, write: &Access, kept: &[Kept], index: usize) -> Write {
        let (region, id) = (self.region, write.id());
        let (before, after) = (self.instances(write), self.instances(region.scop.access(id)));
        let (mut parts, mut removed) = (Vec::new(), Vec::new());
        for edit in region.outcome.edits.iter().filter(|edit| edit.access == Some(id)) {
            let why = wording::why(&region.scop, edit);
            removed.push((fate(&why), &edit.instances));
            parts.extend(self.part(fate(&why), Some(edit), why, &edit.instances, before.as_ref()));
        }
        for own in kept.iter().filter(|own| own.write == id) {
            if let Some(instances) = own.instances.as_ref().or(after.as_ref()) {
                parts.extend(self.part(Fate::Kept, None, self.need(&own.need), instances, after.as_ref()));
            }
        }
        let plot = (self.question.format == Format::Html).then(|| {
            if index >= MAX_PLOTS {
                return Err(format!("only {MAX_PLOTS} writes of a SCoP are drawn: choose with --array or --statement"));
            }
            let iterators = region.original.statement(id.statement()).iterators();
            let instances = before.as_ref().ok_or("its instances are unknown")?;
            Plot::new(instances, &removed, &iterators, self.sample).map_err(|error| error.to_string())
        });
        let stores = self.count(before.as_ref()).zip(self.count(after.as_ref()));
        Write {
            place: region.place_of(id),
            array: region.original.array_name(id).to_owned(),
            may: write.kind() == AccessKind::MayWrite,
            stores: stores.map(|(before, after)| Stores { before, after }),
            parts,
            plot,
        }
    }

    fn part(&self, fate: Fate, edit: Option<&Edit>, why: Why, all: &Set, asked: Option<&Set>) -> Option<Part> {
        let instances = match asked {
            Some(asked) if self.element.is_some() => all.intersect(asked).ok(),
            _ => None,
        };
        if instances.as_ref().is_some_and(|instances| instances.is_empty() == Ok(true)) {
            return None;
        }
        let instances = instances.as_ref().unwrap_or(all);
        Some(Part {
            fate,
            pass: edit.map(|edit| edit.pass.clone()),
            reason: why.code,
            message: why.words,
            because_of: why.accesses.iter().map(|&access| self.region.place_of(access)).collect(),
            instances: instances.to_string(),
            count: self.count(Some(instances)),
        })
    }

    fn need(&self, need: &Need) -> Why {
        let (code, words) = match need {
            Need::Effects => ("effects", "its statement has other effects, or must stay as it is written"),
            Need::Unprofitable => ("unprofitable", "it is dead, but removing it would not pay; --exact removes it"),
            Need::Removable => ("removable", "it is dead, but the passes that ran did not remove it"),
            Need::LiveOut => ("live-out", "the value may last to the end, and its element is live-out"),
            Need::ReadBy(reads) => {
                let names = Vec::from_iter(reads.iter().map(|&read| self.region.place_of(read).words("read")));
                let words = format!("the value may be seen by {}", names.join(" or "));
                return Why { code: "read", words, accesses: reads.clone() };
            }
            _ => ("unknown", "it could not be shown to be useless, or the output cannot leave it out"),
        };
        Why { code, words: words.to_owned(), accesses: Vec::new() }
    }
}

fn fate(why: &Why) -> Fate {
    match why.code {
        "overwritten" => Fate::Overwritten,
        "identical" | "merged" | "redundant" | "known-value" | "identity" => Fate::Redundant,
        _ => Fate::Dead,
    }
}
