//! Finds a function's regions, also where no pragmas mark them.
//!
//! A region is as long as lowering can follow: at best, all of the function's body.

use super::judge::check_size;
use super::{Entries, is_fallback, is_loop, pragmas, span_of};
use crate::c::facts::Facts;
use crate::c::input::Input;
use crate::c::source::Marked;
use crate::c::typed::{Body, Jump, Stmt, StmtKind};
use crate::limits::{LARGE_REGION_WEIGHT, MAX_REGION_STATEMENTS};

impl Marked {
    /// Those that pragmas mark in `body`.
    pub fn all_in(input: Input<'_>, body: &Body) -> Vec<Self> {
        let is_own = |region: &&Self| (body.span.start..=body.span.end).contains(&region.span.start);
        input.marked.iter().filter(is_own).cloned().collect()
    }

    /// The region for statements that no pragmas mark. It takes in the hints before the first.
    pub fn of_run(input: Input<'_>, run: &[Stmt]) -> Option<Self> {
        let hints = pragmas::hints(input.source, input.tokens, run.first()?);
        let range = input.tokens.exact_extent(&span_of(run))?;
        let start = hints.first().map_or(range.start, |hint| hint.start);
        Some(Self { span: span_of(run), range: start..range.end, has_pragmas: false })
    }
}

/// How many statements one that calls unknown code counts for, since it touches all that it can reach.
const CALL_WEIGHT: usize = 8;

fn is_branch(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::If(..) | StmtKind::Switch(..) | StmtKind::Jump(_))
}

/// Each method gives regions that do not overlap, in order.
#[derive(Clone, Copy)]
pub struct Detector<'a> {
    pub input: Input<'a>,
    pub facts: &'a Facts<'a>,
    pub entries: &'a Entries,
}

impl Detector<'_> {
    pub fn regions(self) -> Vec<Marked> {
        if !self.input.marked.is_empty() {
            Marked::all_in(self.input, self.facts.body)
        } else if self.facts.body.is_fragment {
            Vec::from_iter(Marked::of_run(self.input, self.facts.items()))
        } else {
            self.longest_runs(self.facts.items())
        }
    }

    /// For statements in which an outer region has seen little.
    pub fn within(self, run: &[Stmt]) -> Vec<Marked> {
        match run {
            [only] => self.inside(only),
            _ => self.runs_of(run, |stmt| self.entries.foreign_label(&stmt.span).is_none()),
        }
    }

    /// Whether `stmt` is no declaration, and has no call of unknown code, `return` or `goto`.
    pub fn is_plain(self, stmt: &Stmt) -> bool {
        let leaves = |own: &Stmt| matches!(own.kind, StmtKind::Jump(Jump::Return(_) | Jump::Goto(_)));
        stmt.as_declaration().is_none()
            && !self.facts.has_opaque_in(&self.facts.flow.points_of(stmt))
            && !stmt.all().any(leaves)
    }

    /// For a run that is too hard as one: its plain parts, unless it is all plain.
    pub fn plain_parts(self, run: &[Stmt]) -> Option<Vec<Marked>> {
        let is_plain = |stmt: &Stmt| self.is_plain(stmt);
        (!run.iter().all(is_plain)).then(|| self.runs_of(run, is_plain))
    }

    /// For a plain run that is too hard as one. A single loop has no halves.
    pub fn halves(self, run: &[Stmt]) -> Vec<Marked> {
        match run {
            [only] if is_loop(only) => Vec::new(),
            [only] => self.inside(only),
            _ => {
                let (first, second) = run.split_at(run.len() / 2);
                [self.longest_runs(first), self.longest_runs(second)].concat()
            }
        }
    }

    /// The longest runs of the items that `belong`, and the regions inside the others.
    fn runs_of(self, items: &[Stmt], belongs: impl Fn(&Stmt) -> bool) -> Vec<Marked> {
        let runs = items.chunk_by(|first, second| belongs(first) && belongs(second));
        runs.flat_map(|run| if belongs(&run[0]) { self.longest_runs(run) } else { self.inside(&run[0]) }).collect()
    }

    fn inside(self, stmt: &Stmt) -> Vec<Marked> {
        if pragmas::is_directed(self.input.source, self.input.tokens, stmt) || is_fallback(self.input, stmt) {
            return Vec::new();
        }
        let arms = match &stmt.kind {
            StmtKind::Block(items) => return self.longest_runs(items),
            StmtKind::For { body, .. } => vec![&**body],
            _ => stmt.children(),
        };
        let regions_of = |arm: &Stmt| match arm.kind {
            StmtKind::If(..) | StmtKind::For { .. } | StmtKind::While { .. } => {
                self.longest_runs(std::slice::from_ref(arm))
            }
            _ => self.inside(arm),
        };
        arms.into_iter().flat_map(regions_of).collect()
    }

    fn longest_runs(self, mut items: &[Stmt]) -> Vec<Marked> {
        let mut found = Vec::new();
        while let Some(first) = items.first() {
            let length = self.longest_run(items);
            match Marked::of_run(self.input, &items[..length]) {
                Some(marked) => found.push(marked),
                None => found.extend(self.inside(first)),
            }
            items = &items[length.max(1)..];
        }
        found
    }

    /// How many of the first `items` make a region.
    fn longest_run(self, items: &[Stmt]) -> usize {
        let (Input { source, tokens, .. }, start) = (self.input, items[0].span.start);
        let is_own = |position: usize| tokens.list.get(position).is_some_and(|token| token.is_from_source());
        if !is_own(start) || !tokens.is_boundary(start) || pragmas::is_directed_from_before(source, tokens, &items[0]) {
            return 0;
        }
        // The run cannot end before the last jump to one of its labels.
        let (mut length, mut size, mut last_jump) = (0, 0, start);
        let (mut calls, mut follows_loop, mut is_straight) = (0, false, true);
        for (index, item) in items.iter().enumerate() {
            let Ok(own_size) = check_size(std::slice::from_ref(item)) else { break };
            size += own_size;
            calls += usize::from(self.facts.has_opaque_in(&self.facts.flow.points_of(item)));
            follows_loop = self.is_plain(item) && (follows_loop || item.all().any(is_loop));
            // The work on a run without tests, jumps and unknown calls grows only with its length.
            is_straight &= calls == 0 && !item.all().any(is_branch);
            let is_large =
                !is_straight && size + calls * CALL_WEIGHT > LARGE_REGION_WEIGHT && length > 0 && !follows_loop;
            let jumps = self.entries.to_labels_in(&item.span).iter().map(|&(_, jump)| jump);
            if size > MAX_REGION_STATEMENTS
                || is_large
                || self.entries.wild_jump(&item.span).is_some()
                || jumps.clone().any(|jump| jump < start)
            {
                break;
            }
            last_jump = jumps.fold(last_jump, usize::max);
            if last_jump < item.span.end && is_own(item.span.end - 1) && tokens.is_boundary(item.span.end) {
                length = index + 1;
            }
        }
        length
    }
}
