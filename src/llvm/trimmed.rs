//! Simplifies one SCoP as far as that pays in Polly's code, and proves the result.

use serde_json::Value as Json;

use super::LlvmScop;
use super::polly::Found;
use crate::jscop::Split;
use crate::model::{Access, AccessId, Remark, RemarkKind, Scop, ScopSpec};
use crate::sets::Result;
use crate::{Error, Jscop, Outcome, Simplifier, Verdict, verify};

/// Work for comparing two results, and for restricting a SCoP to the importer.
const BUDGET: u64 = 4_000_000;

/// A SCoP before and after.
pub struct Trimmed {
    /// Both files, unless it has no model.
    files: Option<(Jscop, Jscop)>,
    outcome: Outcome,
}

impl Trimmed {
    /// `is_rescheduled` says that Polly's scheduler follows, which undoes any split.
    pub fn new(document: &std::result::Result<Json, String>, simplifier: &Simplifier, is_rescheduled: bool) -> Self {
        let mut trimmed = Self { files: None, outcome: Outcome::default() };
        match document.clone().and_then(|document| load(document).map_err(|error| error.to_string())) {
            Ok(original) => {
                let (simplified, outcome) = simplify(&original, simplifier, is_rescheduled);
                trimmed = Self { files: Some((original, simplified)), outcome };
            }
            Err(cause) => trimmed.give_up(RemarkKind::Input, cause.lines().next().unwrap_or_default()),
        }
        trimmed
    }

    /// Whether new code is worth it for our edits alone. LLVM deletes unused scalars by itself.
    pub fn is_worth_new_code(&self) -> bool {
        self.files.as_ref().is_some_and(|(_, simplified)| {
            writes(simplified.scop())
                .any(|write| write.is_changed && (simplified.scop().is_exact || !write.is_scalar()))
        })
    }

    pub fn note_that_code_stays(&mut self) {
        let message = "no store to memory goes, so the code stays as it is; --exact generates it anew";
        let remark = Remark::new(RemarkKind::Unprofitable, message);
        self.outcome.remarks.extend(self.changes_a_write().then_some(remark));
    }

    fn changes_a_write(&self) -> bool {
        self.files.as_ref().is_some_and(|(_, simplified)| writes(simplified.scop()).any(|write| write.is_changed))
    }

    /// Undoes all edits.
    pub fn give_up(&mut self, kind: RemarkKind, cause: &str) {
        if let Some((original, simplified)) = &mut self.files {
            *simplified = original.clone();
        }
        let remarks = vec![Remark::new(kind, format!("left as it was: {cause}"))];
        self.outcome = Outcome { edits: Vec::new(), remarks };
    }

    /// The file for Polly's importer, if the checker proves it right. Otherwise all edits are undone.
    pub fn proved_import(&mut self, is_rescheduled: bool) -> Option<String> {
        let (original, simplified) = self.files.as_ref().filter(|_| self.changes_a_write())?;
        if let Some(obstacle) = simplified.import_obstacles().first() {
            self.give_up(RemarkKind::Input, &obstacle.message);
            return None;
        }
        let splits: &[Split] = if is_rescheduled { &[Split::None] } else { &[Split::Everything, Split::IdleOnly] };
        let mut texts: Vec<String> = splits.iter().filter_map(|&split| simplified.to_polly_with(split).ok()).collect();
        texts.dedup();
        let proved = texts.into_iter().find(|text| is_proved(original, text).unwrap_or(false));
        if proved.is_none() {
            self.give_up(RemarkKind::GaveUp, "the checker could not prove the removals");
        }
        proved
    }

    pub fn finish(self, found: &Found) -> std::result::Result<LlvmScop, Error> {
        let file = self.files.map(|(_, simplified)| simplified);
        let mut scop =
            file.as_ref().map_or_else(|| ScopSpec::new("", "{ : }").build(), |file| Ok(file.scop().clone()))?;
        scop.name = format!("{}: {}", found.function, found.region);
        Ok(LlvmScop { function: found.function.clone(), scop, outcome: self.outcome, file })
    }
}

