//! Lowers formulas to unions of conjunctions.

use std::collections::{BTreeMap, BTreeSet};

use super::linear::{Affine, Conjunction, Variable};
use super::syntax::{Node, Rule, error_at, name_of, parts, sole};
use super::{Parsed, expression::Cases};
use crate::limits::{MAX_NOTATION_LOCALS, MAX_NOTATION_PIECES, MAX_NOTATION_ROWS_BUILT, MAX_NOTATION_ROWS_PER_PIECE};

pub type Disjunction = Vec<Conjunction>;

pub fn truth(holds: bool) -> Disjunction {
    if holds { vec![Vec::new()] } else { Vec::new() }
}

/// The names in scope and the locals made so far, for one relation.
#[derive(Default)]
pub struct Lowering {
    pub scope: Vec<(String, Variable)>,
    /// The local that stands for the floor of each expression, so that equal floors share one.
    pub floors: BTreeMap<Affine, Variable>,
    locals: usize,
    rows_built: usize,
}

impl Lowering {
    pub fn lookup(&self, name: &str) -> Option<Variable> {
        self.scope.iter().rev().find(|(known, _)| known == name).map(|&(_, variable)| variable)
    }

    pub fn new_local(&mut self) -> Variable {
        self.locals += 1;
        Variable::Local(self.locals)
    }

    /// Where `node` holds or, if `wanted` is false, where it does not.
    pub fn formula(&mut self, node: &Node<'_>, wanted: bool) -> Parsed<Disjunction> {
        let children = parts(node);
        match (node.as_rule(), children.as_slice()) {
            (Rule::formula, [premise, conclusion]) => {
                let sides = [self.formula(premise, !wanted)?, self.formula(conclusion, wanted)?];
                self.combine(node, !wanted, sides)
            }
            (Rule::formula | Rule::disjunction | Rule::conjunction, _) => {
                let all = (node.as_rule() == Rule::conjunction) == wanted;
                let operands: Parsed<Vec<_>> = children.iter().map(|child| self.formula(child, wanted)).collect();
                self.combine(node, all, operands?)
            }
            (Rule::literal, [negations @ .., operand]) => self.formula(operand, wanted == (negations.len() % 2 == 0)),
            (Rule::exists, [quantified]) if wanted => self.exists(quantified),
            (Rule::exists, _) => error_at(node, "a negated `exists` is not supported: use `floor` or `mod`"),
            (_, [operand]) => self.lone_operand(operand, wanted),
            _ => self.comparison(node, &children, wanted),
        }
    }

    /// A condition without a comparator: `true`, `false` or a formula in brackets.
    fn lone_operand(&mut self, node: &Node<'_>, wanted: bool) -> Parsed<Disjunction> {
        if let Some([inner]) = sole(node, Rule::group).map(|group| parts(&group)).as_deref() {
            return self.formula(inner, wanted);
        }
        match node.as_str().trim().to_ascii_lowercase().as_str() {
            "true" => Ok(truth(wanted)),
            "false" => Ok(truth(!wanted)),
            _ => error_at(node, "expected a condition, such as `i < n`"),
        }
    }

    fn exists(&mut self, quantified: &Node<'_>) -> Parsed<Disjunction> {
        let outer = self.scope.len();
        let mut conditions = Vec::new();
        for (index, child) in parts(quantified).iter().enumerate() {
            if child.as_rule() != Rule::binding {
                conditions.push(self.formula(child, true)?);
                continue;
            }
            if index >= MAX_NOTATION_LOCALS {
                return too_many_locals(child);
            }
            let binding = parts(child);
            let local = self.new_local();
            if let Some(definition) = binding.get(1) {
                let value = self.expression(definition)?;
                conditions.push(self.compare(child, &Cases::of(Affine::variable(local)), "=", &value)?);
            }
            self.scope.push((name_of(&binding[0]), local));
        }
        self.scope.truncate(outer);
        self.combine(quantified, true, conditions)
    }

