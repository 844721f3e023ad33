//! Takes a number of elements apart into the dimensions with which a function subscripts an array.
//!
//! Any order of the factors counts the same elements, so the choice bears only on what Polly can model.

use std::collections::BTreeSet;

use crate::limits::MAX_PRODUCT_STEPS;
use crate::llvm::ir::Writer;
use crate::llvm::ir::pointers::{Roots, bytes_of};
use crate::llvm::ir::{Function, Instruction};

#[derive(Clone, Copy)]
pub struct Factor<'a> {
    pub value: &'a str,
    pub ty: &'a str,
    /// How it gets the type of its product, if it is narrower. Either will do where it is not negative.
    extension: Option<&'a str>,
}

/// If no factor is negative, and the true product fits its type, then that is its value.
#[derive(Clone)]
pub struct Product<'a> {
    pub constant: u64,
    pub factors: Vec<Factor<'a>>,
    /// Whether the true product is sure to fit, if no factor is negative.
    pub is_exact: bool,
}

impl<'a> Factor<'a> {
    pub fn new(ty: &'a str, value: &'a str) -> Self {
        Self { value, ty, extension: None }
    }

    /// The operand of `instruction`, if that widens one to this.
    fn narrowed(self, instruction: &Instruction<'a>) -> Option<Self> {
        instruction.extended().map(|(ty, value)| Self { value, ty, extension: Some(instruction.opcode()) })
    }
}

impl<'a> Product<'a> {
    pub fn of(function: &Function<'a>, whole: Factor<'a>) -> Option<Self> {
        let (mut product, mut pending) = (Self { constant: 1, factors: Vec::new(), is_exact: true }, vec![whole]);
        for _ in 0..MAX_PRODUCT_STEPS {
            let Some(factor) = pending.pop() else { return Some(product) };
            let Some((_, definition)) = function.definition(factor.value) else {
                match factor.value.parse::<i64>() {
                    Ok(number) => product.scale(number.try_into().ok()?)?,
                    Err(_) if factor.value.starts_with('%') => product.factors.push(factor),
                    Err(_) => return None,
                }
                continue;
            };
            let is_whole = match factor.extension {
                Some("sext") => definition.tokens.contains(&"nsw"),
                Some(_) => definition.cannot_wrap(),
                None => true,
            };
            match (definition.opcode(), definition.binary()) {
                ("mul", Some((_, operands))) if is_whole => {
                    pending.extend(operands.map(|value| Factor { value, ..factor }))
                }
                ("shl", Some((_, [value, shift]))) if is_whole && !shift.starts_with('%') => {
                    product.scale(1_u64.checked_shl(shift.parse().ok()?)?)?;
                    pending.push(Factor { value, ..factor });
                }
                _ => {
                    match factor.narrowed(definition) {
                        Some(narrow) => pending.push(narrow),
                        None => product.factors.push(factor),
                    }
                    continue;
                }
            }
            product.is_exact &= definition.tokens.contains(&"nsw");
        }
        None
    }

    /// The comparisons under which no factor is below `least`, and the true product fits the type `ty`, also as the
    /// bytes of elements of this `size`.
    pub fn limits(&self, least: u64, size: u64, ty: &str) -> Vec<String> {
        let bits = |ty: &str| ty[1..].parse::<u32>().unwrap_or_default();
        let free = bits(ty).min(u64::BITS).saturating_sub(2 + self.constant.saturating_mul(size).ilog2());
        let mut limits = Vec::new();
        for Factor { value, ty, .. } in &self.factors {
            let share = free / self.factors.len() as u32;
            limits.push(format!("icmp sge {ty} {value}, {least}"));
            if !self.is_exact && share + 1 < bits(ty) {
                limits.push(format!("icmp slt {ty} {value}, {}", 1_u64 << share));
            }
        }
        limits
    }

    fn scale(&mut self, number: u64) -> Option<()> {
        self.constant = self.constant.checked_mul(number).filter(|&own| own > 0 && i64::try_from(own).is_ok())?;
        Some(())
    }
}

/// By how many bytes the addresses of an array move with each trip of a loop.
pub struct Strides<'a>(Vec<Product<'a>>);

