//! Brings isl's expressions into the form in which people write them.

use crate::sets::{Operation, Term};

/// A sum of multiples of terms that are no sums, and a constant.
#[derive(Clone, Default)]
struct Sum(Vec<(i128, Term)>, i128);

pub fn apply<const N: usize>(operation: Operation, operands: [Term; N]) -> Term {
    Term::Apply(operation, operands.into())
}

pub fn substitute(term: &Term, name: &str, value: &Term) -> Term {
    match term {
        Term::Name(found) if found == name => value.clone(),
        Term::Apply(operation, operands) => {
            Term::Apply(*operation, operands.iter().map(|operand| substitute(operand, name, value)).collect())
        }
        _ => term.clone(),
    }
}

/// The same value or truth. A comparison has `subject` alone on its left, if it can.
pub fn tidy(term: &Term, subject: &str) -> Term {
    use Operation::*;
    match term {
        Term::Apply(operation @ (And | Or), operands) => {
            Term::Apply(*operation, operands.iter().map(|operand| tidy(operand, subject)).collect())
        }
        Term::Apply(operation @ (Equal | Less | AtMost | Greater | AtLeast), sides) => {
            let mut excess = Sum::of(&sides[0]);
            excess.add(-1, &Sum::of(&sides[1]));
            comparison(*operation, excess, subject)
        }
        _ => Sum::of(term).to_term(),
    }
}

/// `excess` compared with zero.
fn comparison(operation: Operation, mut excess: Sum, subject: &str) -> Term {
    use Operation::*;
    let position = excess.0.iter().position(|(_, term)| *term == Term::Name(subject.to_owned())).unwrap_or(0);
    let Some((factor, term)) = (!excess.0.is_empty()).then(|| excess.0.remove(position)) else {
        return apply(operation, [Term::Integer(excess.1), Term::Integer(0)]);
    };
    let left = Sum(vec![(factor.abs(), term)], 0).to_term();
    let mut right = Sum::default();
    right.add(-factor.signum(), &excess);
    let (is_upper, slack) = match operation {
        Equal => return apply(Equal, [left, right.to_term()]),
        Less | AtMost => (factor > 0, i128::from(operation == Less)),
        _ => (factor < 0, i128::from(operation == Greater)),
    };
    let outwards = if is_upper { 1 } else { -1 };
    let inclusive = Sum(right.0.clone(), right.1 - outwards * slack).to_term();
    let exclusive = Sum(right.0.clone(), right.1 + outwards * (1 - slack)).to_term();
    // Loops usually count up to an exclusive bound.
    if constants(&exclusive) < constants(&inclusive) || is_upper && constants(&exclusive) == constants(&inclusive) {
        apply(if is_upper { Less } else { Greater }, [left, exclusive])
    } else {
        apply(if is_upper { AtMost } else { AtLeast }, [left, inclusive])
    }
}

fn constants(term: &Term) -> usize {
    match term {
        Term::Integer(_) => 1,
        Term::Name(_) => 0,
        Term::Apply(_, operands) => operands.iter().map(constants).sum(),
    }
}

impl Sum {
    fn of(term: &Term) -> Self {
        use Operation::*;
        let mut sum = Self::default();
        match term {
            Term::Integer(value) => sum.1 = *value,
            Term::Apply(operation @ (Add | Subtract), operands) => {
                sum = Self::of(&operands[0]);
                sum.add(if *operation == Add { 1 } else { -1 }, &Self::of(&operands[1]));
            }
            // isl divides with `/` only where that rounds down too.
            Term::Apply(operation @ (FloorDivide | Divide), operands) if let Term::Integer(divisor) = operands[1] => {
                sum = Self::quotient(*operation, Self::of(&operands[0]), divisor);
            }
            Term::Apply(Negate, operands) => sum.add(-1, &Self::of(&operands[0])),
            Term::Apply(Multiply, operands) => {
                let (left, right) = (Self::of(&operands[0]), Self::of(&operands[1]));
                if left.0.is_empty() { sum.add(left.1, &right) } else { sum.add(right.1, &left) }
            }
            Term::Apply(operation, operands) => {
                sum.0.push((1, Term::Apply(*operation, operands.iter().map(|operand| tidy(operand, "")).collect())))
            }
            Term::Name(_) => sum.0.push((1, term.clone())),
        }
        sum
    }

    /// `dividend / divisor`, rounded down, with a dividend that is less likely to overflow.
    fn quotient(operation: Operation, mut dividend: Self, divisor: i128) -> Self {
        let mut quotient = Self::default();
        if !dividend.0.is_empty() && dividend.0.iter().all(|(factor, _)| *factor < 0) {
            let mut mirrored = Self(Vec::new(), divisor - 1);
            mirrored.add(-1, &dividend);
            quotient.add(-1, &Self::quotient(Operation::FloorDivide, mirrored, divisor));
            return quotient;
        }
        let whole = if dividend.0.is_empty() { dividend.1.div_euclid(divisor) } else { dividend.1.max(0) / divisor };
        (quotient.1, dividend.1) = (whole, dividend.1 - whole * divisor);
        let operation = if whole == 0 { operation } else { Operation::FloorDivide };
        if !dividend.0.is_empty() {
            quotient.0.push((1, apply(operation, [dividend.to_term(), Term::Integer(divisor)])));
        }
        quotient
    }

    fn add(&mut self, factor: i128, other: &Self) {
        self.1 += factor * other.1;
        for (multiple, term) in &other.0 {
            match self.0.iter_mut().find(|(_, own)| own == term) {
                Some((own, _)) => *own += factor * multiple,
                None => self.0.push((factor * multiple, term.clone())),
            }
        }
        self.0.retain(|(multiple, _)| *multiple != 0);
    }

    fn to_term(&self) -> Term {
        use Operation::*;
        if let [(factor @ (1 | -1), Term::Apply(operation @ (Min | Max), operands))] = self.0.as_slice() {
            let moved = |operand: &Term| {
                let mut sum = Self(Vec::new(), self.1);
                sum.add(*factor, &Self::of(operand));
                sum.to_term()
            };
            return Term::Apply(
                if (*operation == Min) == (*factor == 1) { Min } else { Max },
                operands.iter().map(moved).collect(),
            );
        }
        let scaled = |(factor, term): &(i128, Term)| {
            if factor.abs() == 1 { term.clone() } else { apply(Multiply, [Term::Integer(factor.abs()), term.clone()]) }
        };
        let mut parts = Vec::from_iter(self.0.iter().map(|part| (part.0 > 0, scaled(part))));
        parts.sort_by_key(|(is_added, _)| !is_added);
        if self.1 != 0 {
            let leads = self.1 > 0 && parts.first().is_some_and(|(is_added, _)| !is_added);
            parts.insert(if leads { 0 } else { parts.len() }, (self.1 > 0, Term::Integer(self.1.abs())));
        }
        let mut parts = parts.into_iter();
        let first = match parts.next() {
            None => Term::Integer(0),
            Some((true, term)) => term,
            Some((false, Term::Integer(value))) => Term::Integer(-value),
            Some((false, term)) => apply(Negate, [term]),
        };
        parts.fold(first, |sum, (is_added, term)| apply(if is_added { Add } else { Subtract }, [sum, term]))
    }
}
