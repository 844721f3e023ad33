//! Lowers expressions to piecewise affine functions, with isl's precedence.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Parsed;
use super::formula::{Lowering, check_piece_count};
use super::linear::{Affine, Conjunction};
use super::syntax::{Node, Rule, error_at, name_of, parts, sole};
use crate::limits::MAX_NOTATION_NUMBER_BITS;

/// A value under each guard. For any value of the named variables, a guard holds, and it fixes
/// the divisions in its value. So a comparison is negated by negating it under each guard.
#[derive(Clone)]
pub struct Cases(pub Vec<(Conjunction, Affine)>);

impl Cases {
    pub fn of(value: Affine) -> Self {
        Self(vec![(Vec::new(), value)])
    }

    fn as_fraction(&self) -> Option<(BigInt, BigInt)> {
        match self.0.as_slice() {
            [(_, value)] => value.as_fraction(),
            _ => None,
        }
    }

    fn scaled(mut self, node: &Node<'_>, numerator: &BigInt, denominator: &BigInt) -> Parsed<Self> {
        for (_, value) in &mut self.0 {
            *value = bounded(node, value.scaled(numerator, denominator))?;
        }
        Ok(self)
    }

    fn negated(self) -> Self {
        Self(self.0.into_iter().map(|(guard, value)| (guard, value.negated())).collect())
    }
}

impl Lowering {
    pub fn expression(&mut self, node: &Node<'_>) -> Parsed<Cases> {
        let children = parts(node);
        match (node.as_rule(), children.as_slice()) {
            (Rule::number | Rule::glued_number, _) => Ok(Cases::of(Affine::constant(number(node)?))),
            (Rule::name, _) => match self.lookup(&name_of(node)) {
                Some(variable) => Ok(Cases::of(Affine::variable(variable))),
                None => error_at(node, format!("`{}` is not declared as a parameter or variable", name_of(node))),
            },
            (Rule::sum, [first, rest @ ..]) => {
                let mut total = self.expression(first)?;
                for step in rest.chunks(2) {
                    let operation = if step[0].as_rule() == Rule::plus { Affine::plus } else { Affine::minus };
                    let term = self.expression(&step[1])?;
                    total = self.pairwise(&step[1], &total, &term, operation)?;
                }
                Ok(total)
            }
            (Rule::term, _) => self.term(node, &children),
            (Rule::call, [function, arguments @ ..]) => self.call(function, arguments),
            (Rule::floor, [operand]) => {
                let operand = self.expression(operand)?;
                self.floor(node, operand)
            }
            (Rule::group | Rule::choice, [condition, if_true, if_false]) => self.choose(condition, [if_true, if_false]),
            (_, [inner]) => match sole(inner, Rule::sum) {
                Some(sum) => self.expression(&sum),
                None => error_at(inner, "expected an affine expression, found a condition"),
            },
            _ => error_at(node, "expected an affine expression"),
        }
    }

