//! Forward jumps.
//!
//! A jump takes its instances out of the current domain, and brings them back at its target. If data
//! decides whether it is taken, they also stay, and what it may skip is a stretch. A jump out of the
//! region is a unit that reads all that is live-out.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::{Lowering, Role, Unit};
use crate::c::facts::Point;
use crate::c::source::Span;
use crate::c::symbolic::{Level, State};
use crate::c::typed::{Jump, Label, Stmt, StmtKind};
use crate::sets::{Result, Set};

/// A place between two units.
#[derive(Clone)]
pub struct Moment {
    /// The number of units before it.
    pub unit: usize,
    pub positions: Vec<usize>,
}

/// Units that control may skip, from wherever `domain` holds.
pub struct Stretch {
    pub from: Moment,
    pub to: Moment,
    pub domain: Set,
    pub levels: Vec<Level>,
    pub token: usize,
    /// For the first arm of a test: the stretch that runs exactly when this one does not.
    pub alternative: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target<'a> {
    /// The end of the enclosing statement with this number, and the end of its trip.
    Break(usize),
    Continue(usize),
    Label(&'a str),
    /// The label at this token.
    Case(usize),
}

#[derive(Clone)]
pub struct Pending<'a> {
    pub target: Target<'a>,
    pub state: State,
    pub from: Moment,
    pub token: usize,
    /// Whether it is taken at every instance of its domain.
    pub is_certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosing<'a> {
    /// With the label that ends its body.
    Loop(Option<&'a str>),
    Once,
    Switch,
}

#[derive(Clone)]
pub struct Jumps<'a> {
    pub pending: Vec<Pending<'a>>,
    pub enclosing: Vec<Enclosing<'a>>,
    /// How many branches on data enclose the current place, or loops that may end early.
    pub guards: usize,
    /// From the last jump, barrier or start of an arm, to the end of that arm.
    pub straight: Range<Point>,
    labels: Rc<Labels<'a>>,
}

#[derive(Default)]
struct Labels<'a> {
    positions: HashMap<&'a str, usize>,
    /// The tokens of each `goto` within the region, and of its label.
    gotos: Vec<(usize, usize)>,
    /// Those that do not go forwards to a statement of a block around them.
    irregular: Vec<(usize, usize)>,
}

impl<'a> Jumps<'a> {
    pub fn of(points: &Range<Point>, statements: &'a [Stmt]) -> Self {
        let (mut labels, mut blocks) = (Labels::default(), HashMap::new());
        let all = || statements.iter().flat_map(Stmt::all);
        let inner =
            all().filter_map(|stmt| if let StmtKind::Block(items) = &stmt.kind { Some(&items[..]) } else { None });
        for items in inner.chain([statements]) {
            blocks.extend(items.iter().flat_map(label_chain).map(|own| (own.span.start, items[0].span.start)));
        }
        for stmt in all() {
            if let StmtKind::Labelled(Label::Named(name), _) = &stmt.kind {
                labels.positions.insert(name, stmt.span.start);
            }
        }
        for stmt in all() {
            if let StmtKind::Jump(Jump::Goto(name)) = &stmt.kind
                && let Some(&label) = labels.positions.get(name.as_str())
            {
                let goto = stmt.span.start;
                labels.gotos.push((goto, label));
                if !blocks.get(&label).is_some_and(|&start| (start..label).contains(&goto)) {
                    labels.irregular.push((goto, label));
                }
            }
        }
        Self { pending: Vec::new(), enclosing: Vec::new(), guards: 0, straight: points.clone(), labels: labels.into() }
    }

    /// The runs of `items`, in order, that hold irregular jumps and all other ways into them.
    pub fn tangled_runs(&self, items: &[Stmt]) -> Vec<Range<usize>> {
        let item_at = |token: usize| items.iter().position(|item| item.span.contains(&token));
        let is_left_to_inner_block = |item: usize, tokens: [usize; 2]| {
            let holds_both = |span: &Span| tokens.iter().all(|token| span.contains(token));
            items[item].all().any(|inner| matches!(inner.kind, StmtKind::Block(_)) && holds_both(&inner.span))
        };
        let mut is_tangled = vec![false; items.len()];
        for &(goto, label) in &self.labels.irregular {
            if let (Some(from), Some(to)) = (item_at(goto), item_at(label))
                && (from != to || !is_left_to_inner_block(from, [goto, label]))
            {
                is_tangled[from.min(to)..=from.max(to)].fill(true);
            }
        }
        let mut has_grown = is_tangled.contains(&true);
        while std::mem::take(&mut has_grown) {
            for (from, to) in self.labels.gotos.iter().filter_map(|&(goto, label)| item_at(goto).zip(item_at(label))) {
                if from < to && is_tangled[to] && is_tangled[from..to].contains(&false) {
                    is_tangled[from..to].fill(true);
                    has_grown = true;
                }
            }
        }
        let (mut runs, mut start) = (Vec::new(), 0);
        for alike in is_tangled.chunk_by(bool::eq) {
            runs.extend(alike[0].then_some(start..start + alike.len()));
            start += alike.len();
        }
        runs
    }

