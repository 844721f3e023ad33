//! Decides for each cut whether it is made, made in a simpler shape, or left out.
//!
//! Groups are judged in the order of the program, each with all other cuts made. What a group saves is credited to
//! the cuts that it rests on: those of the only readers of its values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::groups::{Group, Widening, groups};
use super::layout::{Cost, Kept, Layout};
use super::parts::{Fate, Part, Parts};
use super::sample::{Sample, large_within};
use super::with_estimate_budget;
use super::work::{Scale, Work};
use crate::limits::MAX_COST_SAMPLES;
use crate::model::{AccessId, Edit, Hold, Reason, Scop, StatementId, Unprofitable};
use crate::sets::{Function, Result, Set};

/// Compilers make more difference than this share of the loops that change.
const NOISE: f64 = 0.02;
/// The same, where bounds come to depend on outer loops, so that compilers no longer know the trips.
const NOISE_OF_TIED_LOOPS: f64 = 1.0 / 3.0;
/// No cut is made to save fewer instructions than this.
const LEAST_SAVING: f64 = 16.0;
/// All cuts of a function together must save this share of its work.
const LEAST_GAIN: f64 = 0.01;
/// An update is not written more often than this to skip the zeros of a sparse operand.
const MAX_COPIES_OF_UPDATE: usize = 2;
/// A shape with fewer loops wins if it has this much of the gain.
const MOST_OF_THE_GAIN: f64 = 0.8;

/// What the writes should keep beyond what they do.
pub(crate) type Holds = BTreeMap<AccessId, Hold>;

/// `edited` is what the `edits` have made of `scop`. The `exempt` writes are cut whatever that costs.
pub(crate) fn unprofitable_cuts(
    scop: &Scop,
    edited: &Scop,
    edits: &[Edit],
    exempt: &BTreeSet<AccessId>,
) -> Result<Holds> {
    with_estimate_budget(scop, || {
        let parts = Parts::of(scop, edited)?;
        let is_open = |part: &Part| part.needs_cut() && part.write.is_some_and(|write| !exempt.contains(&write));
        let mut open = Vec::from_iter((0..parts.all.len()).filter(|&index| is_open(&parts.all[index])));
        let (mut holds, mut unusual) = (Holds::new(), Vec::new());
        for index in std::mem::take(&mut open) {
            if needs_negative_parameter(scop, &parts.all[index])? { &mut unusual } else { &mut open }.push(index);
        }
        for _ in 0..MAX_COST_SAMPLES {
            if open.is_empty() {
                break;
            }
            let mut judge = Judge::new(&parts, parts.sample(&open)?, edits)?;
            let (shown, hidden) = judge.split_by_loss(&open)?;
            judge.decide(&shown)?;
            holds.extend(judge.holds);
            open = hidden;
            if shown.is_empty() {
                break;
            }
        }
        holds.extend(
            open.iter()
                .chain(&unusual)
                .filter_map(|&index| held_whole(&parts.all[index], Unprofitable::DegenerateSizes)),
        );
        Ok(holds)
    })
}

/// Whether `part` loses nothing unless a parameter is below 0, which sizes and flags seldom are.
fn needs_negative_parameter(scop: &Scop, part: &Part) -> Result<bool> {
    let mut lost = part.before.subtract(&part.after)?;
    for name in lost.used_parameters()? {
        let value = Function::parameter(scop.isl(), &name)?;
        lost = lost.intersect_params(&value.like(0)?.le(&value)?)?;
    }
    scop.is_void(&lost)
}

/// For when no estimate can be had: every write stays whole, or goes whole.
pub(crate) fn all_cuts_held(scop: &Scop) -> Result<Holds> {
    let written = scop.writes().filter(|write| scop.statement(write.id.statement).weight().form.has_text());
    written
        .map(|write| Ok((write.id, Hold { is_firm: true, ..Hold::new(write.instances()?, Unprofitable::TooLittle) })))
        .collect()
}

fn held_whole(part: &Part, cause: Unprofitable) -> Option<(AccessId, Hold)> {
    Some((part.write?, Hold::new(part.before.clone(), cause)))
}

/// What the members of a group could keep.
#[derive(Clone)]
struct Candidate {
    /// For each member: for all sizes, and at the sample.
    kept: Vec<(Set, Rc<Kept>)>,
    cost: Cost,
    /// With the credit.
    saved: Work,
    profit: f64,
    ties_loops: bool,
}

