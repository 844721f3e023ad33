//! What the edits to a SCoP are worth, by the cost model's estimate.

use super::shapes::shape_in_words;
use crate::analysis::{Fate, Layout, Parts, with_estimate_budget};
use crate::limits::MAX_FURTHER_SAVINGS_SAMPLES;
use crate::model::{AccessId, Scop};
use crate::sets::SetError;

/// What a simplified SCoP saves against its original.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Savings {
    /// The sample values of the parameters, at which all is counted. A write that does not run there is counted at
    /// values at which it does.
    pub sizes: Vec<(String, i64)>,
    /// Roughly the instructions of the original. For C, those of its whole function.
    pub work: f64,
    /// The share of that which goes. It is below 0 where new loops cost more than they save.
    pub share: f64,
    /// The writes that lose instances, in listed order.
    pub writes: Vec<WriteSaving>,
}

/// What one write loses.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WriteSaving {
    /// The write.
    pub write: AccessId,
    /// Whether it stores to a scalar, also one that is declared in a loop.
    pub is_scalar: bool,
    /// How many instances it had.
    pub instances: u64,
    /// How many of them go.
    pub removed: u64,
    /// The share of [`Savings::work`] that goes with them.
    pub share: f64,
    /// Those instances in words, if some stay and they are a box, a border or a stride.
    pub shape: Option<String>,
}

impl Savings {
    /// Compares a SCoP with what a [`Simplifier`](crate::Simplifier) has made of a clone of it.
    ///
    /// Fails if the instances are too costly to count.
    pub fn between(original: &Scop, simplified: &Scop) -> Result<Self, SetError> {
        with_estimate_budget(original, || {
            let parts = Parts::of(original, simplified)?;
            let edited = Vec::from_iter((0..parts.all.len()).filter(|&index| parts.all[index].fate != Fate::Stays));
            let mut savings = Self::at_one_sample(&parts, &edited)?;
            for _ in 0..MAX_FURTHER_SAVINGS_SAMPLES {
                let is_hidden = |index: &usize| {
                    savings.writes.iter().any(|own| Some(own.write) == parts.all[*index].write && own.instances == 0)
                };
                let hidden = Vec::from_iter(edited.iter().copied().filter(is_hidden));
                if hidden.is_empty() {
                    break;
                }
                let Ok(further) = Self::at_one_sample(&parts, &hidden) else { break };
                for shown in further.writes {
                    if let Some(own) = savings.writes.iter_mut().find(|own| own.write == shown.write) {
                        *own = shown;
                    }
                }
            }
            Ok(savings)
        })
    }

    fn at_one_sample(parts: &Parts<'_>, edited: &[usize]) -> Result<Self, SetError> {
        let sample = parts.sample(edited)?;
        let layout = Layout::at(parts, &sample)?.without_upstream();
        let unedited = layout.unedited();
        let whole = unedited.scale()?.work;
        let mut writes = Vec::new();
        for &index in edited {
            let part = &parts.all[index];
            let Some(write) = part.write else { continue };
            let saved = unedited.cost([index])?.work - layout.cost([index])?.work;
            let shape = (part.fate == Fate::Cut).then(|| shape_in_words(parts.scop, part, &sample.values));
            writes.push(WriteSaving {
                write,
                is_scalar: part.is_scalar,
                instances: unedited.count(index)?,
                removed: unedited.count(index)? - layout.count(index)?,
                share: saved.share_of(whole),
                shape: shape.and_then(|words| words.ok().flatten()),
            });
        }
        let saved = unedited.cost(0..parts.all.len())?.work - layout.cost(0..parts.all.len())?.work;
        Ok(Self { sizes: sample.values, work: whole.mean(), share: saved.share_of(whole), writes })
    }
}