impl<'a> Strides<'a> {
    /// Those of all loads and stores that may reach one of the `roots`.
    pub fn of(function: &Function<'a>, roots: &Roots) -> Self {
        let mut strides = Self(Vec::new());
        for access in function.instructions().filter(|own| own.is_load_or_store()) {
            if !function.roots(access.field(1)).is_disjoint(roots) {
                strides.add_address(function, access);
            }
        }
        strides
    }

    fn add_address(&mut self, function: &Function<'a>, access: &Instruction<'a>) {
        for step in function.address_steps(access).take(MAX_PRODUCT_STEPS) {
            let mut ty = step.stepped_type();
            for index in &step.fields()[2..] {
                if let (&&[width, value], Some(constant)) = (index, bytes_of(ty)) {
                    let scale = Product { constant, factors: Vec::new(), is_exact: true };
                    self.add_index(function, Factor::new(width, value), scale);
                }
                let ["[", _, "x", element @ .., "]"] = ty else { break };
                ty = element;
            }
        }
    }

    fn add_index(&mut self, function: &Function<'a>, index: Factor<'a>, scale: Product<'a>) {
        let mut pending = vec![(index, scale)];
        for _ in 0..MAX_PRODUCT_STEPS {
            let Some((term, mut scale)) = pending.pop() else { return };
            let Some(own) = Product::of(function, term).filter(|own| scale.scale(own.constant).is_some()) else {
                continue;
            };
            let (varying, fixed): (Vec<_>, Vec<_>) =
                own.factors.into_iter().partition(|own| function.varies(own.value));
            let [varying] = varying[..] else { continue };
            scale.factors.extend(fixed);
            let sum = function.definition(varying.value).filter(|(_, own)| ["add", "sub"].contains(&own.opcode()));
            match sum.and_then(|(_, sum)| sum.binary()) {
                Some((_, terms)) => pending.extend(terms.map(|value| (Factor { value, ..varying }, scale.clone()))),
                None => self.0.push(scale),
            }
        }
    }

    fn spellings(&self, value: &str) -> impl Iterator<Item = &Factor<'a>> {
        self.0.iter().flat_map(|stride| &stride.factors).filter(move |own| own.value == value)
    }

    pub fn has(&self, factor: &Factor<'_>) -> bool {
        self.spellings(factor.value).next().is_some()
    }

    /// Writes the dimensions of `count` elements of this size, as values of the type `ty`, outermost first.
    pub fn dimensions(&self, writer: &mut Writer, count: &Product<'a>, bytes: u64, ty: &str) -> Vec<String> {
        let (mut lengths, mut row) = (Vec::new(), 1);
        let constant = self.0.iter().filter(|own| own.factors.is_empty() && own.constant.is_multiple_of(bytes));
        for stride in BTreeSet::from_iter(constant.map(|own| own.constant / bytes)) {
            if stride > row && stride.is_multiple_of(row) && count.constant.is_multiple_of(stride) {
                lengths.push((stride / row).to_string());
                row = stride;
            }
        }
        // The length of an inner dimension is in the strides of all outer ones.
        let mut factors = count.factors.clone();
        factors.sort_by_key(|factor| std::cmp::Reverse(self.spellings(factor.value).count()));
        let inner = factors.iter().filter(|factor| self.has(factor)).count().min(factors.len().saturating_sub(1));
        let mut outermost = (count.constant / row).to_string();
        for (position, factor) in factors.iter().enumerate() {
            // Polly takes a `zext` and a `sext` of one value for two sizes.
            let extension = self.spellings(factor.value).find_map(|own| own.extension).or(factor.extension);
            let wide = match extension {
                Some(extension) if factor.ty != ty => {
                    writer.value(&format!("{extension} {} {} to {ty}", factor.ty, factor.value))
                }
                _ => factor.value.to_owned(),
            };
            if position < inner {
                lengths.push(wide);
            } else {
                outermost = writer.value(&format!("mul nuw nsw {ty} {wide}, {outermost}"));
            }
        }
        lengths.push(outermost);
        lengths.reverse();
        lengths
    }
}
