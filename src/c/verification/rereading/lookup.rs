//! Finds the old statements that a new one may be a copy of, without trying each.
//!
//! A copy has all the tokens of its original that are no names, unless a part may go or be spelt anew. So each old
//! statement is filed under the rarest of those.

use std::collections::{BTreeSet, HashMap};

use super::kept::Write;
use super::nest::Nest;
use crate::c::lower::WriteOrigin;
use crate::c::parsed::Parsed;
use crate::c::source::Span;

#[derive(Default)]
pub struct Lookup<'a> {
    by_token: HashMap<&'a str, Vec<usize>>,
    /// Those that are always tried.
    unfiled: Vec<usize>,
}

impl<'a> Lookup<'a> {
    /// `writes` and `moot` are those of each statement.
    pub fn new(file: &'a Parsed, old: &Nest, writes: &[Vec<Write>], moot: &[Vec<Span>]) -> Self {
        let fixed_tokens = |span: &Span| {
            span.clone().filter(|position| !file.program.uses.contains_key(position)).map(|at| file.tokens.text(at))
        };
        let mut counts = HashMap::<&str, usize>::new();
        for token in old.statements.iter().flat_map(|statement| fixed_tokens(&statement.span)) {
            *counts.entry(token).or_default() += 1;
        }
        let mut lookup = Self::default();
        for (index, statement) in old.statements.iter().enumerate() {
            let mut origins = writes[index].iter().filter_map(|write| write.origin.as_ref());
            let is_fixed = moot[index].is_empty()
                && statement.transfer.is_none()
                && origins.all(|origin| matches!(origin, WriteOrigin::Statement(_)))
                && fixed_tokens(&statement.span).all(|token| token != "sizeof");
            match fixed_tokens(&statement.span).min_by_key(|token| counts[token]).filter(|_| is_fixed) {
                Some(rarest) => lookup.by_token.entry(rarest).or_default().push(index),
                None => lookup.unfiled.push(index),
            }
        }
        lookup
    }

    /// For a new statement with these `tokens`, in order.
    pub fn originals<'t>(&self, tokens: impl Iterator<Item = &'t str>) -> BTreeSet<usize> {
        let filed = tokens.filter_map(|token| self.by_token.get(token)).flatten();
        filed.chain(&self.unfiled).copied().collect()
    }
}
