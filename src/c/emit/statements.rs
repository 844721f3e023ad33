//! Writes blocks, tests and labels.

use std::ops::Range;

use super::code::Code;
use super::jumps::is_bare_label;
use super::{Emitter, Flaw, refusal};
use crate::c::facts::EffectKind;
use crate::c::lower::{Node, NodeKind, Role};
use crate::c::region::pragmas;
use crate::c::source::{Kind, lex};
use crate::c::typed::{Declaration, Label, Stmt, StmtKind, Storage, SymbolId};
use crate::sets::{Result, Set};

pub(super) const LOST_PRAGMA: &str = "a statement would lose its pragma";

impl<'a> Emitter<'a> {
    /// The pragmas before a loop that only advise the compiler.
    pub(super) fn hints(&self, stmt: &Stmt) -> Vec<Range<usize>> {
        pragmas::hints(self.source, self.tokens, stmt)
    }

    /// `code`, which stands for `stmt`, after the hints of that.
    pub(super) fn hinted(&mut self, stmt: &Stmt, code: Code) -> Vec<Code> {
        self.hints(stmt).into_iter().map(|hint| Code::Note(self.take(hint))).chain([code]).collect()
    }

    /// What is left of `node` where `known` holds.
    pub(super) fn node(&mut self, node: &'a Node<'a>, known: &Set) -> Result<Vec<Code>> {
        let domain = &node.entry.domain;
        let known = &if known.is_subset(domain)? { known.clone() } else { known.intersect(domain)?.coalesce()? };
        if node.stmt.as_declaration().is_some() {
            return self.in_own_environment(node, |this| this.declaration(node, known));
        }
        // A label may have to stay although nothing gets there.
        let has_label = || node.stmt.all().any(|inner| matches!(inner.kind, StmtKind::Labelled(..)));
        if !self.does_something(node, known)? || known.is_empty()? && !has_label() && node.environment.is_none() {
            return Ok(Vec::new());
        }
        // With an iterator replaced, a test may be decided, and compilers warn about `i > i`.
        let may_be_decided = !self.substitutions.is_empty()
            && matches!(node.kind, NodeKind::Block(_) | NodeKind::If { .. })
            && node.stmt.all().any(|inner| matches!(inner.kind, StmtKind::If(..)));
        if !self.is_edited(&node.units, known)?
            && !may_be_decided
            && !self.ends_its_chain(node, known)?
            && !self.only_steps(node, known)?
            && (self.open_loops.is_empty() || !self.has_decided_test(node, known)?)
        {
            let text = self.copy_statement(node.stmt, Vec::new())?;
            let is_labelled = matches!(node.stmt.kind, StmtKind::Labelled(..));
            return Ok(if text.is_empty() {
                Vec::new()
            } else {
                self.hinted(node.stmt, Code::Text(text, is_labelled))
            });
        }
        // Only a block writes the lines between its statements again.
        let is_directed = |own: &Node<'_>| pragmas::is_directed_from_before(self.source, self.tokens, own.stmt);
        let mut parts = node.children().into_iter().filter(|own| !std::ptr::eq(own.stmt, node.stmt));
        if !matches!(node.kind, NodeKind::Block(_)) && parts.any(is_directed) {
            return Err(refusal(LOST_PRAGMA));
        }
        match &node.kind {
            NodeKind::Block(_) => self.body(node, known),
            NodeKind::Loop(inner) => self.repetition(node, inner, known),
            NodeKind::If { test, then, otherwise } => {
                self.branch(node, test, [Some(then), otherwise.as_deref()], known)
            }
            NodeKind::Branch { then, otherwise } => self.data_branch(node, [Some(then), otherwise.as_deref()], known),
            NodeKind::Switch(body) => {
                let header = self.copy(&(node.stmt.span.start..body.stmt.span.start), Vec::new())?;
                let code = self.body(body, known)?;
                Ok(vec![Code::Loop(
                    header,
                    if matches!(code[..], [Code::Block(_)]) { code } else { vec![Code::Block(code)] },
                    Some(node.stmt.span.start),
                )])
            }
            NodeKind::Once(body) => Ok(vec![Code::Once(self.node(body, known)?)]),
            NodeKind::Labelled(body) => self.labelled(node.stmt, body, known),
            NodeKind::Leaf => self.in_own_environment(node, |this| this.leaf(node, known)),
        }
    }

