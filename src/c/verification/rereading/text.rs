//! Matches the tokens of a new statement with those of an old one.

use super::kept::Write;
use super::nest::Statement;
use crate::c::lower::Site;
use crate::c::parsed::Parsed;
use crate::c::source::Span;
use crate::c::typed::{SymbolId, after_brackets};

/// How often one match may go back to try a write as gone.
const MAX_ATTEMPTS: usize = 256;

/// New tokens that stand where the old statement has a name.
#[derive(Clone)]
pub struct Operand {
    pub symbol: SymbolId,
    pub span: Span,
    /// The new symbol, if the tokens are just that name.
    pub namesake: Option<SymbolId>,
    /// Only a whole subscript may have another type.
    pub is_subscript: bool,
}

#[derive(Clone, Default)]
pub struct Match {
    pub operands: Vec<Operand>,
    /// The old statement's writes that the new one lacks.
    pub gone: Vec<Site>,
}

pub struct Matcher<'a> {
    pub before: &'a Parsed,
    pub after: &'a Parsed,
    /// The old statement.
    pub statement: &'a Statement,
    pub writes: &'a [Write],
}

impl Matcher<'_> {
    pub fn matches(&self, new: &Statement) -> Option<Match> {
        let old = self.statement;
        let is_alike = old.kind == new.kind && old.is_exact && new.is_exact && old.leaves == new.leaves;
        is_alike.then(|| self.rest(old.span.clone(), new.span.clone(), Match::default(), &mut MAX_ATTEMPTS.clone()))?
    }

    /// `found`, extended over the tokens `old` and `new`.
    fn rest(&self, mut old: Span, mut new: Span, mut found: Match, attempts: &mut usize) -> Option<Match> {
        let mut alternatives = Vec::new();
        while !old.is_empty() {
            for site in self.writes.iter().filter_map(|write| write.site.as_ref()) {
                if site.span().start == old.start && !matches!(site, Site::Statement(_)) {
                    alternatives.push((site, site.span().end..old.end, new.clone(), found.clone()));
                }
            }
            match self.token(old.start, &new, &mut found) {
                Some(end) => (old.start, new.start) = (old.start + 1, end),
                None => break,
            }
        }
        if old.is_empty() && new.is_empty() {
            return Some(found);
        }
        for (site, old, new, mut found) in alternatives.into_iter().rev() {
            *attempts = attempts.checked_sub(1)?;
            found.gone.push(site.clone());
            let Some(end) = self.stand_in(site, &new) else { continue };
            if let Some(matched) = self.rest(old, end..new.end, found, attempts) {
                return Some(matched);
            }
        }
        None
    }

    /// Where the new tokens end that stand for a write that is gone.
    fn stand_in(&self, site: &Site, new: &Span) -> Option<usize> {
        match site {
            Site::Target(_) | Site::Contents(_) => Some(new.start),
            Site::Initializer(_) => (self.after.words(new).next() == Some("0")).then_some(new.start + 1),
            Site::Statement(_) | Site::Zeroing(..) => None,
        }
    }

    /// Where the new tokens that stand for the old one at `position` end.
    fn token(&self, position: usize, new: &Span, found: &mut Match) -> Option<usize> {
        let (before, after) = (self.before, self.after);
        let is_same = before.tokens.text(position) == after.words(new).next()?;
        let own = after.program.uses.get(&new.start).copied();
        let Some(&symbol) = before.program.uses.get(&position) else {
            return (is_same && own.is_none()).then_some(new.start + 1);
        };
        let may_be_replaced = self.statement.values.get(&symbol).is_some_and(|value| value.known.is_some());
        let is_subscript = may_be_replaced && before.words(&(position - 1..position + 2)).step_by(2).eq(["[", "]"]);
        let end = match after.tokens.text(new.start) {
            _ if is_subscript => after_brackets(&after.tokens, new.start - 1) - 1,
            "(" if may_be_replaced => after_brackets(&after.tokens, new.start),
            _ => new.start + 1,
        };
        let namesake = own.filter(|_| is_same && end == new.start + 1);
        found.operands.push(Operand { symbol, span: new.start..end, namesake, is_subscript });
        (new.start < end && end <= new.end && (may_be_replaced || namesake.is_some())).then_some(end)
    }
}
