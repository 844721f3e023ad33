//! The jumps to a function's labels, which are the ways into the middle of a run of statements.

use std::collections::HashMap;

use crate::c::facts::Facts;
use crate::c::source::Span;
use crate::c::typed::{Jump, Label, Stmt, StmtKind};

pub struct Entries {
    /// The tokens of a label and of a `goto` or `switch` that may go there, sorted.
    jumps: Vec<(usize, usize)>,
    /// The tokens that may jump to any label, sorted, each with words for it.
    wild: Vec<(usize, &'static str)>,
}

impl Entries {
    pub fn of(facts: &Facts<'_>) -> Self {
        let (mut jumps, mut wild, mut labels, mut gotos) = (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
        let mut switches: Vec<&Stmt> = Vec::new();
        for stmt in facts.block.all() {
            let position = stmt.span.start;
            switches.retain(|switch| switch.span.contains(&position));
            match &stmt.kind {
                StmtKind::Switch(..) => switches.push(stmt),
                StmtKind::Labelled(Label::Named(name), _) => drop(labels.insert(name, position)),
                StmtKind::Labelled(..) => jumps.push((position, switches.last().map_or(0, |own| own.span.start))),
                StmtKind::Jump(Jump::Goto(name)) => gotos.push((name, position)),
                StmtKind::Jump(Jump::ComputedGoto(_)) => wild.push((position, "a computed `goto`")),
                _ => {}
            }
        }
        for (_, effect) in facts.flow.effects_in(facts.flow.all()) {
            if effect.kind.may_jump(facts.program) {
                wild.push((effect.position, "a jump inside an expression"));
            }
        }
        wild.sort_unstable();
        jumps.extend(gotos.into_iter().filter_map(|(name, goto)| Some((*labels.get(name)?, goto))));
        // No region holds a wild jump, so one stands for all.
        if let Some(&(position, _)) = wild.first() {
            jumps.extend(labels.values().map(|&label| (label, position)));
        }
        jumps.sort_unstable();
        Self { jumps, wild }
    }

    /// The jumps to the labels in `span`: the label's token, and the jump's.
    pub fn to_labels_in(&self, span: &Span) -> &[(usize, usize)] {
        let [start, end] = [span.start, span.end].map(|limit| self.jumps.partition_point(|&(label, _)| label < limit));
        &self.jumps[start..end]
    }

    /// The first label in `span` that is jumped to from outside it.
    pub fn foreign_label(&self, span: &Span) -> Option<usize> {
        self.to_labels_in(span).iter().find(|(_, jump)| !span.contains(jump)).map(|&(label, _)| label)
    }

    /// The first jump in `span` whose target is not known.
    pub fn wild_jump(&self, span: &Span) -> Option<(usize, &'static str)> {
        let first = self.wild.partition_point(|&(position, _)| position < span.start);
        self.wild.get(first).copied().filter(|(position, _)| span.contains(position))
    }
}
