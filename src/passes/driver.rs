//! Runs passes to a fixed point.

use super::run::{Run, Step};
use super::{BUILTINS, Builtin, IDENTITY, Pass, identity, profitability};
use crate::Error;
use crate::limits::{LARGE_SCOP_BUDGET_PER_ACCESS, MAX_SCOP_BUDGET, SCOP_BUDGET, SCOP_BUDGET_PER_ACCESS};
use crate::model::{Edit, Remark, Scop, Statement};
use crate::sets::Result;

/// The pass that removes declarations from C. It works on the text, not on the model.
const TEMPORARIES: &str = "temporaries";

/// Chooses passes and runs them. The default runs all that are built in, where they pay.
#[must_use]
pub struct Simplifier {
    settings: Settings,
    own: Vec<Box<dyn Pass>>,
}

/// All of a [`Simplifier`] that threads can share.
pub(crate) struct Settings {
    builtins: Vec<&'static Builtin>,
    is_for_importer: bool,
    is_exact: bool,
    removes_temporaries: bool,
    budget: Option<u64>,
}

/// A [`Simplifier`] at work.
#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    settings: &'a Settings,
    own: &'a [Box<dyn Pass>],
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
        let settings = Settings {
            builtins: BUILTINS.iter().collect(),
            is_for_importer: false,
            is_exact: false,
            removes_temporaries: true,
            budget: None,
        };
        Self { settings, own: Vec::new() }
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
        self.settings.removes_temporaries = words.contains(&TEMPORARIES) || words.contains(&"all");
        self.settings.builtins = BUILTINS.iter().filter(|pass| words.iter().any(|word| selects(word, pass))).collect();
        Ok(self)
    }

    /// Adds a pass of your own. It runs ahead of the built-in ones.
    pub fn with_pass(mut self, pass: impl Pass + 'static) -> Self {
        self.own.push(Box::new(pass));
        self
    }

    /// Removes all that can be proved, even where that is unlikely to make the code faster.
    pub fn exact(mut self) -> Self {
        self.settings.is_exact = true;
        self
    }

    /// Sets the work for one SCoP, in isl operations. When it is spent, what was proved so far stays
    /// removed, and a remark says so. Above the default, the share of each single query grows with it.
    pub fn budget(mut self, operations: u64) -> Self {
        self.settings.budget = Some(operations);
        self
    }

    /// Makes only edits that Polly's importer can express. Use it before
    /// [`Jscop::to_polly`](crate::Jscop::to_polly).
    pub fn for_polly_importer(mut self) -> Self {
        self.settings.is_for_importer = true;
        self
    }

    /// Edits `scop` until no pass finds anything. It cannot fail: what is unknown stays, with a remark.
    pub fn run(&self, scop: &mut Scop) -> Outcome {
        self.driver().run(scop)
    }

    pub(crate) fn driver(&self) -> Driver<'_> {
        Driver { settings: &self.settings, own: &self.own }
    }
}

impl Settings {
    pub(crate) fn driver(&self) -> Driver<'_> {
        Driver { settings: self, own: &[] }
    }
}

impl<'a> Driver<'a> {
    pub(crate) fn is_exact(&self) -> bool {
        self.settings.is_exact
    }

    pub(crate) fn removes_temporaries(&self) -> bool {
        self.settings.removes_temporaries
    }

    /// `None` if it has passes of the caller's own, which must stay on their thread.
    pub(crate) fn shareable(self) -> Option<&'a Settings> {
        self.own.is_empty().then_some(self.settings)
    }

    pub(crate) fn run(&self, scop: &mut Scop) -> Outcome {
        scop.is_exact = self.settings.is_exact;
        scop.slots.iter_mut().flat_map(|statement| &mut statement.slots).for_each(|access| access.hold = None);
        let own = Vec::from_iter(self.own.iter().map(|pass| pass.name()));
        let mut outcome = if self.settings.is_exact {
            self.run_once(scop)
        } else {
            profitability::run_where_it_pays(scop, &own, |scop| self.run_once(scop))
        };
        if self.settings.builtins.iter().any(|pass| pass.name == IDENTITY) {
            outcome.remarks.extend(identity::notes_on_finite_math(scop));
        }
        outcome
    }

    /// Removes all that no hold keeps.
    fn run_once(&self, scop: &mut Scop) -> Outcome {
        let isl = scop.isl().clone();
        let accesses = scop.accesses().count() as u64;
        let looping = scop.statements().filter(|statement| statement.time_constants.contains(&None));
        let in_loops = looping.flat_map(Statement::accesses).count();
        isl.make_room_for(in_loops, accesses as usize - in_loops);
        let default = (SCOP_BUDGET + SCOP_BUDGET_PER_ACCESS * accesses)
            .min(MAX_SCOP_BUDGET + LARGE_SCOP_BUDGET_PER_ACCESS * accesses);
        let budget = self.settings.budget.unwrap_or(default);
        let mut run = Run::new(scop, self.own.len());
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
        own.chain(self.settings.builtins.iter().map(|&pass| Step::Builtin(pass))).collect()
    }

    fn iterate(&self, run: &mut Run<'_>) -> Result<()> {
        if self.settings.is_for_importer {
            run.scop.restrict_to_importer()?;
        }
        let steps = self.steps();
        let mut is_exhausted = vec![false; steps.len()];
        // Other edits seldom show more constants, so this pass waits for the others to end before it looks again.
        let (identity, mut waiting) = (steps.iter().position(|step| step.name() == IDENTITY), None);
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
                    let others = (0..steps.len()).filter(|&other| other != index && Some(other) != identity);
                    others.for_each(|other| is_exhausted[other] = false);
                    waiting = identity.filter(|&own| own != index);
                }
                Some(_) => {}
                None if waiting.is_some() => waiting.take().into_iter().for_each(|index| is_exhausted[index] = false),
                None if run.lift_holds_on_whole_writes()? => is_exhausted.fill(false),
                None if !run.edits.is_empty() && run.scop.tighten_domains()? => {}
                None => return Ok(()),
            }
        }
    }
}
