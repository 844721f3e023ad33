//! The run-time test for what an optimistic model takes for granted.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::Binding;
use super::{Emitter, refusal};
use crate::c::assemble::{Assembly, Reach};
use crate::c::facts::SymbolUse;
use crate::c::input::Input;
use crate::c::lower::{PointerSpelling, Speller};
use crate::c::symbolic::{ObjectId, ObjectKind, Polynomial};
use crate::c::typed::{Storage, Symbol, Type};
use crate::sets::{Function, Result, Set};

/// Without it, compilers take a long test to fail, and do not optimize what follows.
pub const LIKELY: &str = "SCOPTRIM_LIKELY";

/// The lines that define `LIKELY`.
pub fn likely_definition() -> String {
    format!(
        "#ifdef __GNUC__\n#define {LIKELY}(test) __builtin_expect(test, 1)\n#else\n#define {LIKELY}(test) (test)\n#endif\n"
    )
}

impl Input<'_> {
    /// Whether the file has no use of its own for the name `LIKELY`.
    pub fn can_mark_likely(self) -> bool {
        self.defines_likely() || !self.source.text.contains(LIKELY) && !self.tokens.is_taken(LIKELY)
    }

    /// Whether an earlier run has defined it.
    pub fn defines_likely(self) -> bool {
        let definition = likely_definition();
        self.source.text.contains(&definition) || self.source.text.contains(&definition.replace('\n', "\r\n"))
    }
}

/// Conditions that all hold if the model is right: the sizes are not excluded, and the objects of each
/// pair are apart. They are to stand before the region's statement number `first`, and name these symbols.
pub fn run_time_tests(
    input: Input<'_>,
    assembly: &Assembly<'_>,
    first: usize,
) -> Result<(Vec<String>, Vec<SymbolUse>)> {
    let (lowered, pairs) = (&assembly.lowered, &assembly.assumed_apart);
    let environment =
        lowered.nodes.get(first).and_then(|node| node.environment).ok_or_else(|| refusal("no test can stand there"))?;
    let (speller, mut emitter) = (lowered.speller_before(input, environment), Emitter::new(input, lowered));
    (emitter.environment, emitter.spellings) = (environment, speller.parameters());
    emitter.constant_names = emitter.constant_names_at(&lowered.environments[environment].span);
    let known = emitter.known_at_entry()?;
    let mut tests = Vec::from_iter(emitter.test(&known.subtract(&lowered.evaluator.assumptions.excluded)?, &known)?);
    let mut extents = BTreeMap::new();
    for object in BTreeSet::from_iter(pairs.iter().flat_map(|&(first, second)| [first, second])) {
        let own = emitter.extents(&speller, object, &assembly.reaches[&object], &known)?;
        tests.extend(emitter.tests_against_wrapping(object, &assembly.reaches[&object], &own, &known)?);
        extents.insert(object, own);
    }
    for (first, second) in pairs {
        for [first_start, first_end] in &extents[first] {
            let apart = |[start, end]: &[String; 2]| format!("{first_end} <= {start} ||\n {end} <= {first_start}");
            tests.extend(extents[second].iter().map(apart));
        }
    }
    Ok((tests, emitter.mentions))
}

