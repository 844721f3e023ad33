//! When one access touches all the bytes of another, or finds its address in the same way.
//!
//! A product such as `i * n` is compared factor by factor. That misses some equal addresses, and
//! needs no claim about the lengths of rows.

use std::collections::BTreeSet;

use super::Surveyor;
use crate::c::symbolic::{Address, Atom, ObjectKind, Polynomial, Step, has_same_shape, known};
use crate::c::typed::{ExprKind, Layout, PlaceId};
use crate::sets::{Function, Result, Set};

#[derive(Clone)]
pub enum Key {
    /// The bytes of an access. A bit-field has no layout, nor has an undeclared array's element.
    Bytes(Address, Option<Layout>),
    /// The tokens of a place, and the values that it loads. Where two are equal, finding the one
    /// overflows, or reads through a bad pointer, only if the other does.
    Spelling(String, Vec<Polynomial>),
}

/// One key lies within another where the two sides of each pair are equal.
pub struct Comparison {
    pairs: Vec<[Polynomial; 2]>,
    /// In the last pair, the first side may be greater by up to this many times `alignment`.
    pub slack: i128,
    pub alignment: i128,
    /// Whether it says nothing about the subscripts of inner arrays, which C keeps in bounds.
    pub needs_bounds: bool,
}

impl Comparison {
    fn exact(pairs: Vec<[Polynomial; 2]>) -> Self {
        Self { pairs, slack: 0, alignment: 1, needs_bounds: false }
    }

    /// Where in `runs` it holds, for two accesses of one instance.
    pub fn holds_in(&self, runs: &Set) -> Result<Option<Set>> {
        let mut holds = runs.clone();
        for (index, [own, other]) in self.pairs.iter().enumerate() {
            let excess = known!(own.minus(other));
            if excess.is_zero() {
                continue;
            }
            let excess = known!(excess.to_function(runs.context())?);
            let (zero, slack) = (excess.like(0)?, if index + 1 == self.pairs.len() { self.slack } else { 0 });
            holds = holds.subtract(&excess.outside(&(0..=slack * self.alignment))?)?;
            if slack > 0 && self.alignment > 1 {
                holds = holds.intersect(&excess.floor_mod(self.alignment)?.eq(&zero)?)?;
            }
        }
        Ok((!holds.is_empty()?).then_some(holds))
    }
}

/// The subscripts of `address`, if all are known.
fn subscripts(address: &Address) -> Option<Vec<Polynomial>> {
    let indices = address.path.iter().filter_map(|step| match step {
        Step::Element { index, .. } => Some(index.clone()),
        Step::Field(..) => None,
    });
    address.instance.iter().cloned().map(Some).chain(indices).collect()
}

pub fn is_bounded(step: &Step) -> bool {
    matches!(step, Step::Element { is_bounded: true, .. })
}

/// Whether equal subscripts take both steps equally far.
pub fn are_alike(first: &Step, second: &Step) -> bool {
    match (first, second) {
        (Step::Element { ty, stride, .. }, Step::Element { ty: other_ty, stride: other_stride, .. }) => {
            stride == other_stride && (stride.is_some() || has_same_shape(ty, other_ty))
        }
        _ => first == second,
    }
}

impl Surveyor<'_, '_> {
    /// Whether equal subscripts mean equal memory.
    pub(super) fn is_traced(&self, address: &Address) -> bool {
        self.evaluator.unknowns[address.object].kind != ObjectKind::Untraced && subscripts(address).is_some()
    }

    pub(super) fn layout_of(&self, place: PlaceId) -> Option<Layout> {
        if self.program.bit_field(place).is_some() { None } else { self.program.layout(&self.program[place].ty) }
    }

    /// `address` is that of `place`.
    pub(super) fn location(&self, place: PlaceId, address: &Address) -> Option<Key> {
        self.is_traced(address).then(|| Key::Bytes(address.clone(), self.layout_of(place)))
    }

    pub(super) fn spelling(&mut self, place: PlaceId) -> Result<Option<Key>> {
        let (program, mut objects, mut values) = (self.program, String::new(), Vec::new());
        let mut variables = BTreeSet::new();
        for part in program.place_operands(place).into_iter().flat_map(|operand| program.subexpressions(operand)) {
            let loaded = match program[part].kind {
                ExprKind::Load(loaded) => loaded,
                ExprKind::Assign(..) | ExprKind::Update { .. } => return Ok(None),
                _ => continue,
            };
            if program[part].ty.is_pointer() {
                let address = known!(self.evaluator.pointer(part)?);
                if !self.is_traced(&address) {
                    return Ok(None);
                }
                objects += &format!(" {:?}", address.object);
                values.extend(address.instance.iter().cloned().chain([known!(address.offset(program))]));
            } else {
                values.push(known!(self.evaluator.settled_here(|this| this.integer(part))?).value);
                if program[loaded].as_variable().is_some() {
                    variables.insert(program.place_span(loaded).start);
                }
            }
        }
        // Of an integer variable, only the type and the value matter.
        let word = |index: usize| match program.uses.get(&index) {
            Some(&symbol) if variables.contains(&index) => format!(" @{:?}", program[symbol].ty.kind),
            Some(symbol) => format!(" #{}", symbol.0),
            None => format!(" {}", self.input.tokens.text(index)),
        };
        Ok(Some(Key::Spelling(String::from_iter(program.place_span(place).clone().map(word)) + &objects, values)))
    }

