//! Replaces the statements outside all loops that change, and leaves the text around them alone.

use std::ops::Range;

use super::code::{Code, indent, indentation_step, render};
use super::{Emitter, NewText, refusal};
use crate::c::lower::{Node, NodeKind, Spelling};
use crate::c::region::directives;
use crate::c::replacement::Replacement;
use crate::c::source::{Kind, Span, lex};
use crate::sets::{Result, Set, SetError};

/// The parameters whose variables a statement changes: each with the name of its copy, and its own spelling.
pub(super) type Copies = Vec<(String, Spelling)>;

impl<'a> Emitter<'a> {
    pub(super) fn new_text(mut self) -> Result<NewText> {
        let (mut text, known) = (NewText::default(), self.known_at_entry()?);
        self.edit_items(&self.lowered.nodes, &known, &mut text)?;
        let is_rewritten = |position: usize| {
            let next = text.rewritten.partition_point(|span| span.end <= position);
            text.rewritten.get(next).is_some_and(|span| span.contains(&position))
        };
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
            return only
                .children()
                .into_iter()
                .try_for_each(|own| self.edit(std::slice::from_ref(own), false, known, text));
        }
        let span = first.stmt.span.start..last.stmt.span.end;
        match self.replacement(group, &span, is_item, known) {
            Ok(replacement) => {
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
        let extent = self.tokens.exact_extent(span).filter(|_| !self.has_directive(span));
        let mut range =
            extent.ok_or_else(|| refusal("a statement has a directive inside, or comes from another file"))?;
        let margin = self.source.indentation_at(range.start);
        range.start = self.hints(group[0].stmt).first().map_or(range.start, |hint| hint.start);
        let (mut code, step) =
            (Vec::new(), indentation_step(self.source, self.tokens, self.lowered.evaluator.memory.region));
        self.jump_edits = group.iter().flat_map(|node| self.final_label_edits(node.stmt)).collect();
        self.copied.clear();
        for node in group {
            code.extend(self.node(node, known)?);
        }
        code.splice(0..0, self.comments_left_in(&range));
        // An `if` without braces would take the `else` of the one around it.
        let may_hide_if =
            self.tokens.text(span.end) == "else" && span.clone().any(|index| self.tokens.text(index) == "if");
        let is_closed = !may_hide_if && matches!(&code[..], [only] if only.is_closed());
        // Braces would end the scope of a declaration that follows a label.
        if !is_item && !is_closed && group[0].stmt.unlabelled().as_declaration().is_none() {
            code = vec![Code::Block(Code::unwrapped(code))];
        }
        Ok(self.in_place(range, indent(&render(&code, step), margin)))
    }

    /// Replaces whole lines if nothing else is on them.
    fn in_place(&self, range: Range<usize>, lines: String) -> Replacement {
        if let (Some(start), Some(end)) = self.source.bare_line_ends(&range)
            && self.source.text[..end].ends_with('\n')
        {
            return Replacement { range: start..end, text: lines };
        }
        let break_before = if lines.trim_start().starts_with('#') { "\n" } else { "" };
        let goes_on = !self.source.text[range.end..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        // Compilers warn about a statement on the line of another's body.
        let needs_break =
            goes_on && lines.trim().contains('\n') || lines.lines().last().is_some_and(|last| last.contains("//"));
        let break_after =
            if needs_break { format!("\n{}", self.source.indentation_at(range.start)) } else { String::new() };
        let following = &self.source.text[range.end..];
        let blanks = if needs_break { following.len() - following.trim_start_matches([' ', '\t']).len() } else { 0 };
        let range = range.start..range.end + blanks;
        Replacement { range, text: format!("{break_before}{}{break_after}", lines.trim()) }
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

    /// Spells names as they are within `scene`.
    pub(super) fn enter_scene(&mut self, scene: usize) -> Copies {
        (self.scene, self.spellings) = (scene, self.lowered.speller_within(self.input, scene).parameters());
        self.constant_names = self.constant_names_at(&self.lowered.scenes[scene].span);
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