fn load(document: Json) -> std::result::Result<Jscop, Error> {
    let mut file = Jscop::from_document(document)?;
    let isl = file.scop().isl().clone();
    isl.with_budget(BUDGET, || file.scop_mut().restrict_to_importer())?;
    Ok(file)
}

/// Judges the very text that Polly gets.
fn is_proved(original: &Jscop, text: &str) -> std::result::Result<bool, Error> {
    let handed = load(crate::jscop::parse_document(text)?.into())?;
    Ok(verify(original.scop(), handed.scop())? == Verdict::Proved)
}

/// Removed ones too.
fn writes(scop: &Scop) -> impl Iterator<Item = &Access> {
    scop.slots.iter().flat_map(|statement| &statement.slots).filter(|access| access.is_write())
}

/// Narrows a write only where Polly's code gains by it: not if the scheduler would turn it into a
/// test in its loop, and a scalar only if that lets more stores to memory go.
fn simplify(original: &Jscop, simplifier: &Simplifier, is_rescheduled: bool) -> (Jscop, Outcome) {
    let run = |whole: &[AccessId]| {
        let mut file = original.clone();
        whole.iter().for_each(|id| file.scop_mut().slots[id.statement.0].slots[id.position].is_divisible = false);
        let mut outcome = simplifier.run(file.scop_mut());
        // Scalars end up in registers, so what is left of their writes is no news.
        let scalars = writes(file.scop()).filter(|write| write.is_scalar());
        let mentions = Vec::from_iter(scalars.map(|write| format!(" {} ", file.scop().array_name(write.id))));
        let is_about_scalar = |remark: &Remark| mentions.iter().any(|name| remark.message.contains(name));
        outcome.remarks.retain(|remark| remark.kind != RemarkKind::Unprofitable || !is_about_scalar(remark));
        (file, outcome)
    };
    let (mut whole, mut best) = (Vec::new(), run(&[]));
    loop {
        let scop = best.0.scop();
        let is_suspect = |write: &&Access| !whole.contains(&write.id) && (is_rescheduled || write.is_scalar());
        let partial = writes(scop).filter(is_suspect).filter(|write| is_partial(scop, write).unwrap_or(true));
        let partial: Vec<AccessId> = partial.map(Access::id).collect();
        if scop.is_exact || partial.is_empty() {
            break;
        }
        whole.extend(partial);
        let next = run(&whole);
        if !is_rescheduled && !stores_no_more(next.0.scop(), scop).unwrap_or(false) {
            return best;
        }
        best = next;
    }
    for &write in whole.iter().filter(|&&write| !best.0.scop().access(write).is_scalar()) {
        let message = format!(
            "left part of the write to {}: after Polly's scheduler it would be a test in its loop; --exact removes it",
            best.0.scop().array_name(write)
        );
        best.1.remarks.push(Remark::new(RemarkKind::Unprofitable, message));
    }
    best
}

/// Whether edits took some of the write's instances, and left others.
fn is_partial(scop: &Scop, write: &Access) -> Result<bool> {
    if !write.is_changed || write.is_removed {
        return Ok(false);
    }
    scop.isl().with_budget(BUDGET, || {
        let before = write.input_relation.domain()?.intersect(&scop.statement(write.id.statement).input_domain)?;
        Ok(!scop.is_void(&before.subtract(&write.instances()?)?)?)
    })
}

fn stores_no_more(first: &Scop, second: &Scop) -> Result<bool> {
    first.isl().with_budget(BUDGET, || {
        for (write, other) in writes(first).zip(writes(second)).filter(|(write, _)| !write.is_scalar()) {
            if !first.is_void(&write.instances()?.subtract(&other.instances()?)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}
