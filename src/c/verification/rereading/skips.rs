//! Which statements a jump or a `switch` passes over.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::nest::Skip;
use crate::c::lower::{Node, NodeKind};
use crate::c::typed::{Jump, Label, Stmt, StmtKind};

/// The listed statements in a statement of the source, and the number of loops around that.
#[derive(Clone)]
pub struct Scope {
    pub statements: Range<usize>,
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The end of this statement.
    After(&'a Stmt),
    Label(&'a str),
    Outside,
}

impl<'a> Target<'a> {
    /// `enclosing` are the loops and `switch` statements around the jump, within the region.
    pub fn of(jump: &'a Jump, enclosing: &[&'a Stmt]) -> Self {
        match jump {
            Jump::Break => enclosing.last().copied().map_or(Self::Outside, Self::After),
            Jump::Continue => enclosing.iter().rev().find_map(|own| body_of(own)).map_or(Self::Outside, Self::After),
            Jump::Goto(name) => Self::Label(name),
            Jump::ComputedGoto(_) | Jump::Return(_) => Self::Outside,
        }
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    statements: HashMap<*const Stmt, Scope>,
    labels: HashMap<&'a str, Scope>,
}

impl<'a> Scopes<'a> {
    pub fn note(&mut self, stmt: &'a Stmt, scope: Scope) {
        for label in labels_of(stmt) {
            if let Label::Named(name) = label {
                self.labels.insert(name, scope.clone());
            }
        }
        self.statements.insert(stmt, scope);
    }

    /// `None` if the target is outside the region.
    pub fn skipped_for(&self, target: Target<'_>) -> Option<Skip> {
        let (scope, depth) = match target {
            Target::After(stmt) => {
                let own = &self.statements[&std::ptr::from_ref(stmt)];
                (own.statements.clone(), own.depth)
            }
            Target::Label(name) => self.labels.get(name).map(|own| (0..own.statements.start, own.depth))?,
            Target::Outside => return None,
        };
        Some(Skip { outcome: "jump".to_owned(), scope, depth })
    }

    /// One skip for each label of the block `body`, which has the statements `inside`.
    pub fn skipped_by_switch(&self, body: &Node<'_>, inside: Range<usize>, depth: usize) -> Vec<Skip> {
        let items = if let NodeKind::Block(items) = &body.kind { &items[..] } else { &[] };
        let skip = |label: &Label, end: usize| Skip { outcome: format!("{label:?}"), scope: inside.start..end, depth };
        let mut skips = Vec::new();
        for item in items {
            for label in labels_of(item.stmt).filter(|label| !matches!(label, Label::Named(_))) {
                skips.push(skip(label, self.statements[&std::ptr::from_ref(item.stmt)].statements.start));
            }
        }
        if !items.iter().flat_map(|item| labels_of(item.stmt)).any(|label| *label == Label::Default) {
            skips.push(skip(&Label::Default, inside.end));
        }
        skips
    }
}

fn labels_of(mut stmt: &Stmt) -> impl Iterator<Item = &Label> {
    std::iter::from_fn(move || {
        let StmtKind::Labelled(label, body) = &stmt.kind else { return None };
        stmt = body;
        Some(label)
    })
}

fn body_of(stmt: &Stmt) -> Option<&Stmt> {
    if let StmtKind::For { body, .. } | StmtKind::While { body, .. } = &stmt.kind { Some(body) } else { None }
}

/// The jumps in `run` whose targets are not in it, in source order.
pub fn jumps_out_of<'a>(run: &[&'a Stmt]) -> Vec<&'a Jump> {
    let all = Vec::from_iter(run.iter().flat_map(|stmt| stmt.all()));
    let named =
        |stmt: &&'a Stmt| if let StmtKind::Labelled(Label::Named(name), _) = &stmt.kind { Some(name) } else { None };
    let labels = HashSet::<&String>::from_iter(all.iter().filter_map(named));
    let leaving = all.iter().filter_map(|stmt| {
        let StmtKind::Jump(jump) = &stmt.kind else { return None };
        let mut around = all.iter().filter(|outer| outer.span.contains(&stmt.span.start));
        let stays = match jump {
            Jump::Break => around.any(|outer| body_of(outer).is_some() || matches!(outer.kind, StmtKind::Switch(..))),
            Jump::Continue => around.any(|outer| body_of(outer).is_some()),
            Jump::Goto(name) => labels.contains(name),
            Jump::ComputedGoto(_) | Jump::Return(_) => false,
        };
        (!stays).then_some(jump)
    });
    leaving.collect()
}