struct Judge<'a> {
    parts: &'a Parts<'a>,
    sample: Sample,
    layout: Layout<'a>,
    scale: Scale,
    /// For each write: the statements that alone read some of what it loses, each with those instances.
    readers: BTreeMap<AccessId, Vec<(Vec<StatementId>, &'a Set)>>,
    /// For each statement: the parts whose savings rest on its cut, each with those savings.
    credits: BTreeMap<StatementId, BTreeMap<usize, Work>>,
    /// The writes that lose updates which change nothing.
    idle_updates: BTreeSet<AccessId>,
    holds: Holds,
}

impl<'a> Judge<'a> {
    fn new(parts: &'a Parts<'a>, sample: Sample, edits: &'a [Edit]) -> Result<Self> {
        let (layout, mut readers) = (Layout::at(parts, &sample)?, BTreeMap::<_, Vec<_>>::new());
        for edit in edits {
            if let (Some(write), Reason::ReadOnlyBy(reads)) = (edit.access, &edit.reason) {
                let statements = reads.iter().map(|read| read.statement).collect();
                readers.entry(write).or_default().push((statements, &edit.instances));
            }
        }
        // A cut is weighed against the work that is left, as a second run would weigh it.
        let scale = Scale { text: layout.unedited().scale()?.text, ..layout.scale()? };
        let idle_updates =
            edits.iter().filter(|edit| edit.reason == Reason::Identity).filter_map(|edit| edit.access).collect();
        Ok(Self { parts, sample, layout, scale, readers, idle_updates, credits: BTreeMap::new(), holds: Holds::new() })
    }

    fn lost(&self, index: usize, kept: &Kept) -> Result<f64> {
        Ok((self.layout.whole[index].instances.count_at(&[])? - kept.instances.count_at(&[])?) as f64)
    }

    /// The `cuts` that lose an instance at the sample, and the others.
    fn split_by_loss(&self, cuts: &[usize]) -> Result<(Vec<usize>, Vec<usize>)> {
        let (mut shown, mut hidden) = (Vec::new(), Vec::new());
        for &index in cuts {
            if self.lost(index, &self.layout.kept[index])? > 0.0 { &mut shown } else { &mut hidden }.push(index);
        }
        Ok((shown, hidden))
    }

    fn decide(&mut self, cuts: &[usize]) -> Result<()> {
        let (updates, others): (Vec<_>, Vec<_>) = groups(&self.layout, cuts)?
            .into_iter()
            .partition(|group| group.members.iter().any(|&own| self.is_idle_update(own)));
        self.decide_on_updates(&updates, &others)?;
        let mut groups = others.into_iter().peekable();
        for (index, part) in self.parts.all.iter().enumerate() {
            if let Some(group) = groups.next_if(|group| group.members.last() == Some(&index)) {
                self.decide_on(&group)?;
            } else if part.fate != Fate::Stays && !part.needs_cut() {
                let own = self.layout.unedited_cost(index)?.work - self.layout.cost([index])?.work;
                self.pass_on(&[index], own, self.credit(&[index]))?;
            }
        }
        // Two cuts can each leave the price of a split to the other.
        let nests = BTreeSet::from_iter(cuts.iter().map(|&index| self.parts.nest_of(index)));
        for nest in nests {
            self.keep_unless(&nest, cuts, 0.0)?;
        }
        self.keep_unless(&Vec::from_iter(0..self.parts.all.len()), cuts, LEAST_GAIN)
    }

    fn is_idle_update(&self, index: usize) -> bool {
        self.parts.all[index].write.is_some_and(|write| self.idle_updates.contains(&write))
    }

    /// These pay by themselves, and are judged without the `others`, which would else get their splits for nothing.
    fn decide_on_updates(&mut self, updates: &[Group], others: &[Group]) -> Result<()> {
        let waiting = Vec::from_iter(
            others.iter().flat_map(|group| &group.members).map(|&own| (own, Rc::clone(&self.layout.kept[own]))),
        );
        waiting.iter().for_each(|&(index, _)| self.layout.kept[index] = Rc::clone(&self.layout.whole[index]));
        updates.iter().try_for_each(|group| self.decide_on(group))?;
        waiting.into_iter().for_each(|(index, kept)| self.layout.kept[index] = kept);
        Ok(())
    }

    /// Leaves out all the `cuts` among the parts of `scope`, unless they make the `least` profit together.
    fn keep_unless(&mut self, scope: &[usize], cuts: &[usize], least: f64) -> Result<()> {
        let is_made = |index: &usize| !Rc::ptr_eq(&self.layout.kept[*index], &self.layout.whole[*index]);
        let made = Vec::from_iter(scope.iter().copied().filter(|own| cuts.binary_search(own).is_ok()).filter(is_made));
        if made.is_empty() {
            return Ok(());
        }
        let mut uncut = self.layout.clone();
        made.iter().for_each(|&index| uncut.kept[index] = Rc::clone(&uncut.whole[index]));
        let (before, after) = (uncut.cost(scope.iter().copied())?, self.layout.cost(scope.iter().copied())?);
        let saved = before.work - after.work + self.credit(&made);
        if saved.least() < 0.0 || self.scale.profit(saved, after.text - before.text) <= least {
            let cause = if saved.least() < 0.0 { Unprofitable::Slower } else { Unprofitable::TooLittle };
            self.holds.extend(made.iter().filter_map(|&index| held_whole(&self.parts.all[index], cause)));
            self.layout = uncut;
        }
        Ok(())
    }

