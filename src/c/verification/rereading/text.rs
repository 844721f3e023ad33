//! Matches the tokens of a new statement with those of an old one.

use super::nest::{Nest, Statement};
use crate::c::lower::Site;
use crate::c::parsed::Parsed;
use crate::c::source::Span;
use crate::c::syntax::{Storage, SymbolId, after_brackets};

/// How often one match may go back to try a write as gone.
const MAX_ATTEMPTS: usize = 256;

/// New tokens that stand where the old statement has an iterator.
#[derive(Clone)]
pub struct IteratorUse {
    /// The old loop, from the outermost.
    pub level: usize,
    pub span: Span,
    /// Only a whole subscript may have another type.
    pub is_subscript: bool,
}

#[derive(Clone, Default)]
pub struct Match {
    /// The old statement.
    pub original: usize,
    pub iterators: Vec<IteratorUse>,
    /// Its writes that the new one lacks.
    pub gone: Vec<Site>,
}

pub struct Texts<'a> {
    pub old: (&'a Parsed, &'a Nest),
    pub new: (&'a Parsed, &'a Nest),
}

impl Texts<'_> {
    /// The old statements that `statement` may be a copy of.
    pub fn matches(&self, statement: &Statement) -> Vec<Match> {
        let candidates = self.old.1.statements.iter().enumerate();
        let matched = candidates.filter_map(|(original, old)| {
            let start = Match { original, ..Match::default() };
            self.rest(old, old.span.clone(), statement.span.clone(), start, &mut MAX_ATTEMPTS.clone())
        });
        matched.collect()
    }

    /// `found`, extended over the tokens `old` and `new`.
    fn rest(&self, statement: &Statement, old: Span, new: Span, found: Match, attempts: &mut usize) -> Option<Match> {
        let (mut old, mut new, mut found) = (old, new, found);
        let mut alternatives = Vec::new();
        while !old.is_empty() {
            for site in statement.unit.touches.iter().filter_map(|touch| touch.site.as_ref()) {
                let span = site.span();
                if span.start == old.start && *span != statement.span {
                    alternatives.push((site, span.end..old.end, new.clone(), found.clone()));
                }
            }
            match self.token(statement, old.start, &new, &mut found, attempts) {
                Some(end) => (old.start, new.start) = (old.start + 1, end),
                None => break,
            }
        }
        if old.is_empty() && new.is_empty() {
            return Some(found);
        }
        for (site, old, new, mut found) in alternatives.into_iter().rev() {
            found.gone.push(site.clone());
            let stand_ins: &[&[&str]] = match site {
                Site::Statement(_) => &[&["{", "}"], &[]],
                Site::Target(_) => &[&[]],
                Site::Initializer(_) => &[&["0"]],
            };
            for words in stand_ins.iter().filter(|words| self.new.0.words(&new).take(words.len()).eq(words.to_vec())) {
                *attempts = attempts.checked_sub(1)?;
                let matched =
                    self.rest(statement, old.clone(), new.start + words.len()..new.end, found.clone(), attempts);
                if matched.is_some() {
                    return matched;
                }
            }
        }
        None
    }

    /// Where the new tokens that stand for the old one at `position` end.
    fn token(
        &self,
        statement: &Statement,
        position: usize,
        new: &Span,
        found: &mut Match,
        attempts: &mut usize,
    ) -> Option<usize> {
        let (before, after) = (self.old.0, self.new.0);
        let symbol = before.program.names.uses.get(&position);
        if new.is_empty() {
            return None;
        }
        if let Some(level) = statement.counters.iter().rposition(|counter| Some(counter) == symbol) {
            let is_subscript = before.words(&(position - 1..position + 2)).step_by(2).eq(["[", "]"]);
            let end = match after.tokens.text(new.start) {
                _ if is_subscript => after_brackets(&after.tokens, new.start - 1) - 1,
                "(" => after_brackets(&after.tokens, new.start),
                _ => new.start + 1,
            };
            found.iterators.push(IteratorUse { level, span: new.start..end, is_subscript });
            return (new.start < end && end <= new.end).then_some(end);
        }
        let is_same = before.tokens.text(position) == after.tokens.text(new.start);
        match (symbol, after.program.names.uses.get(&new.start)) {
            (Some(&old), Some(&own)) if is_same => self.same_variable(statement, (old, own), found, attempts)?,
            (None, None) if is_same => {}
            _ => return None,
        }
        Some(new.start + 1)
    }

    /// A name for a known value has no statement, so its initializer is matched where it is used.
    fn same_variable(
        &self,
        statement: &Statement,
        ids: (SymbolId, SymbolId),
        found: &mut Match,
        attempts: &mut usize,
    ) -> Option<()> {
        let (old, new) = (&self.old.0.program.names[ids.0], &self.new.0.program.names[ids.1]);
        let is_local = old.storage != Storage::Undeclared && self.old.1.span.contains(&old.position);
        let is_still_local = new.storage != Storage::Undeclared && self.new.1.span.contains(&new.position);
        if (old.storage, &old.type_spelling, is_local) != (new.storage, &new.type_spelling, is_still_local) {
            return None;
        }
        if let Some(value) = old.initializer.as_ref().filter(|_| is_local && !self.old.1.has_statement_at(old.position))
        {
            *attempts = attempts.checked_sub(1)?;
            *found = self.rest(
                statement,
                value.span.clone(),
                new.initializer.as_ref()?.span.clone(),
                found.clone(),
                attempts,
            )?;
        }
        Some(())
    }
}
