//! Integer expressions as functions of parameters and iterators, with C's conversions.
//!
//! Each method answers `None` for an expression that is not affine, or that has side effects.

use super::{Computation, Known, Lowering, Trust};
use crate::c::library::standard_name;
use crate::c::memory::Root;
use crate::c::syntax::{Expr, ExprKind, IntType, Storage, SymbolId, TypeKind, Visit};
use crate::sets::{Function, Result, Set};

const MAX_PIECES: usize = 16;
const MAX_INLINING_DEPTH: usize = 8;
/// A run-time test is worth having if some sizes in this range pass it.
const ORDINARY_SIZES: std::ops::RangeInclusive<i128> = 8..=4096;

/// Answers `None` from the enclosing method if the value is `None`.
macro_rules! affine {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return Ok(None),
        }
    };
}
pub(super) use affine;

/// `sum` plus `products`, each of two or more factors that are not constant.
#[derive(Clone)]
pub struct Integer {
    pub sum: Function,
    pub products: Vec<Vec<Function>>,
    pub ty: IntType,
    /// Whether C's value is only congruent to this one, modulo the size of the type.
    pub is_modular: bool,
}

/// An integer that does not change within the region.
pub struct Parameter {
    /// Its name in the model.
    pub name: String,
    /// The C that gives its value.
    pub spelling: String,
    pub symbol: SymbolId,
    pub ty: IntType,
    pub(super) key: String,
}

impl Integer {
    pub fn new(sum: Function, ty: IntType) -> Self {
        Self { sum, products: Vec::new(), ty, is_modular: false }
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        let products = self.products.iter().chain(&other.products).cloned().collect();
        Ok(Self { sum: self.sum.add(&other.sum)?, products, ..*self })
    }

    pub fn times(&self, factor: i128) -> Result<Self> {
        let mut products = self.products.clone();
        for product in &mut products {
            product[0] = product[0].times(factor)?;
        }
        Ok(Self { sum: self.sum.times(factor)?, products, ..*self })
    }

    pub fn as_affine(&self) -> Option<&Function> {
        self.products.is_empty().then_some(&self.sum)
    }

    fn as_constant(&self) -> Result<Option<i128>> {
        self.as_affine().map_or(Ok(None), Function::as_constant)
    }

    fn multiply(&self, other: &Self) -> Result<Self> {
        match (self.as_constant()?, other.as_constant()?) {
            (Some(factor), _) => return other.times(factor),
            (_, Some(factor)) => return self.times(factor),
            _ => {}
        }
        let mut total = Self::new(self.sum.like(0)?, self.ty);
        let terms = |value: &Self| Vec::from_iter(value.products.iter().cloned().chain([vec![value.sum.clone()]]));
        for (left, right) in
            terms(self).iter().flat_map(|left| terms(other).into_iter().map(move |right| (left, right)))
        {
            let (mut factors, mut scale) = (Vec::new(), 1);
            for factor in left.iter().chain(&right) {
                match factor.as_constant()? {
                    Some(constant) => scale = constant.saturating_mul(scale),
                    None => factors.push(factor.clone()),
                }
            }
            let term = match factors.len() {
                0 => Self::new(self.sum.like(1)?, self.ty),
                1 => Self::new(factors.remove(0), self.ty),
                _ => Self { products: vec![factors], ..Self::new(self.sum.like(0)?, self.ty) },
            };
            if scale != 0 {
                total = total.plus(&term.times(scale)?)?;
            }
        }
        Ok(total)
    }
}