    /// As in isl, `2i % 3` is `2 * (i % 3)` and `-i % 3` is `-(i % 3)`, but `-7 % 3` is `(-7) % 3`.
    fn term(&mut self, node: &Node<'_>, children: &[Node<'_>]) -> Parsed<Cases> {
        let signs = children.iter().take_while(|child| child.as_rule() == Rule::minus).count();
        let rest = &children[signs..];
        let (coefficients, rest) = rest.split_at(rest.partition_point(|child| child.as_rule() == Rule::coefficient));
        let (primary, postfixes) = (&rest[0], &rest[1..]);
        let rounds = |postfix: &Node<'_>| matches!(parts(postfix)[0].as_rule(), Rule::modulo | Rule::floor_divide);
        if !coefficients.is_empty() && postfixes.len() > 1 && postfixes.iter().any(rounds) {
            return error_at(node, "it is unclear what is divided here: add brackets");
        }
        let mut is_negative = signs % 2 == 1;
        let mut value = self.expression(primary)?;
        if is_negative && coefficients.is_empty() && primary.as_rule() == Rule::number {
            (value, is_negative) = (value.negated(), false);
        }
        for postfix in postfixes {
            value = self.postfix(value, postfix)?;
        }
        for coefficient in coefficients {
            let tokens = parts(coefficient);
            is_negative ^= tokens.iter().any(|token| token.as_rule() == Rule::minus);
            value = value.scaled(coefficient, &number(&tokens[0])?, &BigInt::one())?;
        }
        Ok(if is_negative { value.negated() } else { value })
    }

    fn postfix(&mut self, left: Cases, node: &Node<'_>) -> Parsed<Cases> {
        let tokens = parts(node);
        let operand = &tokens[tokens.len() - 1];
        let right = self.expression(operand)?;
        let right = if tokens.len() == 3 { right.negated() } else { right };
        if tokens[0].as_rule() == Rule::times {
            return match (left.as_fraction(), right.as_fraction()) {
                (_, Some((numerator, denominator))) => left.scaled(node, &numerator, &denominator),
                (Some((numerator, denominator)), _) => right.scaled(node, &numerator, &denominator),
                _ => error_at(node, "the expression is not affine: it multiplies two variables"),
            };
        }
        let divisor = divisor(operand, &right)?;
        let quotient = left.clone().scaled(node, &BigInt::one(), &divisor)?;
        match tokens[0].as_rule() {
            Rule::divide => Ok(quotient),
            Rule::floor_divide => self.floor(node, quotient),
            _ => {
                let multiple = self.floor(node, quotient)?.scaled(node, &divisor, &BigInt::one())?;
                let cases = left.0.into_iter().zip(multiple.0);
                Ok(Cases(cases.map(|((_, value), (guard, multiple))| (guard, value.minus(&multiple))).collect()))
            }
        }
    }

    fn call(&mut self, function: &Node<'_>, nodes: &[Node<'_>]) -> Parsed<Cases> {
        let arguments: Vec<Cases> = nodes.iter().map(|node| self.expression(node)).collect::<Parsed<_>>()?;
        let name = function.as_str().to_ascii_lowercase();
        let quotient = match (name.as_str(), arguments.as_slice()) {
            ("min" | "max", [first, others @ ..]) => {
                let pick = |best: Cases, other: &Cases| self.extreme(function, &best, other, name == "max");
                return others.iter().try_fold(first.clone(), pick);
            }
            ("floor" | "ceil", [value]) => value.clone(),
            ("floord" | "ceild", [value, by]) => {
                value.clone().scaled(function, &BigInt::one(), &divisor(&nodes[1], by)?)?
            }
            _ => return error_at(function, format!("wrong number of arguments for `{name}`")),
        };
        if name.starts_with("floor") {
            return self.floor(function, quotient);
        }
        Ok(self.floor(function, quotient.negated())?.negated())
    }

    pub fn floor(&mut self, node: &Node<'_>, mut cases: Cases) -> Parsed<Cases> {
        for (guard, value) in cases.0.iter_mut().filter(|(_, value)| !value.is_integral()) {
            if let Some((numerator, denominator)) = value.as_fraction() {
                *value = Affine::constant(numerator.div_floor(&denominator));
                continue;
            }
            let fresh = self.new_local();
            let floor = Affine::variable(*self.floors.entry(value.clone()).or_insert(fresh));
            let fraction = value.minus(&floor);
            let to_next = Affine::constant(BigInt::one()).minus(&fraction);
            *guard = self.join(node, guard, &[fraction.is_nonnegative(), to_next.is_positive()])?;
            *value = floor;
        }
        Ok(cases)
    }

    fn extreme(&mut self, node: &Node<'_>, left: &Cases, right: &Cases, is_max: bool) -> Parsed<Cases> {
        check_piece_count(node, 2 * left.0.len() * right.0.len())?;
        let mut cases = Vec::new();
        for (left_guard, left) in &left.0 {
            for (right_guard, right) in &right.0 {
                let guard = self.join(node, left_guard, right_guard)?;
                let lead = bounded(node, if is_max { left.minus(right) } else { right.minus(left) })?;
                cases.push((self.join(node, &guard, &[lead.is_nonnegative()])?, left.clone()));
                cases.push((self.join(node, &guard, &[lead.negated().is_positive()])?, right.clone()));
            }
        }
        Ok(Cases(cases))
    }

    fn choose(&mut self, condition: &Node<'_>, arms: [&Node<'_>; 2]) -> Parsed<Cases> {
        let mut cases = Vec::new();
        for (arm, holds) in arms.into_iter().zip([true, false]) {
            let zero = Affine::constant(BigInt::zero());
            let taken = self.formula(condition, holds)?.into_iter().map(|guard| (guard, zero.clone()));
            let (taken, value) = (Cases(taken.collect()), self.expression(arm)?);
            cases.extend(self.pairwise(arm, &taken, &value, Affine::plus)?.0);
        }
        Ok(Cases(cases))
    }

    /// `operation` on each combination of cases.
    pub fn pairwise(
        &mut self,
        node: &Node<'_>,
        left: &Cases,
        right: &Cases,
        operation: fn(&Affine, &Affine) -> Affine,
    ) -> Parsed<Cases> {
        check_piece_count(node, left.0.len() * right.0.len())?;
        let mut cases = Vec::new();
        for (left_guard, left) in &left.0 {
            for (right_guard, right) in &right.0 {
                cases.push((self.join(node, left_guard, right_guard)?, bounded(node, operation(left, right))?));
            }
        }
        Ok(Cases(cases))
    }
}

fn divisor(node: &Node<'_>, value: &Cases) -> Parsed<BigInt> {
    match value.as_fraction() {
        Some((divisor, denominator)) if denominator.is_one() && divisor.is_positive() => Ok(divisor),
        Some(_) => error_at(node, "a divisor must be a positive integer"),
        None => error_at(node, "the expression is not affine: it divides by a variable"),
    }
}

/// A literal such as `12` or `2^63`, refused before any long computation.
fn number(node: &Node<'_>) -> Parsed<BigInt> {
    let (base, exponent) = node.as_str().split_once('^').unwrap_or((node.as_str(), "1"));
    let base = Some(base.trim()).filter(|digits| digits.len() as u64 <= MAX_NOTATION_NUMBER_BITS);
    let base = base.and_then(|digits| digits.parse::<BigInt>().ok());
    let power = base.zip(exponent.trim().parse::<u32>().ok());
    let power = power.filter(|(base, exponent)| base.bits() * u64::from(*exponent) <= 2 * MAX_NOTATION_NUMBER_BITS);
    match power.map(|(base, exponent)| base.pow(exponent)) {
        Some(value) if value.bits() <= MAX_NOTATION_NUMBER_BITS => Ok(value),
        _ => number_too_large(node),
    }
}

fn bounded(node: &Node<'_>, value: Affine) -> Parsed<Affine> {
    if value.bits() > MAX_NOTATION_NUMBER_BITS {
        return number_too_large(node);
    }
    Ok(value)
}

fn number_too_large<T>(node: &Node<'_>) -> Parsed<T> {
    error_at(node, format!("the number is too large: the limit is {MAX_NOTATION_NUMBER_BITS} bits"))
}
