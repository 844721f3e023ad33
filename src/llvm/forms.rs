//! Simplifies each function in the form in which it loses most, and leaves the others as they were.
//!
//! The *plain* form is the module after canonicalization. Where that may hide something, the function is also tried in
//! the [unfolded](super::unfold) form.

use std::collections::{BTreeSet, HashMap};

use super::driver::{Done, Driver};
use super::graft::Graft;
use super::ir::{self, Function};
use super::misses::{Coverage, Miss, Rejections};
use super::opt::Opt;
use super::polly::{Found, Selection};
use super::trimmed::Trimmed;
use super::unfold::{Unfolding, has_flat_loop};
use super::{LlvmOptions, LlvmScop, canonical};
use crate::{Error, Simplifier};

type Names = BTreeSet<String>;

pub struct Outcome {
    /// Each function in the form in which its SCoPs were found.
    pub canonical: String,
    /// `None` if no function changes.
    pub module: Option<String>,
    pub scops: Vec<LlvmScop>,
    pub misses: Vec<Miss>,
}

/// A module in one form, and what has become of it.
struct Form<'a> {
    opt: Opt<'a>,
    unfolding: Option<Unfolding>,
    canonical: String,
    done: Done,
    /// The positions of each function's SCoPs in `done`.
    positions: HashMap<String, Vec<usize>>,
    /// The functions that are taken from it.
    functions: Names,
    /// Those of them that are inlined everywhere in the other form, and so are judged in their callers.
    inlined: Names,
    /// Those with a loop of `n * m` trips, if any may be unfolded.
    flat: Names,
}

fn defined_in(module: &str) -> impl Iterator<Item = String> {
    module.lines().filter_map(ir::defined_function)
}

/// `original` is as `opt` prints it.
pub fn simplify(
    opt: &Opt<'_>,
    options: &LlvmOptions,
    simplifier: &Simplifier,
    original: &str,
) -> Result<Outcome, Error> {
    let graft = Graft::onto(original);
    let tracked = graft.as_ref().map_or_else(|| original.to_owned(), Graft::tracked);
    let module = canonical::prepare(opt, &tracked, options.canonicalizes)?;
    let done = Driver::run(opt, options, simplifier, &module, &|_| true)?;
    let mut plain = Form::new(opt.clone(), None, module, done);

    let wanted = if graft.is_some() && options.unfolds() {
        plain.flat = ir::functions(&plain.canonical).into_iter().filter(has_flat_loop).map(|own| own.name).collect();
        plain.hiding_functions()
    } else {
        Names::new()
    };
    let (mut unfolded, mut failure) = (None, None);
    if let Some(first) = wanted.first() {
        match plain.unfolded(&tracked, &wanted, options, simplifier) {
            Ok(form) => unfolded = Some(form.taking_from(&mut plain, &wanted, options)),
            // The plain form has its result all the same.
            Err(error) => {
                let cause = Vec::from_iter(error.message().lines().map(str::trim).take(2)).join(": ");
                failure = Some(Miss { function: first.clone(), note: format!("no function is unfolded: {cause}") });
            }
        }
    }
    let mut outcome = assemble([plain].into_iter().chain(unfolded).collect(), graft, options)?;
    outcome.misses.extend(failure);
    let positions: HashMap<String, usize> = defined_in(original).zip(0..).collect();
    outcome.scops.sort_by_key(|own| positions.get(&own.function).copied());
    outcome.misses.sort_by_key(|own| positions.get(&own.function).copied());
    Ok(outcome)
}

/// Without a `graft` there is only the plain form, which is taken whole.
fn assemble(forms: Vec<Form<'_>>, graft: Option<Graft<'_>>, options: &LlvmOptions) -> Result<Outcome, Error> {
    let is_changed = forms.iter().any(|form| !form.done.changed.is_disjoint(&form.functions));
    let (canonical, module) = match graft {
        Some(mut canonical) => {
            let mut output = canonical.clone();
            for form in &forms {
                canonical.take(&form.canonical, &form.functions);
                output.take(&form.done.module, &(&form.done.changed & &form.functions));
            }
            (canonical.module(), output.module())
        }
        None => (forms[0].canonical.clone(), forms[0].done.module.clone()),
    };
    let mut outcome =
        Outcome { canonical, module: is_changed.then_some(module), scops: Vec::new(), misses: Vec::new() };
    for form in forms {
        outcome.misses.extend(form.misses(options)?);
        for (found, trimmed) in form.done.scops.into_iter().filter(|(own, _)| form.functions.contains(&own.function)) {
            outcome.scops.push(trimmed.finish(&found)?);
        }
    }
    Ok(outcome)
}

