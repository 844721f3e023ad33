//! Runs passes to a fixed point.

use std::collections::{BTreeMap, BTreeSet};

use super::{BUILTINS, Builtin, Findings, Pass};
use crate::Error;
use crate::analysis::Unprofitable;
use crate::model::{AccessId, Edit, Remark, RemarkKind, Scop};
use crate::sets::{Result, Set, SetError};

/// Work for one SCoP, and more for each of its accesses.
const BUDGET: u64 = 12_000_000;
const BUDGET_PER_ACCESS: u64 = 20_000;
const MAX_BUDGET: u64 = 24_000_000;
/// Work for applying what a pass has proved, whatever the budget has left.
const APPLY_BUDGET: u64 = 4_000_000;
/// The most statements that one remark names.
const MAX_NAMES: usize = 40;
const MAX_EDITS_PER_WRITE: usize = 64;

/// The pass that removes declarations from C. It works on the text, not on the model.
const TEMPORARIES: &str = "temporaries";

/// Chooses passes and runs them. The default runs all that are built in, where they pay.
#[must_use]
pub struct Simplifier {
    builtins: Vec<&'static Builtin>,
    own: Vec<Box<dyn Pass>>,
    is_for_importer: bool,
    is_exact: bool,
    removes_temporaries: bool,
    budget: Option<u64>,
}

/// What a [`Simplifier`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The removals, in the order they were made.
    pub edits: Vec<Edit>,
    /// What they assume, and what was left for lack of an answer.
    pub remarks: Vec<Remark>,
}

impl Default for Simplifier {
    fn default() -> Self {
        Self {
            builtins: BUILTINS.iter().collect(),
            own: Vec::new(),
            is_for_importer: false,
            is_exact: false,
            removes_temporaries: true,
            budget: None,
        }
    }
}

impl Simplifier {
    /// Runs only these built-in passes: names, `local`, `all` or `none`, with commas between.
    /// Their order in the list does not matter.
    pub fn with_builtin_passes(mut self, list: &str) -> std::result::Result<Self, Error> {
        let selects =
            |word: &str, pass: &Builtin| word == pass.name || word == "all" || word == "local" && pass.is_local;
        let words: Vec<&str> = list.split(',').map(str::trim).collect();
        if let Some(word) = words
            .iter()
            .find(|&&word| word != "none" && word != TEMPORARIES && !BUILTINS.iter().any(|pass| selects(word, pass)))
        {
            let names = BUILTINS.map(|pass| pass.name).join(", ");
            return Err(Error::new(format!(
                "no pass is called `{word}`: choose from {names}, {TEMPORARIES}, local, all, none"
            )));
        }
        self.removes_temporaries = words.contains(&TEMPORARIES) || words.contains(&"all");
        self.builtins = BUILTINS.iter().filter(|pass| words.iter().any(|word| selects(word, pass))).collect();
        Ok(self)
    }

    /// Adds a pass of your own. It runs ahead of the built-in ones.
    pub fn with_pass(mut self, pass: impl Pass + 'static) -> Self {
        self.own.push(Box::new(pass));
        self
    }

    /// Removes all that can be proved, even where that is unlikely to make the code faster.
    pub fn exact(mut self) -> Self {
        self.is_exact = true;
        self
    }

    /// Sets the work for one SCoP, in isl operations. When it is spent, what was proved so far stays
    /// removed, and a remark says so. Above the default, the share of each single query grows with it.
    pub fn budget(mut self, operations: u64) -> Self {
        self.budget = Some(operations);
        self
    }

    pub(crate) fn removes_temporaries(&self) -> bool {
        self.removes_temporaries
    }

    /// Makes only edits that Polly's importer can express. Use it before
    /// [`Jscop::to_polly`](crate::Jscop::to_polly).
    pub fn for_polly_importer(mut self) -> Self {
        self.is_for_importer = true;
        self
    }

    /// Edits `scop` until no pass finds anything. It cannot fail: what is unknown stays, with a remark.
    pub fn run(&self, scop: &mut Scop) -> Outcome {
        let isl = scop.isl().clone();
        scop.is_exact = self.is_exact;
        let default = MAX_BUDGET.min(BUDGET + BUDGET_PER_ACCESS * scop.accesses().count() as u64);
        let budget = self.budget.unwrap_or(default);
        let mut run = Run {
            scop,
            edits: Vec::new(),
            edit_counts: BTreeMap::new(),
            given_up: BTreeMap::new(),
            held_back: BTreeMap::new(),
            failures: BTreeSet::new(),
            current_step: self.own.len(),
            rests_on_assumption: false,
        };
        if let Err(error) =
            isl.with_budget(budget, || isl.with_larger_budgets(budget / default, || self.iterate(&mut run)))
        {
            let skipped = Vec::from_iter(self.steps()[run.current_step..].iter().map(Step::name)).join(", ");
            run.failures.insert(format!("{error}: stopped early, so removable writes may be left; skipped: {skipped}"));
        }
        run.finish()
    }