impl Emitter<'_> {
    /// The first address of each range that the region touches in `object`, and the one past its last.
    /// Where it touches none, they are arbitrary.
    fn extents(
        &mut self,
        speller: &Speller<'_, '_>,
        object: ObjectId,
        reaches: &[Reach],
        known: &Set,
    ) -> Result<Vec<[String; 2]>> {
        let unseen = || {
            refusal(&format!(
                "`{}` cannot be named where the test stands",
                self.lowered.evaluator.unknowns[object].label
            ))
        };
        if let ObjectKind::Variable(symbol) = self.lowered.evaluator.unknowns[object].kind {
            if !speller.is_visible(symbol) {
                return Err(unseen());
            }
            let name = &self.program[symbol].name;
            self.mentions.push((symbol, None));
            let cast = self.address_cast();
            return Ok(vec![[format!("{cast}&{name}"), format!("{cast}&{name} + sizeof {name}")]]);
        }
        let (pointer, mut extents) = (speller.pointer(object).ok_or_else(unseen)?, Vec::new());
        self.mentions.extend(pointer.symbols.iter().map(|&symbol| (symbol, None)));
        for Reach { stride, rows } in reaches {
            let rows = rows.intersect_params(&known.params()?)?;
            if !rows.is_empty()? {
                let last = rows.extreme(0, true)?;
                let ends = [rows.extreme(0, false)?, last.add(&last.like(1)?)?];
                extents.push([
                    self.address(&pointer, &ends[0], stride, known)?,
                    self.address(&pointer, &ends[1], stride, known)?,
                ]);
            }
        }
        Ok(extents)
    }

    /// Where data may end a loop or skip an access, the ranges need not exist, and their addresses may wrap around.
    fn tests_against_wrapping(
        &mut self,
        object: ObjectId,
        reaches: &[Reach],
        extents: &[[String; 2]],
        known: &Set,
    ) -> Result<Vec<String>> {
        let (lowered, evaluator) = (self.lowered, &self.lowered.evaluator);
        let touches_all = lowered.stretches.is_empty() && !lowered.units.iter().any(|unit| unit.calls || unit.exits);
        if touches_all || matches!(evaluator.unknowns[object].kind, ObjectKind::Variable(_)) {
            return Ok(Vec::new());
        }
        let difference = self.program.target.difference_type();
        let (mut huge, mut may_wrap) = (known.emptied()?, difference.bits < 64);
        for Reach { stride, rows } in reaches {
            let rows = rows.intersect_params(&known.params()?)?;
            if rows.is_empty()? {
                continue;
            }
            for row in [rows.extreme(0, false)?, rows.extreme(0, true)?] {
                let domain = row.domain()?;
                let bytes = Polynomial::of(&row, &domain)?.and_then(|row| row.multiply(stride));
                let risk = bytes
                    .map(|bytes| evaluator.where_it_may_pass(&bytes, *difference.range().end()))
                    .transpose()?
                    .flatten();
                huge = huge.union(&risk.ok_or_else(|| refusal("an address may wrap around"))?.intersect(&domain)?)?;
                may_wrap |= !evaluator.never(&row.lt(&row.like(0)?)?)?;
            }
        }
        // Compilers warn about a test of what a type implies.
        let known = &known.intersect(&evaluator.parameters_within(&huge.parameters()?, None)?)?;
        let size_test = if evaluator.never(&huge)? { None } else { self.test(&known.subtract(&huge)?, known)? };
        let mut tests = Vec::from_iter(size_test);
        if may_wrap {
            tests.extend(extents.iter().map(|[start, end]| format!("{start} <= {end}")));
        }
        Ok(tests)
    }

    /// To a type in which address arithmetic wraps, instead of being undefined.
    fn address_cast(&self) -> String {
        let target = &self.program.target;
        let pointer = self.program.size_of(&Type::pointer_to(target.byte()));
        if pointer == self.program.size_of(&Type::int(target.size_type())) {
            self.size_cast()
        } else {
            "(__UINTPTR_TYPE__)".to_owned()
        }
    }

    /// To `size_t`, by that name where it is declared: not every compiler has the macro.
    pub(super) fn size_cast(&self) -> String {
        let (program, function) = (self.program, &self.facts.body.span);
        let is_size_type = |own: &Symbol| {
            own.storage == Storage::Typedef
                && own.scope.end > function.start
                && own.position < function.start
                && own.ty.as_int() == Some(program.target.size_type())
        };
        let is_declared = program.symbols_called("size_t").any(|(_, own)| is_size_type(own))
            && self.facts.locals_called("size_t").next().is_none()
            && self.tokens.directives_on("size_t").next().is_none();
        if is_declared { "(size_t)" } else { "(__SIZE_TYPE__)" }.to_owned()
    }

    fn address(
        &mut self,
        pointer: &PointerSpelling,
        row: &Function,
        stride: &Polynomial,
        known: &Set,
    ) -> Result<String> {
        let (name, element) = (&pointer.text, self.sized_element(&pointer.ty));
        let element_size = element.map(|ty| self.lowered.evaluator.known_size_of(ty));
        let cast = &self.address_cast();
        let mut address = format!("{cast}{name}");
        if !pointer.offset.is_zero() {
            address +=
                &format!(" - {}", self.product(cast, &row.like(1)?, &pointer.offset, known)?.unwrap_or_default());
        }
        let distance = match element_size.flatten().and_then(|size| stride.divide_exactly(&size)) {
            Some(elements) if let Some(elements) = elements.to_function(known.context())? => {
                let factors = [self.function(&elements, known)?, self.function(row, known)?];
                let shown = factors.iter().enumerate().filter(|(position, own)| *position == 1 || own.text != "1");
                let product = String::from_iter(shown.map(|(_, own)| format!(" * {}", own.operand(Binding::Atom))));
                (factors[1].text != "0").then(|| format!("sizeof *{name}{product}"))
            }
            _ => self.product(cast, row, stride, known)?,
        };
        Ok(distance.map_or(address.clone(), |distance| format!("{address} + {distance}")))
    }
}