impl Lowering<'_> {
    pub(super) fn constant(&self, value: i128, ty: IntType) -> Result<Integer> {
        Ok(Integer::new(Function::constant(&self.isl, value)?, ty))
    }

    /// Runs `evaluate`, and keeps its answer only if nothing wrapped around where `reached` holds.
    pub(super) fn settled<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<Option<(T, Set)>>,
    ) -> Result<Option<T>> {
        let (outer, computed) = (std::mem::take(&mut self.wraps), self.out.computations.len());
        let answer = evaluate(self);
        let wraps = std::mem::replace(&mut self.wraps, outer);
        let Some((answer, reached)) = answer? else {
            self.out.computations.truncate(computed);
            return Ok(None);
        };
        for computation in &mut self.out.computations[computed..] {
            computation.runs = computation.runs.intersect(&reached)?;
        }
        let wrapped = wraps.iter().try_fold(reached.emptied()?, |all, wrap| all.union(&wrap.intersect(&reached)?))?;
        if self.rule_out(&wrapped, &ORDINARY_SIZES)? {
            return Ok(Some(answer));
        }
        self.out.computations.truncate(computed);
        Ok(None)
    }

    /// Whether `bad` never holds, or a run-time test that some `sizes` pass can make sure of that.
    pub(super) fn rule_out(&mut self, bad: &Set, sizes: &std::ops::RangeInclusive<i128>) -> Result<bool> {
        if bad.is_empty()? {
            return Ok(true);
        }
        let (mut possible, mut ordinary, mut iterators) = (bad.universe()?, bad.universe()?, bad.parameters()?);
        for parameter in self.out.parameters.iter().filter(|parameter| iterators.contains(&parameter.name)) {
            let value = Function::parameter(&self.isl, &parameter.name)?;
            possible = possible.subtract(&value.outside(&parameter.ty.range())?)?;
            ordinary = ordinary.subtract(&value.outside(sizes)?)?;
        }
        iterators.retain(|name| !self.is_parameter(name));
        if bad.is_disjoint(&possible)? {
            return Ok(true);
        }
        let bad = bad.exists_parameters(&iterators)?.gist(&possible)?;
        let excluded = self.out.excluded.union(&bad)?.coalesce()?;
        let is_testable = self.trust == Trust::Testable && !ordinary.is_subset(&excluded)?;
        if is_testable {
            self.out.excluded = excluded;
        }
        Ok(is_testable)
    }

    pub(super) fn is_parameter(&self, name: &str) -> bool {
        self.out.parameters.iter().any(|parameter| parameter.name == name)
    }

    /// The value itself, not just its class modulo the type's size.
    pub(super) fn exact(&mut self, mut value: Integer) -> Result<Option<Integer>> {
        if std::mem::take(&mut value.is_modular) {
            match value.as_affine() {
                Some(function) => self.wraps.push(function.outside(&value.ty.range())?.intersect(&self.domain)?),
                // Products cannot be checked. At 64 bits, one that wraps is no offset into an object.
                None if value.ty.bits < 64 => return Ok(None),
                None => {}
            }
        }
        Ok(Some(value))
    }

    pub(super) fn convert(&mut self, value: Integer, ty: IntType) -> Result<Option<Integer>> {
        let value = if ty.bits > value.ty.bits { affine!(self.exact(value)?) } else { value };
        let fits = ty.holds(value.ty) || value.as_constant()?.is_some_and(|constant| ty.range().contains(&constant));
        Ok(Some(Integer { ty, is_modular: value.is_modular || !fits, ..value }))
    }

    pub(super) fn function(&mut self, expr: &Expr) -> Result<Option<(Function, IntType)>> {
        let value = affine!(self.integer(expr)?);
        Ok(self.exact(value)?.and_then(|value| Some((value.as_affine()?.clone(), value.ty))))
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        let value = match &expr.kind {
            ExprKind::Group(inner) => self.integer(inner)?,
            ExprKind::Number(text) => {
                self.names.integer_literal(text).map(|(value, ty)| self.constant(value, ty)).transpose()?
            }
            ExprKind::Cast(ty, _, operand) => {
                let (ty, value) = (affine!(ty.as_int()), affine!(self.integer(operand)?));
                self.convert(value, ty)?
            }
            ExprKind::Unary(operator, operand) if operator == "+" || operator == "-" => {
                let (zero, value) = (self.constant(0, IntType::INT)?, affine!(self.integer(operand)?));
                self.arithmetic(operator, zero, value)?
            }
            ExprKind::Binary(operator, left, right)
                if ["+", "-", "*", "/", "%", "<<", ">>", "&"].contains(&operator.as_str()) =>
            {
                let (left, right) = (affine!(self.integer(left)?), affine!(self.integer(right)?));
                self.arithmetic(operator, left, right)?
            }
            ExprKind::Choice(test, if_true, if_false) => self.choice(test, if_true, if_false)?,
            ExprKind::Call(function, arguments) => self.call(function, arguments)?,
            _ if is_condition(expr) => {
                let (holds, one) = (affine!(self.condition(expr)?), Function::constant(&self.isl, 1)?);
                Some(Integer::new(Function::select(&holds, &one, &one.like(0)?)?, IntType::INT))
            }
            _ => self.object(expr)?,
        };
        let value = affine!(value);
        if let (Some(constant), IntType::INT) = (value.as_constant()?, value.ty) {
            self.note_constant_name(expr, constant);
        }
        Ok((value.sum.piece_count()? <= MAX_PIECES && value.products.len() <= MAX_PIECES).then_some(value))
    }

    fn object(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        if let Some(Known::Integer(value)) = expr.as_name().and_then(|symbol| self.known.get(&symbol)) {
            return Ok(Some(value.clone()));
        }
        match self.constant_object(expr)? {
            Some(value) => Ok(Some(value)),
            None => self.parameter(expr),
        }
    }

    /// Both operands in the type that C computes in.
    fn balanced(&mut self, left: Integer, right: Integer) -> Result<Option<(Integer, Integer)>> {
        let ty = left.ty.common(right.ty);
        Ok(self.convert(left, ty)?.zip(self.convert(right, ty)?))
    }

    pub(super) fn arithmetic(&mut self, operator: &str, left: Integer, right: Integer) -> Result<Option<Integer>> {
        let (left, right) = if operator == "<<" || operator == ">>" {
            let bits = affine!(right.as_constant()?.filter(|bits| (0..63).contains(bits)));
            let ty = left.ty.promoted();
            (affine!(self.convert(left, ty)?), self.constant(1 << bits, ty)?)
        } else {
            affine!(self.balanced(left, right)?)
        };
        let ty = left.ty;
        // Signed overflow is undefined, so only unsigned arithmetic may go on from a wrapped value.
        let is_ring = ["+", "-", "*", "<<"].contains(&operator) && !ty.is_signed;
        let (left, right) =
            if is_ring { (left, right) } else { (affine!(self.exact(left)?), affine!(self.exact(right)?)) };
        let value = match operator {
            "+" => left.plus(&right)?,
            "-" => left.plus(&right.times(-1)?)?,
            "*" | "<<" => left.multiply(&right)?,
            _ => {
                return Ok(self
                    .division(operator, affine!(left.as_affine()), affine!(right.as_constant()?))?
                    .map(|value| Integer::new(value, ty)));
            }
        };
        let is_plain_constant = value.as_constant()?.is_some_and(|constant| ty.range().contains(&constant));
        if let Some(function) = value.as_affine().filter(|_| ty.is_signed && !is_plain_constant) {
            self.out.computations.push(Computation { runs: self.domain.clone(), value: function.clone(), ty });
        }
        Ok(Some(Integer { ty, is_modular: is_ring && !is_plain_constant, ..value }))
    }

    fn division(&self, operator: &str, value: &Function, constant: i128) -> Result<Option<Function>> {
        let quotient = || value.truncating_div(constant.abs(), &self.domain);
        Ok(Some(match operator {
            "&" if constant >= 0 && (constant + 1).count_ones() == 1 => value.floor_mod(constant + 1)?,
            // Every compiler that we know of shifts in the sign bit.
            ">>" => value.floor_div(constant)?,
            "/" if constant != 0 => quotient()?.times(constant.signum())?,
            "%" if constant != 0 => value.sub(&quotient()?.times(constant.abs())?)?,
            _ => return Ok(None),
        }))
    }

    /// Runs `evaluate` for the part of the current place where `condition` holds.
    pub(super) fn under<T>(&mut self, condition: &Set, evaluate: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.domain.intersect(condition)?.coalesce()?;
        let outer = std::mem::replace(&mut self.domain, inner);
        let answer = evaluate(self);
        self.domain = outer;
        answer
    }

    fn choice(&mut self, test: &Expr, if_true: &Expr, if_false: &Expr) -> Result<Option<Integer>> {
        let holds = affine!(self.condition(test)?);
        let first = affine!(self.under(&holds, |this| this.function(if_true))?);
        let second = affine!(self.under(&holds.negated()?, |this| this.function(if_false))?);
        let ty = first.1.common(second.1);
        let value = Function::select(&holds, &first.0, &second.0)?;
        Ok(Some(Integer { is_modular: !ty.holds(first.1) || !ty.holds(second.1), ..Integer::new(value, ty) }))
    }

    fn call(&mut self, function: &Expr, arguments: &[Expr]) -> Result<Option<Integer>> {
        if let Some((parameters, result, value)) = &self.names[affine!(function.as_name())].formula {
            return self.inline(parameters, arguments, value, affine!(result.as_int()));
        }
        let name = affine!(standard_name(self.names, function)).to_ascii_lowercase();
        let operands = match (name.as_str(), arguments) {
            // Pluto's `floord` is `floor((double)n / (double)d)`, which is exact for 32 bits.
            ("floor" | "ceil", [quotient]) => match &quotient.bare().kind {
                ExprKind::Binary(operator, left, right) if operator == "/" => {
                    [affine!(inside_double_cast(left)), inside_double_cast(right).unwrap_or(right)]
                }
                _ => return Ok(None),
            },
            ("abs" | "labs", [only]) => [only, only],
            ("min" | "max" | "floord" | "ceild", [left, right]) => [left, right],
            _ => return Ok(None),
        };
        let ((left, left_type), (right, right_type)) =
            (affine!(self.function(operands[0])?), affine!(self.function(operands[1])?));
        let ty = affine!(
            Some(left_type.common(right_type))
                .filter(|ty| ty.is_signed && (ty.bits == 32 || !["floor", "ceil", "abs"].contains(&name.as_str())))
        );
        let divisor = right.as_constant()?.filter(|&divisor| divisor > 0);
        let value = match name.as_str() {
            "min" => left.min(&right)?,
            "max" => left.max(&right)?,
            "abs" | "labs" => left.max(&left.neg()?)?,
            "floor" | "floord" => left.floor_div(affine!(divisor))?,
            _ => left.neg()?.floor_div(affine!(divisor))?.neg()?,
        };
        // A `double` that holds an integer would divide exactly, where an integer truncates.
        let is_double = name == "floor" || name == "ceil";
        Ok((!is_double || !self.is_divided(function)).then(|| Integer::new(value, ty)))
    }

    /// Whether a `/` stands in the same statement or header part as `call`, outside any such call.
    fn is_divided(&self, call: &Expr) -> bool {
        let is_end = |index: &usize| matches!(self.tokens.text(*index), ";" | "{" | "}" | "");
        let start = (0..call.span.start).rfind(is_end).unwrap_or(0);
        let part = start + 1..(call.span.start..).find(is_end).unwrap_or(start);
        let count = |words: &[&str]| part.clone().filter(|&index| words.contains(&self.tokens.text(index))).count();
        count(&["/"]) > count(&["floor", "ceil"])
    }

    fn inline(
        &mut self,
        parameters: &[SymbolId],
        arguments: &[Expr],
        body: &Expr,
        result: IntType,
    ) -> Result<Option<Integer>> {
        let is_closed = Visit::Expr(body).expressions().filter_map(Expr::as_name).all(|symbol| {
            let named = &self.names[symbol];
            parameters.contains(&symbol)
                || matches!(named.storage, Storage::Enumerator(_))
                || matches!(named.ty.kind, TypeKind::Function)
        });
        if !is_closed || parameters.len() != arguments.len() || self.inlining_depth == MAX_INLINING_DEPTH {
            return Ok(None);
        }
        let mut inner = std::collections::BTreeMap::new();
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let (ty, value) = (affine!(self.names[parameter].ty.as_int()), affine!(self.integer(argument)?));
            inner.insert(parameter, Known::Integer(affine!(self.convert(value, ty)?)));
        }
        let outer = std::mem::replace(&mut self.known, inner);
        self.inlining_depth += 1;
        let value = self.integer(body);
        self.inlining_depth -= 1;
        self.known = outer;
        self.convert(affine!(value?), result)
    }

    /// Where `expr` is true.
    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Option<Set>> {
        let holds = match &expr.bare().kind {
            ExprKind::Unary(operator, operand) if operator == "!" => affine!(self.condition(operand)?).negated()?,
            ExprKind::Binary(operator, left, right) if operator == "&&" || operator == "||" => {
                let first = affine!(self.condition(left)?);
                let goes_on = if operator == "&&" { first.clone() } else { first.negated()? };
                let second = affine!(self.under(&goes_on, |this| this.condition(right))?);
                if operator == "&&" { first.intersect(&second)? } else { first.union(&second)? }
            }
            ExprKind::Binary(operator, left, right) if is_condition(expr.bare()) => {
                let (left, right) = (affine!(self.integer(left)?), affine!(self.integer(right)?));
                let (left, right) = affine!(self.balanced(left, right)?);
                let (left, right) = (affine!(self.exact(left)?), affine!(self.exact(right)?));
                let (left, right) = (affine!(left.as_affine()), affine!(right.as_affine()));
                match operator.as_str() {
                    "<" => left.lt(right),
                    ">" => right.lt(left),
                    "<=" => left.le(right),
                    ">=" => right.le(left),
                    "==" => left.eq(right),
                    _ => left.ne(right),
                }?
            }
            _ => {
                let (value, _) = affine!(self.function(expr)?);
                value.ne(&value.like(0)?)?
            }
        };
        let holds = holds.coalesce()?;
        Ok((holds.piece_count()? <= MAX_PIECES).then_some(holds))
    }

    /// An integer object that nothing in the region assigns: `n`, `shape.rows`, `*count`.
    fn parameter(&mut self, expr: &Expr) -> Result<Option<Integer>> {
        let ty = self.names.type_of(expr);
        let (int, is_volatile) = (affine!(ty.as_int()), ty.is_volatile);
        let mut named = Visit::Expr(expr)
            .expressions()
            .filter_map(|inner| if let ExprKind::Name(symbol) = inner.kind { Some(symbol) } else { None });
        let symbol = affine!(named.next().filter(|_| named.next().is_none() && !is_volatile));
        let has_effects = Visit::Expr(expr)
            .expressions()
            .any(|inner| inner.target().is_some() || matches!(inner.kind, ExprKind::Unmodelled(..)));
        if has_effects
            || !self.is_fixed(symbol) && expr.as_name().is_some()
            || self.locals.contains_key(&symbol)
            || self.distrusted.contains(&symbol)
        {
            return Ok(None);
        }
        let key: String = expr.span.clone().map(|index| self.tokens.text(index)).collect();
        let found = self.out.parameters.iter().position(|known| known.symbol == symbol && known.key == key);
        if found.is_none() {
            let place = self.place(expr)?;
            // Generated code may read a parameter where the input did not, so its pointer must be good.
            let is_good = |known: &Parameter| known.symbol == symbol && self.tokens.text(expr.span.end - 2) == "->";
            let is_safe = matches!(place.root, Root::Variable(_))
                || self.unit_depth == 0 && self.domain.negated()?.is_empty()?
                || self.out.parameters.iter().any(is_good);
            if place.root.symbol() != Some(symbol) || place.path.contains(['?', '*']) || !is_safe {
                return Ok(None);
            }
            self.watched.push((place, false));
            let written = self.tokens.exact_extent(&expr.span).map(|range| &self.source.text[range]);
            let spelling = written
                .filter(|text| text.chars().all(|part| part.is_ascii_alphanumeric() || part == '_'))
                .unwrap_or(&key)
                .to_owned();
            let name = self.fresh_name(&key);
            self.out.parameters.push(Parameter { name, spelling, symbol, ty: int, key });
        }
        let name = &self.out.parameters[found.unwrap_or(self.out.parameters.len() - 1)].name;
        Ok(Some(Integer::new(Function::parameter(&self.isl, name)?, int)))
    }

    /// Whether the region neither declares nor assigns the variable.
    pub(super) fn is_fixed(&self, symbol: SymbolId) -> bool {
        let region = self.memory.region;
        let declared = &self.names[symbol];
        let is_declared_inside = region.contains(&declared.position) && declared.storage != Storage::Undeclared;
        !is_declared_inside && !self.memory.usage.is_assigned_in(symbol, region) && !self.distrusted.contains(&symbol)
    }

    /// A name for the model, like `wanted`, that no parameter or enclosing iterator has.
    pub(super) fn fresh_name(&self, wanted: &str) -> String {
        let mut name = super::assemble::identifier(wanted);
        let is_iterator = |name: &str| self.out.iterator_names.contains(name);
        while self.is_parameter(&name) || is_iterator(&name) {
            name.push('_');
        }
        name
    }
}

fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(operator, _) => operator == "!",
        ExprKind::Binary(operator, ..) => ["<", ">", "<=", ">=", "==", "!=", "&&", "||"].contains(&operator.as_str()),
        _ => false,
    }
}

fn inside_double_cast(expr: &Expr) -> Option<&Expr> {
    match &expr.bare().kind {
        ExprKind::Cast(ty, _, operand) if matches!(&ty.kind, TypeKind::Scalar(name) if name == "double") => {
            Some(operand)
        }
        _ => None,
    }
}