    /// A chain such as `0 <= i, j < n`.
    fn comparison(&mut self, node: &Node<'_>, chain: &[Node<'_>], wanted: bool) -> Parsed<Disjunction> {
        let mut lists: Vec<Vec<Cases>> = Vec::new();
        for list in chain.iter().step_by(2) {
            let members = if list.as_rule() == Rule::list { parts(list) } else { vec![list.clone()] };
            lists.push(members.iter().map(|member| self.expression(member)).collect::<Parsed<_>>()?);
        }
        let mut atoms = Vec::new();
        for (sides, comparator) in lists.windows(2).zip(chain.iter().skip(1).step_by(2)) {
            let comparator = if wanted { comparator.as_str() } else { opposite(comparator.as_str()) };
            for left in &sides[0] {
                for right in &sides[1] {
                    atoms.push(self.compare(node, left, comparator, right)?);
                }
            }
        }
        self.combine(node, wanted, atoms)
    }

    pub fn compare(&mut self, node: &Node<'_>, left: &Cases, comparator: &str, right: &Cases) -> Parsed<Disjunction> {
        let mut pieces = Vec::new();
        for (guard, excess) in self.pairwise(node, left, right, Affine::minus)?.0 {
            // isl reads `j > i/2` as `j >= i/2 + 1`, which is not what it says.
            if !excess.is_integral() && ["<", ">", "!="].contains(&comparator) {
                return error_at(node, "a strict or negated comparison of fractions is ambiguous: use `floor`");
            }
            let alternatives = match comparator {
                ">=" => vec![excess.is_nonnegative()],
                ">" => vec![excess.is_positive()],
                "<=" => vec![excess.negated().is_nonnegative()],
                "<" => vec![excess.negated().is_positive()],
                "!=" => vec![excess.is_positive(), excess.negated().is_positive()],
                _ => vec![excess.is_zero()],
            };
            for row in alternatives {
                pieces.push(self.join(node, &guard, &[row])?);
            }
        }
        Ok(pieces)
    }

    /// Where `all` of the operands hold, or else where any does.
    pub fn combine(
        &mut self,
        node: &Node<'_>,
        all: bool,
        operands: impl IntoIterator<Item = Disjunction>,
    ) -> Parsed<Disjunction> {
        let mut pieces = truth(all);
        for operand in operands {
            check_piece_count(node, if all { pieces.len() * operand.len() } else { pieces.len() + operand.len() })?;
            if !all {
                pieces.extend(operand);
            } else if let [only] = operand.as_slice() {
                for piece in &mut pieces {
                    self.extend(node, piece, only)?;
                }
            } else {
                let products = pieces.iter().flat_map(|piece| operand.iter().map(move |other| (piece, other)));
                pieces = products.map(|(piece, other)| self.join(node, piece, other)).collect::<Parsed<_>>()?;
            }
        }
        Ok(pieces)
    }

    pub fn join(&mut self, node: &Node<'_>, first: &[super::Row], second: &[super::Row]) -> Parsed<Conjunction> {
        let mut joined = Vec::new();
        self.extend(node, &mut joined, first)?;
        self.extend(node, &mut joined, second)?;
        Ok(joined)
    }

    fn extend(&mut self, node: &Node<'_>, piece: &mut Conjunction, rows: &[super::Row]) -> Parsed<()> {
        self.rows_built += 1 + rows.iter().map(|row| row.terms.len().div_ceil(4)).sum::<usize>();
        if piece.len() + rows.len() > MAX_NOTATION_ROWS_PER_PIECE {
            let message =
                format!("the relation is too large: the limit is {MAX_NOTATION_ROWS_PER_PIECE} constraints a piece");
            return error_at(node, message);
        }
        if self.rows_built > MAX_NOTATION_ROWS_BUILT {
            return error_at(node, "the relation is too large once `or`, `!=`, `min` and `max` are multiplied out");
        }
        piece.extend_from_slice(rows);
        Ok(())
    }
}

pub fn check_piece_count(node: &Node<'_>, count: usize) -> Parsed<()> {
    if count > MAX_NOTATION_PIECES {
        return error_at(node, format!("the relation is too large: the limit is {MAX_NOTATION_PIECES} convex pieces"));
    }
    Ok(())
}

pub fn check_local_count(node: &Node<'_>, piece: &Conjunction) -> Parsed<()> {
    let variables = piece.iter().flat_map(|row| row.terms.keys());
    let locals: BTreeSet<&Variable> = variables.filter(|variable| matches!(variable, Variable::Local(_))).collect();
    if locals.len() > MAX_NOTATION_LOCALS {
        return too_many_locals(node);
    }
    Ok(())
}

fn too_many_locals<T>(node: &Node<'_>) -> Parsed<T> {
    error_at(node, format!("too many divisions and existential variables: the limit is {MAX_NOTATION_LOCALS} a piece"))
}

fn opposite(comparator: &str) -> &'static str {
    match comparator {
        ">=" => "<",
        ">" => "<=",
        "<=" => ">",
        "<" => ">=",
        "!=" => "=",
        _ => "!=",
    }
}