    /// Where `jump` goes, unless that is outside the region.
    pub fn target(&self, jump: &'a Jump) -> Option<Target<'a>> {
        let innermost_loop = self.enclosing.iter().rposition(|own| *own != Enclosing::Switch);
        match jump {
            Jump::Break => self.enclosing.len().checked_sub(1).map(Target::Break),
            Jump::Continue => innermost_loop.map(Target::Continue),
            Jump::Goto(name) => match innermost_loop {
                Some(own) if self.enclosing[own] == Enclosing::Loop(Some(name)) => Some(Target::Continue(own)),
                _ => self.labels.positions.contains_key(name.as_str()).then_some(Target::Label(name)),
            },
            Jump::ComputedGoto(_) | Jump::Return(_) => None,
        }
    }
}

/// `stmt` and those within it, as long as they are labelled.
pub fn label_chain(stmt: &Stmt) -> impl Iterator<Item = &Stmt> {
    let all = std::iter::successors(Some(stmt), |own| match &own.kind {
        StmtKind::Labelled(_, body) => Some(body),
        _ => None,
    });
    all.filter(|own| matches!(own.kind, StmtKind::Labelled(..)))
}

impl<'a> Lowering<'a, '_> {
    /// Tells the evaluator where it is.
    pub(super) fn move_to(&mut self, point: Point) {
        let (jumps, position) = (&self.jumps, &mut self.out.evaluator.position);
        position.point = point;
        position.data_guards = jumps.guards + jumps.pending.iter().filter(|jump| !jump.is_certain).count();
        let straight_end = if jumps.pending.is_empty() { jumps.straight.end } else { point + 1 };
        position.companions = position.nest.is_none().then_some(jumps.straight.start..straight_end);
    }

    /// Notes that control may not get past `point`.
    pub(super) fn pass_barrier(&mut self, point: Point) {
        self.jumps.straight.start = point + 1;
        self.out.evaluator.position.barriers += 1;
    }

    pub(super) fn moment(&mut self) -> Moment {
        let moment = Moment { unit: self.out.units.len(), positions: self.positions.clone() };
        *self.positions.last_mut().expect("there is an outermost level") += 1;
        moment
    }

    pub(super) fn jump(&mut self, stmt: &Stmt, jump: &'a Jump) -> Result<()> {
        let points = self.facts.flow.points_of(stmt);
        match self.jumps.target(jump) {
            Some(target) => self.leave_for(target, stmt.span.start, true),
            None => {
                let collected = self.collect(points.clone())?;
                let is_last = self.request.region.statements.last().is_some_and(|last| std::ptr::eq(last, stmt));
                let unit = self.unit_of(&stmt.span, collected, Role::Effect);
                self.push_unit(Unit { exits: !is_last, ..unit });
                self.pass_barrier(points.end - 1);
            }
        }
        self.jumps.straight.start = points.end;
        let state = &mut self.out.evaluator.state;
        state.domain = state.domain.emptied()?;
        Ok(())
    }

    pub(super) fn leave_for(&mut self, target: Target<'a>, token: usize, is_certain: bool) {
        let (state, from) = (self.out.evaluator.state.clone(), self.moment());
        // After a jump on data, no statement of the same trip is sure to be reached.
        let may_be_skipped = self.jumps.pending.iter().any(|own| !own.is_certain && own.state.levels == state.levels);
        self.jumps.pending.push(Pending { target, state, from, token, is_certain: is_certain && !may_be_skipped });
    }

    pub(super) fn land_at(&mut self, stmt: &'a Stmt) -> Result<()> {
        for labelled in label_chain(stmt) {
            let is_ours = |target: Target<'_>| match (target, &labelled.kind) {
                (Target::Label(wanted), StmtKind::Labelled(Label::Named(name), _)) => wanted == name,
                (Target::Case(token), _) => token == labelled.span.start,
                _ => false,
            };
            self.land(is_ours)?;
            self.jumps.straight.start = self.out.evaluator.position.point;
        }
        Ok(())
    }

    /// Ends the jumps to these targets here.
    pub(super) fn land(&mut self, is_here: impl Fn(Target<'_>) -> bool) -> Result<()> {
        for jump in Vec::from_iter(self.jumps.pending.extract_if(.., |jump| is_here(jump.target))) {
            if !jump.is_certain {
                self.end_stretch(jump.from, &jump.state, jump.token);
            }
            self.out.evaluator.join(jump.state)?;
        }
        self.move_to(self.out.evaluator.position.point);
        Ok(())
    }

    /// Notes that control may come here straight from `from`, where `state` held. Returns the stretch's number.
    pub(super) fn end_stretch(&mut self, from: Moment, state: &State, token: usize) -> usize {
        let (to, domain, levels) = (self.moment(), state.domain.clone(), state.levels.clone());
        self.out.stretches.push(Stretch { from, to, domain, levels, token, alternative: None });
        self.out.stretches.len() - 1
    }
}
