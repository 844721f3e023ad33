//! Replaces the statements outside all loops that change, and leaves the text around them alone.

use super::code::{Code, render};
use super::statements::LOST_PRAGMA;
use super::{Emitter, Flaw, NewText, refusal};
use crate::c::lower::{Node, NodeKind, Spelling};
use crate::c::region::{directives, pragmas};
use crate::c::replacement::Replacement;
use crate::c::source::{Span, index_containing, lex, lex_code};
use crate::sets::{Result, Set, SetError};

/// A function may grow by one token in this many, for a split that no removal needs.
const FREE_GROWTH: usize = 10;

/// The parameters whose variables a statement changes: each with the name of its copy, and its own spelling.
pub(super) type Copies = Vec<(String, Spelling)>;

fn has_test_in_innermost_loop(node: &Node<'_>) -> bool {
    fn has(node: &Node<'_>, is_wanted: fn(&NodeKind<'_>) -> bool) -> bool {
        is_wanted(&node.kind) || node.children().into_iter().any(|child| has(child, is_wanted))
    }
    match &node.kind {
        NodeKind::Loop(inner) if !has(&inner.body, |kind| matches!(kind, NodeKind::Loop(_))) => {
            has(&inner.body, |kind| matches!(kind, NodeKind::If { .. }))
        }
        _ => node.children().into_iter().any(has_test_in_innermost_loop),
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn new_text(mut self) -> Result<NewText> {
        let (mut text, known) = (NewText::default(), self.known_at_entry()?);
        self.edit_items(&self.lowered.nodes, &known, &mut text)?;
        text.rewritten.sort_by_key(|span| span.start);
        text.replacements.sort_by_key(|own| own.range.start);
        let is_rewritten = |position: usize| index_containing(&text.rewritten, position).is_some();
        let uses = self.program.uses.range(self.lowered.evaluator.memory.region.clone());
        self.mentions.extend(uses.filter(|(at, _)| !is_rewritten(**at)).map(|(&at, &symbol)| (symbol, Some(at))));
        Ok(NewText { mentions: self.mentions, ..text })
    }

    fn edit_items(&mut self, items: &'a [Node<'a>], known: &Set, text: &mut NewText) -> Result<()> {
        // Statements that come from one macro call go together.
        for group in Vec::from_iter(items.chunk_by(|_, next| !self.tokens.is_boundary(next.stmt.span.start))) {
            self.edit(group, true, known, text)?;
        }
        Ok(())
    }

    /// `is_item` says that they are statements of a block, and not the one statement of an `if` or a label.
    fn edit(&mut self, group: &'a [Node<'a>], is_item: bool, known: &Set, text: &mut NewText) -> Result<()> {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        if !self.is_edited(&(first.units.start..last.units.end), known)? {
            return Ok(());
        }
        if let [only] = group
            && self.keeps_its_frame(only, known)?
        {
            if let NodeKind::Block(items) = &only.kind {
                return self.edit_items(items, known, text);
            }
            let mut children = only.children();
            let empty = self.empty_arm(only, known)?;
            let edit = empty
                .and_then(|arm| if arm == 0 { self.without_then(only.stmt) } else { self.without_else(only.stmt) });
            let can_stay = empty.is_none() || edit.is_some() || self.has_directive(&only.stmt.span);
            if let Some((arm, edit)) = empty.zip(edit) {
                text.replacements.push(edit);
                text.rewritten.push(children.remove(arm).stmt.span.clone());
            }
            if can_stay {
                return children
                    .into_iter()
                    .try_for_each(|own| self.edit(std::slice::from_ref(own), false, known, text));
            }
        }
        let span = first.stmt.span.start..last.stmt.span.end;
        match self.replacement(group, &span, is_item, known) {
            Ok(replacement) => {
                text.flaws.extend(self.flaws.drain(..).map(|flaw| (span.start, flaw)));
                text.replacements.push(replacement);
                text.rewritten.push(span);
            }
            Err(SetError::Failed(cause)) => text.failures.push((span, cause)),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Whether only statements within `node` change.
    fn keeps_its_frame(&self, node: &Node<'_>, known: &Set) -> Result<bool> {
        let is_test_gone = matches!(node.kind, NodeKind::Branch { .. })
            && self.is_edited(&(node.units.start..node.units.start + 1), known)?;
        let ends = match &node.kind {
            NodeKind::Loop(_) | NodeKind::Leaf => return Ok(false),
            // The label goes with its loop.
            NodeKind::Labelled(body) if matches!(body.kind, NodeKind::Loop(_)) && self.names_loop(node.stmt) => {
                return Ok(false);
            }
            // Control enters its body at the labels, so only the `switch` can write that anew.
            NodeKind::Switch(body) if !self.keeps_its_frame(body, known)? => return Ok(false),
            NodeKind::Block(_) => vec![node.stmt.span.start + 1, node.stmt.span.end - 1],
            _ => node.children().iter().flat_map(|own| [own.stmt.span.start, own.stmt.span.end]).collect(),
        };
        let stays = self.does_something(node, known)? || self.has_directive(&node.stmt.span);
        Ok(stays && !is_test_gone && ends.into_iter().all(|end| self.tokens.is_boundary(end)))
    }

    fn has_directive(&self, span: &Span) -> bool {
        self.tokens.extent(span).is_some_and(|range| !directives::names(self.source, &range).is_empty())
    }

    fn replacement(&mut self, group: &'a [Node<'a>], span: &Span, is_item: bool, known: &Set) -> Result<Replacement> {
        let unwritable = || refusal("a statement has a directive inside, or comes from another file");
        if self.tokens.exact_extent(span).is_none() || self.has_directive(span) {
            return Err(unwritable());
        }
        if group.len() > 1
            && group.iter().any(|own| pragmas::is_directed_from_before(self.source, self.tokens, own.stmt))
        {
            return Err(refusal(LOST_PRAGMA));
        }
        self.copied.clear();
        let code = self.code_of(group, span, known)?;
        if code.iter().any(Code::has_guard_in_innermost_loop) {
            self.flaws.push(Flaw::TestInLoop);
        }
        match group {
            [only] => self.patched(only.stmt, &code, is_item),
            _ => self.written_anew(group[0].stmt, span, &code, is_item),
        }
        .ok_or_else(unwritable)
    }

    /// Splitting a loop at its own tests too makes it faster, so that is done where it adds little text.
    fn code_of(&mut self, group: &'a [Node<'a>], span: &Span, known: &Set) -> Result<Vec<Code>> {
        let (progress, allowed) = (self.progress(), span.len() + self.facts.block.span.len() / FREE_GROWTH);
        let write = |this: &mut Self| group.iter().map(|node| this.node(node, known)).collect::<Result<Vec<_>>>();
        if group.iter().any(has_test_in_innermost_loop) {
            self.splits_at_own_tests = true;
            let code = write(self).map(|code| code.concat());
            self.splits_at_own_tests = false;
            match code {
                Ok(code) if lex_code(&render(&code, "")).len() <= allowed => return Ok(code),
                Ok(_) | Err(SetError::Failed(_)) => self.go_back(&progress),
                Err(error) => return Err(error),
            }
        }
        Ok(write(self)?.concat())
    }

    /// For an `if` with two arms: the last of which nothing is left.
    fn empty_arm(&self, node: &Node<'_>, known: &Set) -> Result<Option<usize>> {
        let arms = node.children();
        if !matches!(node.kind, NodeKind::If { .. } | NodeKind::Branch { .. }) || arms.len() < 2 {
            return Ok(None);
        }
        for (index, arm) in arms.into_iter().enumerate().rev() {
            if self.is_edited(&arm.units, known)? && !self.does_something(arm, known)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Spells names as they are within `environment`.
    pub(super) fn enter_environment(&mut self, environment: usize) -> Copies {
        (self.environment, self.spellings) =
            (environment, self.lowered.speller_within(self.input, environment).parameters());
        self.constant_names = self.constant_names_at(&self.lowered.environments[environment].span);
        let mut copies = Vec::new();
        for (name, own) in self.spellings.clone().into_iter().filter(|(_, spelling)| spelling.needs_copy) {
            let text = self.unused_name(&format!("{name}_"));
            self.spellings.insert(name, Spelling { text: text.clone(), symbols: Vec::new(), ..own.clone() });
            copies.push((text, own));
        }
        copies
    }

    /// The declarations of those `copies` that `code` uses.
    pub(super) fn declare_copies(&mut self, copies: Copies, code: &[Code]) -> Vec<Code> {
        let (text, mut declarations) = (render(code, ""), Vec::new());
        for (name, own) in copies.into_iter().filter(|(name, _)| lex(&text).iter().any(|word| word.text == name)) {
            self.mentions.extend(own.symbols.iter().map(|&symbol| (symbol, None)));
            declarations.push(Code::Text(format!("const {} {name} = {};", own.ty.spelling(), own.text), true));
        }
        declarations
    }
}