    /// Outside all loops, a leaf has spellings of its own.
    fn in_own_environment(
        &mut self,
        node: &Node<'_>,
        write: impl FnOnce(&mut Self) -> Result<Vec<Code>>,
    ) -> Result<Vec<Code>> {
        let Some(environment) = node.environment else { return write(self) };
        let copies = self.enter_environment(environment);
        let code = write(self)?;
        let declarations = self.declare_copies(copies, &code);
        if declarations.is_empty() {
            return Ok(code);
        }
        if node.stmt.as_declaration().is_some() {
            return Err(refusal("a declaration changes what its new text depends on"));
        }
        Ok(vec![Code::Block(declarations.into_iter().chain(code).collect())])
    }

    /// Whether `node` must run somewhere within `known`. One without units or steps that matter need not.
    pub(super) fn does_something(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        Ok(node.is_needed || self.is_active(&node.units, known)?)
    }

    pub(super) fn is_active(&self, units: &Range<usize>, known: &Set) -> Result<bool> {
        for plan in &self.plans[units.clone()] {
            if !plan.active.is_disjoint(known)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `node` has stores, of which none runs within `known`.
    pub(super) fn only_steps(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        let has_stores = self.lowered.units[node.units.clone()].iter().any(|unit| unit.role == Role::Store);
        Ok(has_stores && !matches!(node.kind, NodeKind::Leaf) && !self.is_active(&node.units, known)?)
    }

    fn labelled(&mut self, stmt: &Stmt, body: &'a Node<'a>, known: &Set) -> Result<Vec<Code>> {
        let mut code = self.node(body, known)?;
        let is_target = !matches!(&stmt.kind, StmtKind::Labelled(Label::Named(name), _) if self.gotos_to(name) == 0);
        if is_target || !code.is_empty() {
            let edits = self.label_edit(stmt)?.into_iter().collect();
            let label = self.copy(&(stmt.span.start..body.stmt.span.start), edits)?;
            let mut place = 0;
            if self.names_loop(stmt) {
                let is_loop = |own: &Code| match own {
                    Code::Text(..) => code.iter().filter(|own| own.is_statement()).count() == 1,
                    _ => matches!(own, Code::Loop(..) | Code::Do(..)),
                };
                let first = code.iter().position(is_loop);
                if first.is_none() || code.iter().filter(|own| own.is_statement()).count() > 1 {
                    self.flaws.push(Flaw::PartedLabel);
                }
                let is_hint = |own: &&Code| matches!(own, Code::Note(_));
                place = first.map_or(0, |first| first - code[..first].iter().rev().take_while(is_hint).count());
            }
            code.splice(place..place, (!label.is_empty()).then_some(Code::Label(label)));
        }
        Ok(code)
    }

    fn body(&mut self, node: &'a Node<'a>, known: &Set) -> Result<Vec<Code>> {
        let NodeKind::Block(items) = &node.kind else { return self.node(node, known) };
        let inner = self.block(node.stmt, items, known)?;
        Ok(Vec::from_iter((!inner.is_empty()).then_some(Code::Block(inner))))
    }

    fn block(&mut self, block: &Stmt, items: &'a [Node<'a>], known: &Set) -> Result<Vec<Code>> {
        if items.iter().any(|item| pragmas::has_hidden_direction(self.source, self.tokens, item.stmt)) {
            return Err(refusal(LOST_PRAGMA));
        }
        // Backwards, so that each declaration knows whether anything still uses it.
        let (mut written, start): (Vec<Vec<Code>>, _) = (Vec::new(), self.mentions.len());
        let mut unused = Vec::new();
        // A label can be written only once, so a bare one waits for the copy of the block that has its jumps.
        let waits =
            |this: &Self, item: &Node<'_>| is_bare_label(item.stmt) && this.is_only_for_gotos_in(item.stmt, block);
        for item in items.iter().rev() {
            if waits(self, item) {
                written.push(Vec::new());
                continue;
            }
            let is_directed = pragmas::is_directed_from_before(self.source, self.tokens, item.stmt);
            if let Some(declaration) = item.stmt.as_declaration() {
                if !is_directed && !self.is_declaration_needed(item, declaration, start) {
                    written.push(Vec::new());
                    continue;
                }
                let symbols = declaration.declarators.iter().map(|declarator| declarator.symbol);
                unused.extend(symbols.filter(|&symbol| self.would_be_unused(symbol, start)));
            }
            let code = self.node(item, known)?;
            if is_directed && code.is_empty() {
                return Err(refusal(LOST_PRAGMA));
            }
            written.push(code);
        }
        // All jumps to a label may have gone with their tests, and compilers would then warn about it.
        for (item, code) in items.iter().rev().zip(&mut written) {
            if waits(self, item) && self.has_written_goto_to(item.stmt) {
                *code = self.node(item, known)?;
            }
            self.strip_unused_labels(item.stmt, block, code);
        }
        if !written.iter().flatten().any(Code::is_statement) {
            return Ok(Vec::new());
        }
        let (mut code, mut follows_statement) = (Vec::new(), false);
        let mut uses = Vec::from_iter(unused.iter().map(|&symbol| Code::Text(self.input.idle_use(symbol), false)));
        for (item, own) in items.iter().zip(written.into_iter().rev()) {
            let is_declared = |&symbol: &SymbolId| self.program[symbol].position < item.stmt.span.start;
            if unused.iter().all(is_declared)
                && item.stmt.as_declaration().is_none()
                && self.tokens.has_fallthrough(&item.stmt.span)
            {
                code.append(&mut uses);
            }
            // The comments on a statement that is gone everywhere stay in their place.
            let keeps_comments = !own.is_empty() || !self.is_active(&item.units, &known.universe()?)?;
            code.push(self.gap(item.stmt.span.start, follows_statement, keeps_comments, &self.hints(item.stmt)));
            follows_statement = keeps_comments;
            code.extend(own);
        }
        code.push(self.gap(block.span.end - 1, follows_statement, true, &[]));
        code.extend(uses);
        Ok(code)
    }

    /// Given the mentions from number `start` on.
    fn is_declaration_needed(&self, node: &Node<'_>, declaration: &Declaration, start: usize) -> bool {
        let is_mentioned = |symbol| {
            self.program.is_in_pragma(symbol)
                || self.mentions[start..].iter().any(|(mentioned, _)| *mentioned == symbol)
        };
        let mut effects = self.facts.flow.effects_in(self.facts.flow.points_of(node.stmt));

        let does_more = |kind: EffectKind| {
            kind.is_opaque()
                || matches!(kind, EffectKind::Write { .. } | EffectKind::Call { .. } | EffectKind::Observable)
        };
        let has_effects = effects.any(|(_, effect)| does_more(effect.kind));
        declaration.defines_type || has_effects || declaration.declarators.iter().any(|own| is_mentioned(own.symbol))
    }

    /// Whether compilers would call the variable unused, or set but not used, given the mentions from `start` on.
    pub(super) fn would_be_unused(&self, symbol: SymbolId, start: usize) -> bool {
        let mut mentions = self.mentions[start..].iter().filter(|(mentioned, _)| *mentioned == symbol);
        let is_variable = matches!(self.program[symbol].storage, Storage::Automatic | Storage::StaticLocal);
        is_variable
            && mentions.all(|(_, position)| position.is_some_and(|position| self.stores_by_name.contains(&position)))
    }

    /// The comments and pragmas before token `position`. Those on the line before belong to the
    /// statement before.
    fn gap(&mut self, position: usize, keeps_previous: bool, keeps_next: bool, hints: &[Range<usize>]) -> Code {
        let (Some(before), Some(after)) =
            (self.tokens.list[position - 1].origin(), self.tokens.list[position].origin())
        else {
            return Code::Gap(position, Vec::new());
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
        Code::Gap(position, code)
    }
}
