//! Gives an iterator its value in one copy of what it runs.

use super::code::{Code, render};
use super::scans::{Axis, Visit};
use super::terms::tidy;
use super::{Emitter, Substitution, refusal};
use crate::sets::{Function, Result, Set, Term};

/// An iterator's value with more characters gets a variable.
const MAX_SUBSTITUTION: usize = 24;

pub(super) const MOVED: &str = "isl moved an iteration within its own loop";

impl<'a> Emitter<'a> {
    /// What `visit` writes for the iteration `value`.
    pub(super) fn iteration(
        &mut self,
        axis: &Axis<'_>,
        value: &Term,
        known: &Set,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<Vec<Code>> {
        let (value, name) = (tidy(value, ""), axis.name.to_owned());
        if value == Term::Name(name.clone()) {
            self.visits.push(known.clone());
            return visit(self, known);
        }
        if known.used_parameters()?.contains(&name) {
            return Err(refusal(MOVED));
        }
        let mentions = self.mentions.len();
        let printed = self.value(&value, known)?;
        let needs = self.mentions.split_off(mentions);
        let known = known.intersect(&Function::parameter(known.context(), &name)?.eq(&printed.value)?)?;
        self.visits.push(known.exists_parameters(&[format!("{name}'")])?);
        let can_be_substituted = axis.counter.is_none_or(|counter| {
            // Compilers warn about `i < i`.
            let may_meet_itself = counter.is_compared && !matches!(value, Term::Integer(_));
            counter.is_replaceable && !may_meet_itself && printed.text.len() <= MAX_SUBSTITUTION
        });
        let symbol = axis.counter.map(|counter| counter.variable.symbol);
        let (Some(symbol), false) = (symbol, can_be_substituted) else {
            self.substitutions.push(Substitution { name, term: value, symbol, printed: printed.clone() });
            let code = visit(self, &known);
            self.substitutions.pop();
            let code = code?;
            if symbol.is_some() && render(&code, "").contains(&printed.text) {
                self.mentions.extend(needs);
            }
            return Ok(code);
        };
        let code = visit(self, &known)?;
        let later = self.mentions.split_off(mentions);
        let is_used = later.iter().any(|(own, _)| *own == symbol);
        // The declaration hides the iterator, whose own variable is then not used here.
        self.mentions.extend(later.into_iter().filter(|(own, _)| *own != symbol));
        if !is_used {
            return Ok(code);
        }
        self.mentions.extend(needs);

        let binding =
            Code::Text(format!("{} {} = {};", self.type_name(symbol), self.program[symbol].name, printed.text), true);
        Ok(vec![Code::Block([binding].into_iter().chain(code).collect())])
    }
}