    fn steps(&self) -> Vec<Step<'_>> {
        let own = self.own.iter().map(|pass| Step::Own(pass.as_ref()));
        own.chain(self.builtins.iter().map(|&pass| Step::Builtin(pass))).collect()
    }

    fn iterate(&self, run: &mut Run<'_>) -> Result<()> {
        if self.is_for_importer {
            run.scop.restrict_to_importer()?;
        }
        let steps = self.steps();
        let mut is_exhausted = vec![false; steps.len()];
        loop {
            // Starting over after each change lets the earlier, more specific rules give the reason.
            let mut changed = None;
            for (index, step) in steps.iter().enumerate() {
                let known = run.edits.len();
                if !is_exhausted[index] {
                    run.current_step = index;
                    is_exhausted[index] = run.step(step)?;
                }
                if run.edits.len() > known {
                    changed = Some((index, known));
                    break;
                }
            }
            match changed {
                Some((index, known)) if run.changes_a_write(known) => {
                    (0..steps.len()).filter(|&other| other != index).for_each(|other| is_exhausted[other] = false);
                }
                Some(_) => {}
                None if !run.edits.is_empty() && run.scop.tighten_domains()? => {}
                None => return Ok(()),
            }
        }
    }
}

enum Step<'a> {
    Own(&'a dyn Pass),
    Builtin(&'a Builtin),
}

impl Step<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Own(pass) => pass.name(),
            Self::Builtin(pass) => pass.name,
        }
    }
}

struct Run<'a> {
    scop: &'a mut Scop,
    edits: Vec<Edit>,
    edit_counts: BTreeMap<AccessId, usize>,
    /// For each pass, the writes that its last run gave up on.
    given_up: BTreeMap<String, Vec<AccessId>>,
    held_back: BTreeMap<String, Vec<(AccessId, Set, Unprofitable)>>,
    failures: BTreeSet<String>,
    /// From this one on, the passes have not run to an end on the SCoP as it is.
    current_step: usize,
    rests_on_assumption: bool,
}

impl Run<'_> {
    /// Runs one analysis and applies its removals. Returns whether the pass has no more to find.
    fn step(&mut self, step: &Step<'_>) -> Result<bool> {
        let name = step.name();
        let findings = match step {
            Step::Builtin(pass) => (pass.find)(self.scop),
            Step::Own(pass) => pass.propose(self.scop).map(|removals| Findings { removals, ..Findings::default() }),
        };
        let applied = findings.and_then(|mut findings| {
            // Writes can uncover each other's removals one iteration at a time, without end.
            let is_worn =
                |write: &AccessId| self.edit_counts.get(write).is_some_and(|&count| count > MAX_EDITS_PER_WRITE);
            if let Some(worn) = findings.removals.iter().filter_map(|removal| removal.narrowed_write()).find(is_worn) {
                findings.removals.clear();
                findings.given_up.push(worn);
            }
            let isl = self.scop.isl().clone();
            let edits =
                isl.without_budget(|| isl.with_budget(APPLY_BUDGET, || self.scop.apply(name, findings.removals)))?;
            edits
                .iter()
                .filter_map(|edit| edit.access)
                .for_each(|access| *self.edit_counts.entry(access).or_default() += 1);
            self.rests_on_assumption |= findings.assumes_must_write && !edits.is_empty();
            self.edits.extend(edits);
            self.given_up.insert(name.to_owned(), findings.given_up);
            self.held_back.insert(name.to_owned(), findings.held_back);
            Ok(findings.is_exhaustive)
        });
        match applied {
            _ if self.scop.isl().is_spent() => Err(SetError::BudgetSpent),
            Err(error) => {
                self.failures.insert(format!("pass `{name}` was skipped: {error}"));
                Ok(true)
            }
            done => done,
        }
    }

    fn changes_a_write(&self, since: usize) -> bool {
        self.edits[since..].iter().filter_map(|edit| edit.access).any(|access| self.scop.access(access).is_write())
    }

    fn finish(self) -> Outcome {
        let mut remarks = self.scop.remarks.clone();
        if self.rests_on_assumption {
            let message = "assumed that writes not marked as may-writes always happen, which plain JSCoP does not say; \
                           LLVM IR input needs no such assumption";
            remarks.push(Remark::new(RemarkKind::Assumption, message));
        }
        let held_back =
            BTreeMap::from_iter(self.held_back.values().flatten().map(|(write, left, cause)| ((*write, *cause), left)));
        for ((write, cause), left) in
            held_back.into_iter().filter(|((write, _), _)| !self.scop.access(*write).is_removed)
        {
            let cause = match cause {
                Unprofitable::DegenerateSizes => "it only matters at degenerate sizes",
                Unprofitable::ThinSlice => "it would cut a thin slice out of a loop that can vectorize",
                Unprofitable::StridedFill => "it would leave a plain fill with a stride",
            };
            let left = self.scop.tidy(write.statement, left).unwrap_or_else(|_| left.clone());
            let message =
                format!("left the write to {} at {left}: {cause}; --exact removes it", self.scop.array_name(write));
            remarks.push(Remark::new(RemarkKind::Unprofitable, message));
        }
        let unsure = self.given_up.values().flatten().filter(|&&write| !self.scop.access(write).is_removed);
        let unsure: BTreeSet<&str> = unsure.map(|write| self.scop.statement(write.statement).name()).collect();
        if !unsure.is_empty() {
            let mut names = Vec::from_iter(unsure.iter().copied().take(MAX_NAMES)).join(", ");
            names.extend((unsure.len() > MAX_NAMES).then(|| format!(" and {} more", unsure.len() - MAX_NAMES)));
            let message = format!(
                "budget spent: the dataflow is too complex to follow exactly, so removable writes may be left in {names}"
            );
            remarks.push(Remark::new(RemarkKind::GaveUp, message));
        }
        remarks.extend(self.failures.into_iter().map(|message| Remark::new(RemarkKind::GaveUp, message)));
        Outcome { edits: self.edits, remarks }
    }
}
