//! Matches the tokens of a new statement with those of an old one.

use super::allocations;
use super::kept::Write;
use super::nest::{Kind, Statement};
use crate::c::lower::WriteOrigin;
use crate::c::parsed::Parsed;
use crate::c::source::Span;
use crate::c::typed::{ExprId, ExprKind, SymbolId, Unary, after_brackets};
use crate::limits::MAX_MATCH_ATTEMPTS;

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
    pub gone: Vec<WriteOrigin>,
    /// Whether the new test is the opposite of the old one.
    pub is_negated: bool,
}

pub struct Matcher<'a> {
    pub before: &'a Parsed,
    pub after: &'a Parsed,
    /// The old statement.
    pub statement: &'a Statement,
    pub writes: &'a [Write],
    /// The runs of its tokens that may be missing.
    pub moot: &'a [Span],
    pub new: &'a Statement,
}

impl Matcher<'_> {
    pub fn matches(&self) -> Option<Match> {
        let (old, new) = (self.statement, self.new);
        let is_alike = old.kind == new.kind && old.is_exact && new.is_exact && old.leaves == new.leaves;
        is_alike.then_some(())?;
        let attempt = |span: &Span, found: Match| {
            self.rest(old.span.clone(), span.clone(), found, &mut MAX_MATCH_ATTEMPTS.clone())
        };
        // An `if` that has lost its first arm is written with the opposite test.
        attempt(&new.span, Match::default()).or_else(|| match self.after.program[*new.roots.first()?].kind {
            ExprKind::Unary(Unary::Not, test) if new.kind == Kind::If => {
                attempt(self.after.program.span(test), Match { is_negated: true, ..Match::default() })
            }
            _ => None,
        })
    }

    /// `found`, extended over the tokens `old` and `new`.
    fn rest(&self, mut old: Span, mut new: Span, mut found: Match, attempts: &mut usize) -> Option<Match> {
        let mut alternatives = Vec::new();
        while !old.is_empty() {
            for origin in self.writes.iter().filter_map(|write| write.origin.as_ref()) {
                if origin.span().start == old.start && !matches!(origin, WriteOrigin::Statement(_)) {
                    alternatives.push((Some(origin), origin.span().end..old.end, new.clone(), found.clone()));
                }
            }
            for span in self.moot.iter().filter(|span| span.start == old.start) {
                alternatives.push((None, span.end..old.end, new.clone(), found.clone()));
            }
            if let Some(ends) = self.same_size(old.start, new.start) {
                (old.start, new.start) = ends;
                continue;
            }
            match self.token(old.start, &new, &mut found) {
                Some(end) => (old.start, new.start) = (old.start + 1, end),
                None => break,
            }
        }
        if old.is_empty() && new.is_empty() {
            return Some(found);
        }
        for (origin, old, new, mut found) in alternatives.into_iter().rev() {
            *attempts = attempts.checked_sub(1)?;
            found.gone.extend(origin.cloned());
            let end = origin.map_or(Some(new.start), |origin| self.stand_in(origin, &new, &mut found, attempts));
            let Some(end) = end else { continue };
            if let Some(matched) = self.rest(old, end..new.end, found, attempts) {
                return Some(matched);
            }
        }
        None
    }

    /// Where the new tokens end that stand for a write that is gone.
    fn stand_in(&self, origin: &WriteOrigin, new: &Span, found: &mut Match, attempts: &mut usize) -> Option<usize> {
        match origin {
            WriteOrigin::Target(_) | WriteOrigin::Contents(_) => Some(new.start),
            WriteOrigin::Initializer(_) => (self.after.words(new).next() == Some("0")).then_some(new.start + 1),
            &WriteOrigin::Zeroing(call, _) => {
                let (before, after) = (&self.before.program, &self.after.program);
                let starts_here = |own: &ExprId| {
                    [after.span(*own), after.span_with_brackets(*own)].iter().any(|span| span.start == new.start)
                };
                let (own, pairs) = self
                    .new
                    .expressions(after)
                    .filter(starts_here)
                    .find_map(|own| Some((own, allocations::factors((before, call), (after, own))?)))?;
                for (old, new) in pairs {
                    *found = self.rest(old, new, std::mem::take(found), attempts)?;
                }
                let span = after.span(own);
                Some(span.end + (span.start - new.start))
            }
            WriteOrigin::Statement(_) => None,
        }
    }

    /// Where a `sizeof` that starts at each of these tokens ends, if both are the same constant.
    fn same_size(&self, old: usize, new: usize) -> Option<(usize, usize)> {
        let size = |file: &Parsed, statement: &Statement, start: usize| {
            let program = &file.program;
            (start < statement.span.end && file.tokens.text(start) == "sizeof").then_some(())?;
            statement.expressions(program).find_map(|own| match program[own].kind {
                ExprKind::Integer(value) if program.span(own).start == start => Some((value, program.span(own).end)),
                _ => None,
            })
        };
        let (first, second) = (size(self.before, self.statement, old)?, size(self.after, self.new, new)?);
        (first.0 == second.0).then_some((first.1, second.1))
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
