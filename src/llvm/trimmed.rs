//! One SCoP before and after, and the proof that it needs to go back to Polly.

use serde_json::Value as Json;

use super::polly::Found;
use super::profitability::{simplify, writes};
use super::{LlvmOptions, LlvmScop};
use crate::jscop::Split;
use crate::limits::LLVM_QUESTION_BUDGET;
use crate::model::{Remark, RemarkKind, ScopSpec};
use crate::{AccessId, Error, Jscop, Outcome, Reason, Savings, Scop, Simplifier, Verdict, WriteSaving, verify};

/// As a share of the work of a SCoP.
const MIN_GAIN: f64 = 0.02;
/// A write that loses fewer instances keeps most of its loop, which may then be no block write or vector loop any more.
const MIN_REMOVED: u64 = 16;
const MIN_REMOVED_SHARE: f64 = 0.4;

/// A SCoP before and after.
pub struct Trimmed {
    /// Both files, unless it has no model.
    files: Option<(Jscop, Jscop)>,
    outcome: Outcome,
    /// Whether all edits were given up. The first remark then says why.
    is_undone: bool,
}

impl Trimmed {
    pub fn new(document: &Result<Json, String>, simplifier: &Simplifier, options: &LlvmOptions) -> Self {
        let mut trimmed = Self { files: None, outcome: Outcome::default(), is_undone: false };
        match document.clone().and_then(|document| load(document).map_err(|error| error.to_string())) {
            Ok(mut original) => {
                original.scop_mut().has_finite_math = options.has_finite_math;
                let (simplified, outcome) = simplify(&original, simplifier, options);
                trimmed = Self { files: Some((original, simplified)), outcome, is_undone: false };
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

    pub fn saved_stores(&self) -> usize {
        let all = self.files.iter().flat_map(|(_, simplified)| writes(simplified.scop()));
        all.filter(|write| write.is_changed && !write.is_scalar()).count()
    }

    /// Whether enough goes to pay for a run-time test and a second copy of the code. A sum that is stored on each trip
    /// does not count: where that matters, LLVM keeps it in a register by itself.
    pub fn has_clear_gain(&self) -> bool {
        let Some((original, simplified)) = &self.files else { return false };
        if self.saved_stores() == 0 {
            return false;
        }
        let is_sum = |write: AccessId| {
            let mut edits = self.outcome.edits.iter().filter(|edit| edit.access == Some(write));
            edits.any(|edit| matches!(&edit.reason, Reason::OverwrittenBy(later) if later.contains(&write)))
        };
        let counts = |own: &&WriteSaving| {
            own.removed >= MIN_REMOVED
                && own.removed as f64 >= MIN_REMOVED_SHARE * own.instances as f64
                && !is_sum(own.write)
        };
        let pays = |savings: Savings| {
            let (clear, others): (Vec<_>, Vec<_>) =
                savings.writes.iter().filter(|own| !own.is_scalar).partition(counts);
            !clear.is_empty() && savings.share - others.iter().map(|own| own.share).sum::<f64>() >= MIN_GAIN
        };
        simplified.scop().is_exact || Savings::between(original.scop(), simplified.scop()).is_ok_and(pays)
    }

    pub fn is_undone(&self) -> bool {
        self.is_undone
    }

    pub fn note_that_code_stays(&mut self) {
        if self.changes_a_write() {
            let message = "no store to memory goes, so the code stays as it is; --exact generates it anew";
            self.outcome.remarks.push(Remark::new(RemarkKind::Unprofitable, message));
        }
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
        self.is_undone = true;
    }

    /// The file for Polly's importer, if the checker proves it right. Otherwise all edits are undone.
    pub fn proved_import(&mut self, options: &LlvmOptions) -> Option<String> {
        if !self.changes_a_write() {
            return None;
        }
        let (original, simplified) = self.files.as_ref()?;
        if let Some(obstacle) = simplified.import_obstacles().first() {
            self.give_up(RemarkKind::Input, &obstacle.message);
            return None;
        }
        let splits: &[Split] = match (options.reschedules(), options.remaps_scalars()) {
            (true, _) => &[Split::None],
            // Those passes take a scalar's value from the last instance of its statement, writing or not.
            (false, true) => &[Split::IdleOnly],
            (false, false) => &[Split::Everything, Split::IdleOnly],
        };
        let mut texts: Vec<String> = splits.iter().filter_map(|&split| simplified.to_polly_with(split).ok()).collect();
        texts.dedup();
        let proved = texts.into_iter().find(|text| is_proved(original, text).unwrap_or(false));
        if proved.is_none() {
            self.give_up(RemarkKind::GaveUp, "the checker could not prove the removals");
        }
        proved
    }

    pub fn finish(mut self, found: &Found) -> Result<LlvmScop, Error> {
        let ((before, file), name) = (self.files.unzip(), format!("{}: {}", found.function, found.region));
        let model = |file: &Option<Jscop>| match file {
            Some(file) => Ok(Scop { name: name.clone(), ..file.scop().clone() }),
            None => ScopSpec::new(&name, "{ : }").build(),
        };
        if self.is_undone
            && let Some(remark) = self.outcome.remarks.first_mut()
        {
            remark.message = format!("a SCoP of `{}` is {}", found.function, remark.message);
        }
        let (original, scop) = (model(&before)?, model(&file)?);
        Ok(LlvmScop {
            function: found.function.clone(),
            original,
            scop,
            outcome: self.outcome,
            file,
            are_regions: found.are_regions.clone(),
        })
    }
}

fn load(document: Json) -> Result<Jscop, Error> {
    let mut file = Jscop::from_document(document)?;
    let isl = file.scop().isl().clone();
    isl.with_budget(LLVM_QUESTION_BUDGET, || file.scop_mut().restrict_to_importer())?;
    Ok(file)
}

/// Judges the very text that Polly gets.
fn is_proved(original: &Jscop, text: &str) -> Result<bool, Error> {
    let handed = load(crate::jscop::parse_document(text)?.into())?;
    Ok(verify(original.scop(), handed.scop())? == Verdict::Proved)
}