    /// `None` if `wider` cannot hold `own`.
    pub(super) fn compare(&self, own: &Key, wider: &Key) -> Option<Comparison> {
        let paired = |own: &[Polynomial], other: &[Polynomial]| {
            (own.len() == other.len())
                .then(|| Vec::from_iter(own.iter().zip(other).map(|(a, b)| [a.clone(), b.clone()])))
        };
        let ((own, layout), (other, other_layout)) = match (own, wider) {
            (Key::Spelling(shape, values), Key::Spelling(other_shape, others)) if shape == other_shape => {
                return paired(values, others).map(Comparison::exact);
            }
            (Key::Bytes(own, layout), Key::Bytes(other, other_layout)) if own.object == other.object => {
                ((own, layout), (other, other_layout))
            }
            _ => return None,
        };
        let has_fixed_stride = |step: &Step| match step {
            Step::Element { stride: Some(stride), .. } => {
                atoms(stride).all(|atom| self.evaluator.unknowns.is_fixed(atom))
            }
            _ => true,
        };
        let follows = |(step, other): (&Step, &Step)| {
            are_alike(step, other) && has_fixed_stride(step) && (!is_bounded(step) || is_bounded(other))
        };
        if layout == other_layout && own.path.len() == other.path.len() && own.path.iter().zip(&other.path).all(follows)
        {
            return paired(&subscripts(own)?, &subscripts(other)?).map(Comparison::exact);
        }
        let (layout, other_layout) = (layout.as_ref()?, other_layout.as_ref()?);
        if layout.alignment > other_layout.alignment {
            return None;
        }
        let slack = other_layout.size.checked_sub(layout.size)?;
        let mut pairs = paired(&own.instance, &other.instance)?;
        pairs.push([own.offset(self.program)?, other.offset(self.program)?]);
        let alignment = i128::from(layout.alignment.max(1));
        let needs_bounds = own.path.iter().any(is_bounded);
        Some(Comparison { pairs, slack: i128::from(slack) / alignment, alignment, needs_bounds })
    }

    /// Ways to write both sides as affine tuples, for accesses of different instances.
    pub(super) fn tuples(&self, comparison: &Comparison) -> Result<Vec<[Vec<Function>; 2]>> {
        let mut ways = Vec::new();
        for is_greedy in [true, false] {
            let parts = comparison.pairs.iter().map(|pair| self.factored(pair, is_greedy));
            ways.extend(parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat()));
        }
        ways.dedup();
        let side = |way: &[[Polynomial; 2]], side: usize| {
            way.iter().map(|pair| pair[side].to_function(&self.evaluator.isl)).collect::<Result<Option<Vec<_>>>>()
        };
        let mut tuples = Vec::new();
        for way in ways {
            tuples.extend(side(&way, 0)?.zip(side(&way, 1)?).map(<[_; 2]>::from));
        }
        Ok(tuples)
    }

    /// Affine pairs whose being equal makes `pair` equal. The `n` of `i * n + n - 1` counts for a
    /// row if `is_greedy`, and otherwise for a column.
    fn factored(&self, pair: &[Polynomial; 2], is_greedy: bool) -> Option<Vec<[Polynomial; 2]>> {
        let is_fixed = |atom: &Atom| self.evaluator.unknowns.is_fixed(atom);
        let products = || pair.iter().flat_map(Polynomial::terms).map(|term| term.0).filter(|own| own.len() > 1);
        let rank = |atom: &&Atom| (is_fixed(atom), products().filter(|factors| factors.contains(atom)).count());
        let Some(row) = products().flatten().max_by_key(rank) else { return Some(vec![pair.clone()]) };
        let length = Polynomial::term(vec![row.clone()], 1);
        let divided = |whole: &Polynomial| {
            let (mut rows, rest) = whole.divide(&length)?;
            if is_greedy {
                return Some((rows, rest));
            }
            let whole_rows = Polynomial::constant(rows.constant_term());
            rows = rows.minus(&whole_rows)?;
            Some((rows, rest.plus(&whole_rows.multiply(&length)?)?))
        };
        let ((rows, rest), (other_rows, other_rest)) = (divided(&pair[0])?, divided(&pair[1])?);
        let mut parts = Vec::new();
        if !is_fixed(row) {
            if !pair.iter().all(|side| atoms(side).any(|atom| atom == row)) {
                return None;
            }
            parts.push([length.clone(), length]);
        }
        parts.extend(self.factored(&[rows, other_rows], is_greedy)?);
        parts.extend(self.factored(&[rest, other_rest], is_greedy)?);
        Some(parts)
    }
}

pub fn atoms(polynomial: &Polynomial) -> impl Iterator<Item = &Atom> {
    polynomial.terms().flat_map(|(factors, _)| factors)
}
