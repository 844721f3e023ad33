//! The loads and stores of one statement, and the accesses that happen on every path through it.
//!
//! An affine test narrows where an access runs. After any other test, an access is certain only
//! where every arm makes it. In a barrier, nothing is certain.

use std::ops::Range;

use super::Surveyor;
use super::addresses::Key;
use super::premises::is_barrier;
use super::statements::{Location, test_of};
use crate::c::facts::{Effect, EffectKind, Guard, Origins, Point};
use crate::c::lower::{Node, NodeKind, Unit};
use crate::c::region::pragmas;
use crate::c::symbolic::Address;
use crate::c::typed::{Base, ExprId, ExprKind, Label, Place, PlaceId, Projection, StmtKind};
use crate::sets::{Result, Set};

pub struct Access {
    pub place: PlaceId,
    /// `None` for a string or a temporary.
    pub address: Option<Address>,
    pub origins: Origins,
    /// Where it may run.
    pub runs: Set,
}

pub struct Read {
    pub access: Access,
    pub point: Point,
    /// Whether a test on data within its statement decides if it runs.
    pub is_guarded: bool,
    /// The stores of the statement that may run before it.
    pub earlier_stores: Vec<usize>,
}

/// An access, and where it is certain to happen.
#[derive(Clone)]
pub struct Certain {
    pub key: Key,
    pub runs: Set,
}

#[derive(Default)]
pub struct Accesses {
    pub loads: Vec<Read>,
    pub stores: Vec<Access>,
    pub certain: Vec<Certain>,
    pub is_barrier: bool,
}

impl Accesses {
    /// `node` starts at `location`, and holds no counted loop.
    pub(super) fn of_node<'a, 'n>(
        surveyor: &mut Surveyor<'a, 'n>,
        location: &Location<'a, 'n>,
        node: &'n Node<'a>,
    ) -> Result<Self> {
        let mut gatherer = Gatherer::new(surveyor, location);
        let certain = gatherer.node(node)?;
        Ok(Self { certain, ..gatherer.found })
    }

    pub(super) fn of_test<'a, 'n>(
        surveyor: &mut Surveyor<'a, 'n>,
        location: &Location<'a, 'n>,
        node: &'n Node<'a>,
        test: Point,
    ) -> Result<Self> {
        let mut gatherer = Gatherer::new(surveyor, location);
        let certain = gatherer.points(node, test..test + 1)?;
        Ok(Self { certain, ..gatherer.found })
    }
}

struct Gatherer<'g, 'a, 'n> {
    surveyor: &'g mut Surveyor<'a, 'n>,
    location: Location<'a, 'n>,
    /// Those of the current node.
    units: &'n [Unit],
    found: Accesses,
    /// How many tests on data enclose the current place.
    guards: usize,
    earlier_stores: Vec<usize>,
}

impl<'g, 'a, 'n> Gatherer<'g, 'a, 'n> {
    fn new(surveyor: &'g mut Surveyor<'a, 'n>, location: &Location<'a, 'n>) -> Self {
        let found = Accesses::default();
        Self { surveyor, location: location.clone(), units: &[], found, guards: 0, earlier_stores: Vec::new() }
    }

    fn guarded<T>(&mut self, is_guarded: bool, gather: impl FnOnce(&mut Self) -> T) -> T {
        self.guards += usize::from(is_guarded);
        let answer = gather(self);
        self.guards -= usize::from(is_guarded);
        answer
    }

    fn node(&mut self, node: &'n Node<'a>) -> Result<Vec<Certain>> {
        let (mut tested, mut is_guard) = (Vec::new(), true);
        if let Some(test) = test_of(node) {
            let point = self.surveyor.facts.flow.point_of(test);
            tested = self.points(node, point..point + 1)?;
            is_guard = self.surveyor.loads_data(test);
        }
        let rest = match &node.kind {
            NodeKind::Block(items) => self.block(items)?,
            NodeKind::If { then, otherwise, .. } | NodeKind::Branch { then, otherwise } => {
                let is_affine = matches!(node.kind, NodeKind::If { .. });
                self.arms(is_affine, is_guard, |this, holds| {
                    let arm = if holds { Some(then) } else { otherwise.as_ref() };
                    arm.map_or(Ok(Vec::new()), |arm| this.node(arm))
                })?
            }
            NodeKind::Switch(body) => self.guarded(true, |this| this.cases(body))?,
            NodeKind::Labelled(body) | NodeKind::Once(body) => self.node(body)?,
            NodeKind::Leaf | NodeKind::Loop(_) => {
                let is_opaque = self.is_opaque(node);
                self.found.is_barrier |= is_opaque;
                self.guarded(is_opaque, |this| this.points(node, this.surveyor.points_of(node)))?
            }
        };
        Ok([tested, rest].concat())
    }