    /// What other parts save only if the `members` are cut.
    fn credit(&self, members: &[usize]) -> Work {
        let credits = members.iter().filter_map(|&index| self.credits.get(&self.parts.all[index].statement));
        let by_source = BTreeMap::from_iter(credits.flatten());
        by_source.into_iter().filter(|(source, _)| members.binary_search(source).is_err()).map(|(_, work)| *work).sum()
    }

    /// Credits the readers of the `members` with their part of what those have `saved`, and with all that is `passed` on.
    fn pass_on(&mut self, members: &[usize], saved: Work, passed: Work) -> Result<()> {
        let last = members[members.len() - 1];
        for &index in members {
            let readers = self.parts.all[index].write.and_then(|write| self.readers.get(&write));
            let (all, kept) = (&self.layout.whole[index].instances, &self.layout.kept[index]);
            let mut shares = BTreeMap::<StatementId, f64>::new();
            for (statements, instances) in readers.into_iter().flatten() {
                let owed = self.sample.of(instances)?.intersect(all)?.subtract(&kept.instances)?.count_at(&[])?;
                let share = owed as f64 / self.lost(index, kept)?.max(1.0);
                BTreeSet::from_iter(statements).into_iter().for_each(|&own| *shares.entry(own).or_default() += share);
            }
            for (statement, share) in shares.into_iter().filter(|(_, share)| *share > 0.0) {
                self.credits.entry(statement).or_default().insert(last, saved * share.min(1.0) + passed);
            }
        }
        Ok(())
    }

    fn decide_on(&mut self, group: &Group) -> Result<()> {
        let (parts, members) = (&self.parts.all, &group.members);
        let contest = Contest::new(self, group)?;
        let exact = members.iter().map(|&own| Ok((parts[own].after.clone(), Rc::clone(&self.layout.kept[own]))));
        let exact = contest.candidate(exact.collect::<Result<_>>()?)?;
        let best = contest.best_from(exact)?;
        let own = contest.uncut.work - best.cost.work;
        if let Some(cause) = contest.objection(&best) {
            for &index in members {
                self.layout.kept[index] = Rc::clone(&self.layout.whole[index]);
                self.holds.extend(held_whole(&parts[index], cause));
            }
            return Ok(());
        }
        for (&index, (instances, kept)) in members.iter().zip(best.kept) {
            let (instances, cause) = match instances.is_subset(&parts[index].after)? {
                true => (with_degenerate_pieces(self.parts.scop, &parts[index])?, Unprofitable::DegenerateSizes),
                false => (instances, Unprofitable::SimplerShape),
            };
            if !instances.is_subset(&parts[index].after)? {
                self.holds.extend(parts[index].write.map(|write| (write, Hold::new(instances, cause))));
            }
            self.layout.kept[index] = kept;
        }
        self.pass_on(members, own, best.saved - own)
    }
}

/// What `part` keeps, and what it loses only where its loops are short, if that makes the set simpler.
fn with_degenerate_pieces(scop: &Scop, part: &Part) -> Result<Set> {
    let large = large_within(&part.before, Set::always(scop.isl())?, &scop.context)?;
    let mut kept = part.after.coalesce()?;
    for piece in part.before.subtract(&part.after)?.simplified()?.pieces()? {
        if scop.is_void(&piece.intersect_params(&large)?)? {
            let wider = kept.union(&piece)?.coalesce()?;
            if wider.piece_count()? <= kept.piece_count()? {
                kept = wider;
            }
        }
    }
    Ok(kept)
}

/// The candidates for one group, against leaving it out.
struct Contest<'j, 'a> {
    judge: &'j Judge<'a>,
    group: &'j Group,
    affected: Vec<usize>,
    uncut: Cost,
    /// For each instance that the members lose.
    credit: Work,
}

impl<'j, 'a> Contest<'j, 'a> {
    fn new(judge: &'j Judge<'a>, group: &'j Group) -> Result<Self> {
        let (affected, mut layout, mut lost) = (group.affected(&judge.layout), judge.layout.clone(), 0.0);
        for &index in &group.members {
            lost += judge.lost(index, &layout.kept[index])?;
            layout.kept[index] = Rc::clone(&layout.whole[index]);
        }
        let (uncut, credit) = (layout.cost(affected.iter().copied())?, judge.credit(&group.members) * lost.recip());
        Ok(Self { judge, group, affected, uncut, credit })
    }

