//! Writes blocks, conditions and units.

use std::ops::Range;

use super::code::{Code, indent, indentation_step, render};
use super::{Emitter, refusal};
use crate::c::lower::{Node, NodeKind, Site};
use crate::c::region::pragmas;
use crate::c::replacement::Replacement;
use crate::c::source::{Kind, Span, lex};
use crate::c::syntax::{Stmt, StmtKind, Visit};
use crate::sets::{Result, Set};

impl Emitter<'_> {
    /// The new text for each statement of the region that changes.
    pub(super) fn replacements(&mut self) -> Result<Vec<Replacement>> {
        let (known, nodes) = (self.known_at_entry()?, &self.lowered.nodes);
        let (mut replacements, step) = (Vec::new(), indentation_step(self.source, self.tokens, self.memory.region));
        // Statements that come from one macro call go together.
        for group in nodes.chunk_by(|_, next| !self.tokens.is_boundary(next.stmt.span.start)).collect::<Vec<_>>() {
            let (first, last) = (&group[0], &group[group.len() - 1]);
            let span = first.stmt.span.start..last.stmt.span.end;
            if !self.is_edited(&(first.units.start..last.units.end), &known)? {
                self.mentions
                    .extend(self.memory.names.uses.range(span).map(|(&position, &symbol)| (symbol, Some(position))));
                continue;
            }
            let mut range =
                self.tokens.exact_extent(&span).ok_or_else(|| refusal("a statement comes from an included file"))?;
            range.start = self.hints(first.stmt).first().map_or(range.start, |hint| hint.start);
            let mut code = Vec::new();
            for node in group {
                code.extend(self.node(node, &known)?);
            }
            code.splice(0..0, self.comments_left_in(&range));
            let margin =
                self.source.indentation_at(self.tokens.extent(&span).map_or(range.start, |extent| extent.start));
            let text = indent(&render(&code, step), margin);
            replacements.push(self.in_place(range, text));
        }
        Ok(replacements)
    }

    /// Replaces whole lines if nothing else is on them.
    fn in_place(&self, range: Range<usize>, lines: String) -> Replacement {
        if let (Some(start), Some(end)) = self.source.bare_line_ends(&range)
            && self.source.text[..end].ends_with('\n')
        {
            return Replacement { range: start..end, text: lines };
        }
        let (needs_break_before, needs_break_after) =
            (lines.trim_start().starts_with('#'), lines.lines().last().is_some_and(|last| last.contains("//")));
        Replacement {
            range,
            text: format!(
                "{}{}{}",
                if needs_break_before { "\n" } else { "" },
                lines.trim(),
                if needs_break_after { "\n" } else { "" }
            ),
        }
    }

    fn comments_left_in(&self, range: &Range<usize>) -> Vec<Code> {
        let comments = lex(&self.source.text[range.clone()]).into_iter().filter(|lexeme| lexeme.kind == Kind::Comment);
        let left = comments
            .filter(|comment| !self.copied.iter().any(|copied| copied.contains(&(range.start + comment.range.start))));
        left.map(|comment| {
            Code::Note(self.relative(&comment.text.replace("\r\n", "\n"), range.start + comment.range.start))
        })
        .collect()
    }

    /// The pragmas before a loop that only advise the compiler.
    fn hints(&self, stmt: &Stmt) -> Vec<Range<usize>> {
        pragmas::hints(self.source, self.tokens, stmt)
    }

    /// `code`, which stands for `stmt`, after the hints of that.
    pub(super) fn hinted(&mut self, stmt: &Stmt, code: Code) -> Vec<Code> {
        self.hints(stmt).into_iter().map(|hint| Code::Note(self.take(hint))).chain([code]).collect()
    }

    /// What is left of `node` where `known` holds.
    pub(super) fn node(&mut self, node: &Node<'_>, known: &Set) -> Result<Vec<Code>> {
        if matches!(node.stmt.kind, StmtKind::Declaration(_)) {
            return self.declaration(node, known);
        }
        // With an iterator replaced, a test may be decided, and compilers warn about `i > i`.
        let has_test = || Visit::Stmt(node.stmt).statements().any(|inner| matches!(inner.kind, StmtKind::If(..)));
        let may_be_decided = !self.substitutions.is_empty()
            && matches!(node.kind, NodeKind::Block(_) | NodeKind::If { .. })
            && has_test();
        if !self.is_edited(&node.units, known)?
            && !self.is_idle(node, known)?
            && (!may_be_decided || self.is_frozen(node))
        {
            let is_labelled = matches!(node.stmt.kind, StmtKind::Label(..));
            let text = self.copy_statement(node.stmt, Vec::new())?;
            return Ok(self.hinted(node.stmt, Code::Text(text, is_labelled)));
        }
        match &node.kind {
            NodeKind::Block(items) => {
                let inner = self.block(node.stmt, items, known)?;
                Ok(Vec::from_iter((!inner.is_empty()).then_some(Code::Block(inner))))
            }
            NodeKind::Loop(inner) => self.affine_loop(node, inner, known),
            NodeKind::If { holds, then, otherwise } => {
                self.branch(node.stmt, holds, [Some(then), otherwise.as_deref()], known)
            }
            NodeKind::Wrapper(inner) => {
                let mut code = self.node(inner, known)?;
                if let StmtKind::Label(Some(label), _) = &node.stmt.kind
                    && !code.is_empty()
                    && self.labels_written.insert(node.stmt.span.start)
                {
                    code.insert(0, Code::Text(format!("{label}:;"), true));
                }
                Ok(code)
            }
            NodeKind::Unit(unit) => self.unit(node.stmt, *unit, known),
            NodeKind::Inert => Ok(Vec::new()),
        }
    }

    fn is_frozen(&self, node: &Node<'_>) -> bool {
        self.lowered.units[node.units.clone()].iter().all(|unit| unit.has_effects)
    }

    /// Whether `node` has units, and none of them runs where `known` holds.
    fn is_idle(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        let runs = self.lowered.units[node.units.clone()].iter().map(|unit| unit.domain.is_disjoint(known));
        Ok(!node.units.is_empty() && runs.collect::<Result<Vec<bool>>>()?.iter().all(|&is_disjoint| is_disjoint))
    }

    fn branch(&mut self, stmt: &Stmt, holds: &Set, arms: [Option<&Node<'_>>; 2], known: &Set) -> Result<Vec<Code>> {
        let mut written = Vec::new();
        for (arm, known) in arms.into_iter().zip([known.intersect(holds)?, known.subtract(holds)?]) {
            let is_possible = !known.is_empty()?;
            written
                .push(arm.filter(|_| is_possible).map(|arm| self.node(arm, &known)).transpose()?.unwrap_or_default());
        }
        let (otherwise, then) = (written.remove(1), written.remove(0));
        let StmtKind::If(test, ..) = &stmt.kind else { return Err(refusal("a condition lost its statement")) };
        Ok(match () {
            () if known.is_subset(holds)? || then.is_empty() && otherwise.is_empty() => then,
            () if known.is_disjoint(holds)? => otherwise,
            () if then.is_empty() => {
                vec![Code::If(format!("!({})", self.copy(&test.span, Vec::new())?), otherwise, then)]
            }
            () => vec![Code::If(self.copy(&test.span, Vec::new())?, then, otherwise)],
        })
    }

    fn block(&mut self, block: &Stmt, items: &[Node<'_>], known: &Set) -> Result<Vec<Code>> {
        // Backwards, so that each declaration knows whether anything still uses it.
        let (mut written, start): (Vec<Vec<Code>>, _) = (Vec::new(), self.mentions.len());
        let mut unused = Vec::new();
        for item in items.iter().rev() {
            if let StmtKind::Declaration(declaration) = &item.stmt.kind {
                let mentions = &self.mentions[start..];
                let is_mentioned = |symbol| {
                    self.memory.names.is_in_pragma(symbol) || mentions.iter().any(|(mentioned, _)| *mentioned == symbol)
                };
                let has_effects = self.lowered.units[item.units.clone()].iter().any(|unit| unit.has_effects);
                let symbols = declaration.declarators.iter().map(|declarator| declarator.symbol);
                if !declaration.defines_type && !has_effects && !symbols.clone().any(is_mentioned) {
                    written.push(Vec::new());
                    continue;
                }
                unused.extend(symbols.filter(|&symbol| self.memory.would_be_unused(symbol, mentions)));
            }
            written.push(self.node(item, known)?);
        }
        if !written.iter().flatten().any(Code::is_statement) {
            return Ok(Vec::new());
        }
        let mut code = Vec::new();
        let mut follows_statement = false;
        for (item, own) in items.iter().zip(written.into_iter().rev()) {
            code.extend(self.gap(item.stmt.span.start, follows_statement, !own.is_empty(), &self.hints(item.stmt)));
            follows_statement = !own.is_empty();
            code.extend(own);
        }
        code.extend(self.gap(block.span.end - 1, follows_statement, true, &[]));
        code.extend(
            unused.into_iter().map(|symbol| Code::Text(format!("(void){};", self.memory.names[symbol].name), false)),
        );
        Ok(code)
    }

    /// The comments and pragmas before token `position`. Those on the line before belong to the
    /// statement before.
    fn gap(&mut self, position: usize, keeps_previous: bool, keeps_next: bool, hints: &[Range<usize>]) -> Vec<Code> {
        let (Some(before), Some(after)) = (&self.tokens.list[position - 1].origin, &self.tokens.list[position].origin)
        else {
            return Vec::new();
        };
        let (start, text) = (before.end, self.source.text.get(before.end..after.start).unwrap_or(""));
        let mut code = Vec::new();
        for lexeme in lex(text).into_iter().filter(|lexeme| matches!(lexeme.kind, Kind::Comment | Kind::Directive)) {
            let range = start + lexeme.range.start..start + lexeme.range.end;
            let is_trailing = !text[..lexeme.range.start].contains('\n')
                && text.contains('\n')
                && self.tokens.text(position - 1) != "{";
            if !hints.contains(&range) && if is_trailing { keeps_previous } else { keeps_next } {
                let lines = self.take(range.clone());
                code.push(if is_trailing { Code::Trailing } else { Code::Note }(self.relative(&lines, range.start)));
            }
        }
        code
    }

    fn declaration(&mut self, node: &Node<'_>, known: &Set) -> Result<Vec<Code>> {
        let mut edits = Vec::new();
        for (site, dead) in self.plans[node.units.clone()].iter().flat_map(|plan| plan.dead.clone()).collect::<Vec<_>>()
        {
            let Site::Initializer(span) = site else { continue };
            if known.is_subset(&dead)? {
                edits.push((span, "0".to_owned()));
            } else if !known.is_disjoint(&dead)? {
                let test = self.test(&dead, known)?.unwrap_or_default();
                let value = self.copy(&span, Vec::new())?;
                edits.push((span, format!("{test} ? 0 : ({value})")));
            }
        }
        Ok(vec![Code::Text(self.copy(&node.stmt.span, edits)?, true)])
    }

    fn unit(&mut self, stmt: &Stmt, unit: usize, known: &Set) -> Result<Vec<Code>> {
        let mut code = Vec::new();
        for (part, gone) in self.plans[unit].variants.clone() {
            if !part.is_disjoint(known)? {
                let test = self.test(&part, known)?;
                let text = Code::Text(
                    self.copy_statement(stmt, gone.iter().map(|site| removal(stmt, site)).collect())?,
                    false,
                );
                code.push(text.under(test));
            }
        }
        Ok(code)
    }
}

/// The edit that takes one write out of `stmt`.
fn removal(stmt: &Stmt, site: &Site) -> (Span, String) {
    let span = site.span();
    let is_item =
        |block: &Stmt| matches!(&block.kind, StmtKind::Block(items) if items.iter().any(|item| item.span == *span));
    let leaves_nothing = matches!(site, Site::Target(_)) || Visit::Stmt(stmt).statements().any(is_item);
    (span.clone(), if leaves_nothing { "" } else { "{}" }.to_owned())
}