    /// Whether its effects may happen in any order, any number of times.
    fn is_opaque(&self, leaf: &Node<'a>) -> bool {
        let Surveyor { input, facts, .. } = &*self.surveyor;
        !matches!(leaf.stmt.kind, StmtKind::Evaluation(_) | StmtKind::Declaration(_) | StmtKind::Jump(_))
            || self.surveyor.points_of(leaf) != facts.flow.points_of(leaf.stmt)
            || pragmas::is_directed(input.source, input.tokens, leaf.stmt)
    }

    fn block(&mut self, items: &'n [Node<'a>]) -> Result<Vec<Certain>> {
        let (mut certain, mut may_have_left) = (Vec::new(), false);
        for item in self.surveyor.distinct(items) {
            let own = self.guarded(may_have_left, |this| this.node(item))?;
            if !may_have_left {
                certain.extend(own);
            }
            may_have_left |= !self.surveyor.jump_targets(item).is_empty();
        }
        Ok(certain)
    }

    /// `arm` gathers what happens where the test holds, or does not.
    fn arms(
        &mut self,
        is_affine: bool,
        loads_data: bool,
        mut arm: impl FnMut(&mut Self, bool) -> Result<Vec<Certain>>,
    ) -> Result<Vec<Certain>> {
        let before = self.earlier_stores.len();
        let first = self.guarded(!is_affine || loads_data, |this| arm(this, true))?;
        let first_stores = self.earlier_stores.split_off(before);
        let second = self.guarded(!is_affine || loads_data, |this| arm(this, false))?;
        self.earlier_stores.extend(first_stores);
        if is_affine { Ok([first, second].concat()) } else { self.in_both(&first, &second) }
    }

    /// The body of a `switch`. Each `case` runs on to the first statement that may leave it.
    fn cases(&mut self, body: &'n Node<'a>) -> Result<Vec<Certain>> {
        let NodeKind::Block(items) = &body.kind else { return self.node(body).map(|_| Vec::new()) };
        let items = self.surveyor.distinct(items);
        let own = items.iter().map(|item| self.node(item)).collect::<Result<Vec<_>>>()?;
        let (mut entries, mut has_default) = (Vec::new(), false);
        for (index, item) in items.iter().enumerate() {
            let mut stmt = item.stmt;
            while let StmtKind::Labelled(label, inner) = &stmt.kind {
                entries.push(index);
                has_default |= *label == Label::Default;
                stmt = inner;
            }
        }
        if !has_default {
            return Ok(Vec::new());
        }
        entries.dedup();
        let may_leave = |item: &&Node<'a>| !self.surveyor.jump_targets(item).is_empty();
        let mut paths = entries.into_iter().map(|first| {
            let length = items[first..].iter().position(may_leave).map_or(items.len() - first, |last| last + 1);
            own[first..first + length].concat()
        });
        let first = paths.next().unwrap_or_default();
        paths.try_fold(first, |common, path| self.in_both(&common, &path))
    }

    /// `points` are the first of `node` that do anything.
    fn points(&mut self, node: &'n Node<'a>, points: Range<Point>) -> Result<Vec<Certain>> {
        (self.location.state, self.units) = (node.entry.clone(), &self.surveyor.units[node.units.clone()]);
        self.surveyor.enter(&self.location, points.clone());
        let effects = Vec::from_iter(self.surveyor.facts.flow.effects_in(points));
        self.effects(&effects, 0)
    }

    /// All of `effects` share their `depth` outermost guards.
    fn effects(&mut self, effects: &[(Point, &Effect)], depth: usize) -> Result<Vec<Certain>> {
        let next_test = |own: &(Point, &Effect)| guard_at(own.1, depth).map(|guard| guard.test);
        let mut certain = Vec::new();
        for run in effects.chunk_by(|first, second| next_test(first) == next_test(second)) {
            match next_test(&run[0]) {
                Some(test) => certain.extend(self.under_test(test, run, depth)?),
                None => {
                    for &(point, effect) in run {
                        certain.extend(self.effect(point, effect)?);
                    }
                }
            }
        }
        Ok(certain)
    }

    fn under_test(&mut self, test: ExprId, effects: &[(Point, &Effect)], depth: usize) -> Result<Vec<Certain>> {
        let evaluator = &mut self.surveyor.evaluator;
        evaluator.takes_new_parameters = false;
        let condition = evaluator.settled_here(|this| this.condition(test))?;
        evaluator.takes_new_parameters = true;
        let outer = evaluator.state.domain.clone();
        let certain = self.arms(condition.is_some(), self.surveyor.loads_data(test), |this, holds| {
            this.surveyor.evaluator.state.domain = match &condition {
                Some(condition) if holds => outer.intersect(condition)?,
                Some(condition) => outer.subtract(condition)?,
                None => outer.clone(),
            };
            let is_in_arm = |own: &(Point, &Effect)| guard_at(own.1, depth).is_some_and(|guard| guard.holds == holds);
            this.effects(&Vec::from_iter(effects.iter().copied().filter(is_in_arm)), depth + 1)
        });
        self.surveyor.evaluator.state.domain = outer;
        certain
    }

    fn effect(&mut self, point: Point, effect: &Effect) -> Result<Vec<Certain>> {
        let Surveyor { program, facts, .. } = *self.surveyor;
        self.found.is_barrier |= is_barrier(program, effect.kind);
        let (place, expr, is_write) = match effect.kind {
            EffectKind::Read { place, expr } if matches!(program[expr].kind, ExprKind::Load(_)) => (place, expr, false),
            EffectKind::Write { place, expr } => (place, expr, true),
            _ => return Ok(Vec::new()),
        };
        if is_named(&program[place])
            && (!is_write || program[place].as_variable().is_some_and(|symbol| facts.is_register(symbol)))
        {
            return Ok(Vec::new());
        }
        let access = self.access(place, expr)?;
        let mut certain = Vec::new();
        if let Some(key) = access.address.as_ref().and_then(|address| self.surveyor.location(place, address)) {
            let keys = [Some(key), self.surveyor.spelling(place)?].into_iter().flatten();
            certain.extend(keys.map(|key| Certain { key, runs: access.runs.clone() }));
        }
        if is_write {
            self.earlier_stores.push(self.found.stores.len());
            self.found.stores.push(access);
        } else {
            let (is_guarded, earlier_stores) = (self.guards > 0, self.earlier_stores.clone());
            self.found.loads.push(Read { access, point, is_guarded, earlier_stores });
        }
        Ok(certain)
    }

    /// A unit's reference knows the steps within its statement, as in `*p++`.
    fn access(&mut self, place: PlaceId, expr: ExprId) -> Result<Access> {
        let Surveyor { program, facts, evaluator, .. } = &mut *self.surveyor;
        let (origins, runs) = (facts.pointers.of_place(program, place, expr), evaluator.state.domain.clone());
        let mut references = self.units.iter().flat_map(|unit| &unit.references);
        Ok(match references.find(|own| own.expr == Some(expr)) {
            Some(own) => {
                Access { place, address: Some(own.address.clone()), origins, runs: runs.intersect(&own.runs)? }
            }
            None => Access { place, address: evaluator.address(place)?, origins, runs },
        })
    }

    /// What two arms both touch.
    fn in_both(&self, first: &[Certain], second: &[Certain]) -> Result<Vec<Certain>> {
        let mut both = Vec::new();
        for (one, other) in first.iter().flat_map(|one| second.iter().map(move |other| (one, other))) {
            for (narrow, wide) in [(one, other), (other, one)] {
                if let Some(comparison) = self.surveyor.compare(&narrow.key, &wide.key)
                    && !comparison.needs_bounds
                    && let Some(runs) = comparison.holds_in(&one.runs.intersect(&other.runs)?)?
                {
                    both.push(Certain { key: narrow.key.clone(), runs });
                    break;
                }
            }
        }
        Ok(both)
    }
}

impl Surveyor<'_, '_> {
    /// Whether `test` is on data, though the model may have a parameter for what it loads.
    pub(super) fn loads_data(&self, test: ExprId) -> bool {
        let is_data = |place: PlaceId| !is_named(&self.program[place]) && !self.is_size(place);
        self.program
            .subexpressions(test)
            .any(|part| matches!(self.program[part].kind, ExprKind::Load(own) if is_data(own)))
    }
}

/// Whether it is a variable, or a field of one.
fn is_named(place: &Place) -> bool {
    matches!(place.base, Base::Variable(_)) && place.projections.iter().all(|own| matches!(own, Projection::Field(..)))
}

/// The guard of `effect` that has `depth` others around it.
fn guard_at(effect: &Effect, depth: usize) -> Option<&Guard> {
    let outwards = || std::iter::successors(effect.guard.as_deref(), |guard| guard.outer.as_deref());
    outwards().nth(outwards().count().checked_sub(depth + 1)?)
}