    fn candidate(&self, kept: Vec<(Set, Rc<Kept>)>) -> Result<Candidate> {
        let (mut layout, mut lost) = (self.judge.layout.clone(), 0.0);
        let mut ties_loops = false;
        for (&index, (_, own)) in self.group.members.iter().zip(&kept) {
            ties_loops = ties_loops || own.ties_loops(&layout.whole[index].instances)?;
            lost += self.judge.lost(index, own)?;
            layout.kept[index] = Rc::clone(own);
        }
        let cost = layout.cost(self.affected.iter().copied())?;
        let saved = self.uncut.work - cost.work + self.credit * lost;
        Ok(Candidate {
            kept,
            cost,
            saved,
            profit: self.judge.scale.profit(saved, cost.text - self.uncut.text),
            ties_loops,
        })
    }

    /// `None` if it keeps the same.
    fn widened(&self, from: &Candidate, widening: Widening) -> Result<Option<Candidate>> {
        let (Judge { parts, layout, sample, .. }, mut kept, mut is_wider) = (self.judge, Vec::new(), false);
        for (&index, (instances, old)) in self.group.members.iter().zip(&from.kept) {
            let (part, all) = (&parts.all[index], &layout.whole[index].instances);
            if widening.applied(&old.instances, all)?.is_subset(&old.instances)? {
                kept.push((instances.clone(), Rc::clone(old)));
                continue;
            }
            let wider = widening.applied(instances, &part.before)?;
            kept.push((wider.clone(), Rc::new(Kept::of(part, all, sample.of(&wider)?)?)));
            is_wider = true;
        }
        is_wider.then(|| self.candidate(kept)).transpose()
    }

    /// Widens `best` for as long as that is better.
    fn best_from(&self, mut best: Candidate) -> Result<Candidate> {
        for _ in 0..=self.group.depth {
            let mut wider = Vec::new();
            for widening in self.group.widenings() {
                wider.extend(self.widened(&best, widening)?.filter(|own| self.is_better(own, &best, widening)));
            }
            let rank = |own: &Candidate| (self.objection(own).is_none(), own.profit);
            match wider.into_iter().reduce(|first, second| if rank(&second) > rank(&first) { second } else { first }) {
                Some(next) => best = next,
                None => break,
            }
        }
        Ok(best)
    }

    fn is_better(&self, wider: &Candidate, best: &Candidate, widening: Widening) -> bool {
        let unties_bounds =
            matches!(widening, Widening::Lattice) && best.ties_loops && wider.cost.copies == best.cost.copies;
        let is_simpler = (wider.cost.copies < best.cost.copies || unties_bounds)
            && wider.saved.mean() >= MOST_OF_THE_GAIN * best.saved.mean();
        match (self.objection(wider), self.objection(best)) {
            (None, None) => wider.profit > best.profit || is_simpler,
            (None, Some(_)) => true,
            (Some(_), None) => false,
            // A further widening may still pay.
            (Some(_), Some(_)) => wider.saved.mean() > 0.0 && wider.saved.least() > best.saved.least() || is_simpler,
        }
    }

    fn objection(&self, candidate: &Candidate) -> Option<Unprofitable> {
        let is_scalar = |&index: &usize| {
            let part = &self.judge.parts.all[index];
            part.is_scalar && !self.judge.is_idle_update(index) && part.loops.len() == self.group.depth
        };
        let is_scattered = |(&index, (_, kept)): (&usize, &(Set, Rc<Kept>))| {
            let cuts_innermost = self.judge.parts.all[index].loops.len() == self.group.depth;
            self.judge.is_idle_update(index) && cuts_innermost && kept.cells.len() > MAX_COPIES_OF_UPDATE
        };
        let noise = if candidate.ties_loops { NOISE_OF_TIED_LOOPS } else { NOISE };
        if self.group.members.iter().all(is_scalar) && candidate.cost.copies > self.uncut.copies {
            Some(Unprofitable::Scalar)
        } else if candidate.saved.least() < 0.0 {
            Some(Unprofitable::Slower)
        } else if candidate.profit <= 0.0
            || self.group.members.iter().zip(&candidate.kept).any(is_scattered)
            || candidate.saved.mean() < LEAST_SAVING
            || candidate.saved.share_of(self.uncut.work) < noise
        {
            Some(Unprofitable::TooLittle)
        } else {
            None
        }
    }
}