impl<'a> Form<'a> {
    fn new(opt: Opt<'a>, unfolding: Option<Unfolding>, canonical: String, done: Done) -> Self {
        let mut positions = HashMap::<_, Vec<_>>::new();
        for (position, (found, _)) in done.scops.iter().enumerate() {
            positions.entry(found.function.clone()).or_default().push(position);
        }
        let functions = defined_in(&canonical).collect();
        Self { opt, unfolding, canonical, done, positions, functions, inlined: Names::new(), flat: Names::new() }
    }

    /// The other form of `module`, of which this is the plain one.
    fn unfolded(
        &self,
        module: &str,
        wanted: &Names,
        options: &LlvmOptions,
        simplifier: &Simplifier,
    ) -> Result<Self, Error> {
        let (opt, unfolding) = (self.opt.hoisting_loads(), Unfolding::for_module(module));
        // A callee that loses stores by itself would lose them again in each caller.
        let kept_apart = self.functions.iter().filter(|own| self.saved_stores(own) > 0).cloned().collect();
        let canonical = unfolding.unfolded(&opt, module, wanted, &kept_apart)?;
        let is_wanted = |own: &Found| wanted.contains(&own.function) && !unfolding.is_artificial(&own.entry);
        let mut done = Driver::run(&opt, options, simplifier, &canonical, &is_wanted)?;
        if !done.changed.is_empty() {
            done.module = unfolding.folded(&opt, &done.module, options.reschedules())?;
        }
        Ok(Self::new(opt, Some(unfolding), canonical, done))
    }

    /// Takes over those of the `wanted` functions for which it is better than the `plain` form.
    fn taking_from(mut self, plain: &mut Self, wanted: &Names, options: &LlvmOptions) -> Self {
        plain.inlined = wanted - &self.functions;
        self.functions =
            wanted.intersection(&self.functions).filter(|own| self.is_better(plain, own, options)).cloned().collect();
        plain.functions.retain(|own| !self.functions.contains(own));
        self
    }

    fn scops_of(&self, function: &str) -> impl Iterator<Item = &(Found, Trimmed)> {
        self.positions.get(function).into_iter().flatten().map(|&position| &self.done.scops[position])
    }

    fn saved_stores(&self, function: &str) -> usize {
        self.scops_of(function).map(|(_, trimmed)| trimmed.saved_stores()).sum()
    }

    /// Where neither form has a removal, the unfolded one has the truer reasons.
    fn is_better(&self, plain: &Self, function: &str, options: &LlvmOptions) -> bool {
        if options.keeps_plain_scops {
            return plain.scops_of(function).next().is_none() && self.scops_of(function).next().is_some();
        }
        if self.saved_stores(function) > 0 {
            let wins_a_tie = usize::from(plain.flat.contains(function));
            return self.saved_stores(function) + wins_a_tie > plain.saved_stores(function)
                && self.scops_of(function).any(|(_, own)| own.has_clear_gain());
        }
        let has_news = plain.scops_of(function).any(|(_, own)| own.is_worth_new_code() || own.is_undone());
        options.polly_passes.is_empty() && !has_news
    }

    fn coverage<'f, 't>(&self, function: &'f Function<'t>) -> Coverage<'f, 't> {
        let is_own = |label: &str| self.unfolding.as_ref().is_none_or(|own| !own.is_artificial(label));
        Coverage::of(function, self.scops_of(&function.name).map(|(found, _)| found), &is_own)
    }

    /// Those with a block write, a call of the module's own code, a flat loop, loops that are not one SCoP, or a
    /// SCoP that failed.
    fn hiding_functions(&self) -> Names {
        let hides = |function: &Function<'_>| {
            let is_own = |callee: &str| function.globals.defines(callee);
            function.instructions().any(|own| own.calls_intrinsic("mem") || own.callee().is_some_and(is_own))
                || !self.coverage(function).is_whole()
                || self.flat.contains(&function.name)
                || self.scops_of(&function.name).any(|(_, trimmed)| trimmed.is_undone())
        };
        ir::functions(&self.canonical).into_iter().filter(hides).map(|own| own.name).collect()
    }

    fn misses(&self, options: &LlvmOptions) -> Result<Vec<Miss>, Error> {
        let mut functions = ir::functions(&self.canonical);
        functions.retain(|own| self.functions.contains(&own.name) && !self.inlined.contains(&own.name));
        let partial = Vec::from_iter(functions.iter().map(|own| self.coverage(own)).filter(|own| !own.is_whole()));
        if partial.is_empty() {
            return Ok(Vec::new());
        }
        let selection = Selection {
            opt: &self.opt,
            module: &self.canonical,
            filter: options.region_filter(),
            uses_llvm_names: false,
        };
        let rejections = Rejections::parse(&selection.remarks()?);
        Ok(partial.iter().filter_map(|own| own.miss(&rejections, options.selects_functions())).collect())
    }
}
