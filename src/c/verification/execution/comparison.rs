//! Chooses the functions and inputs to run, and compares the runs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::calls::object_of;
use super::memory::{Objects, Owner};
use super::value::{ADDRESS_TYPE, Scalar, Value};
use super::{Place, Result, Run, Stop, Trial};
use crate::c::COptions;
use crate::c::parsed::Parsed;
use crate::c::source::readable;
use crate::c::syntax::{Body, Expr, ExprKind, Storage, Symbol, Type, TypeKind, Visit};
use crate::verify::{Counterexample, INITIAL_VALUE, Verdict, hash};

const SIZES: [i128; 11] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 19];
const SEEDS: u64 = 4;
/// Expressions and statements to run for one function, over all trials.
const STEPS: u64 = 4_000_000;

/// Runs the functions that may behave differently. It never proves, unless the tokens are the same.
pub fn compare(before: &Parsed, after: &Parsed, options: &COptions) -> Verdict {
    let (old, new) = (functions(before), functions(after));
    let is_same =
        |name: &&str| new.get(name).is_some_and(|body| before.words(&old[name].span).eq(after.words(&body.span)));
    let has_same_frame = before.words_outside_functions().eq(after.words_outside_functions());
    let is_comparable =
        |name: &&str| new.get(name).is_some_and(|body| parameters(before, old[name]) == parameters(after, body));
    let is_local = has_same_frame && old.keys().all(is_comparable);
    let mut verdict = Verdict::Proved;
    for name in old.keys().filter(|name| !is_local || !is_same(name)) {
        let is_static = old[name].symbol.is_some_and(|id| before.program.names[id].is_static);
        if is_comparable(name) {
            verdict = verdict.and(compare_function([(before, old[name]), (after, new[name])], options));
        } else if !is_static {
            let cause = format!("`{}` is missing, or has other parameters", readable(name));
            verdict = verdict.and(Verdict::Tested { runs: 0, size: 0, cause });
        }
    }
    let cause = match verdict {
        Verdict::Proved if !is_local => "the files differ outside their functions",
        Verdict::Proved if definitions(before) != definitions(after) => "the files define different functions",
        Verdict::Proved if pragmas(before) != pragmas(after) => "the files differ in their pragmas",
        _ => return verdict,
    };
    Verdict::Tested { runs: 0, size: 0, cause: cause.to_owned() }
}

/// The tokens of each function, also of those whose name cannot be read.
fn definitions(file: &Parsed) -> BTreeSet<Vec<&str>> {
    file.program.bodies.iter().map(|body| file.words(&body.span).collect()).collect()
}

/// Each pragma that a compiler may heed, with the function around or after it and the distance to its end.
fn pragmas(file: &Parsed) -> Vec<(&[String], &str, usize)> {
    let is_marker = |words: &[String]| words.first().is_some_and(|word| word == "scop" || word == "endscop");
    let heeded = file.tokens.pragmas.iter().filter(|pragma| !is_marker(&pragma.words));
    heeded
        .map(|pragma| {
            let body = file.program.bodies.iter().find(|body| pragma.position < body.span.end);
            let end = body.map_or(file.tokens.list.len(), |body| body.span.end);
            (pragma.words.as_slice(), body.map_or("", |body| function_name(file, body)), end - pragma.position)
        })
        .collect()
}

fn function_name<'a>(file: &'a Parsed, body: &Body) -> &'a str {
    body.symbol.map_or("", |id| file.program.names[id].name.as_str())
}

fn functions(file: &Parsed) -> BTreeMap<&str, &Body> {
    file.program.bodies.iter().map(|body| (function_name(file, body), body)).collect()
}

fn parameters(file: &Parsed, body: &Body) -> Vec<Option<Scalar>> {
    body.parameters.iter().map(|&id| Scalar::of(&file.program.names[id].ty).ok()).collect()
}

/// Whether a local or a field is `restrict`. Arguments that overlap may then break its promise.
fn has_inner_restrict((file, body): (&Parsed, &Body)) -> bool {
    let names = &file.program.names;
    let is_local = |symbol: &Symbol| {
        symbol.ty.is_restrict && symbol.storage == Storage::Automatic && body.span.contains(&symbol.position)
    };
    let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Member { .. }) && names.type_of(expr).is_restrict;
    names.symbols.iter().any(is_local)
        || body.block.as_ref().is_ok_and(|block| Visit::Stmt(block).expressions().any(is_field))
}

fn compare_function(sides: [(&Parsed, &Body); 2], options: &COptions) -> Verdict {
    let tests_overlap = !options.assumes_no_alias
        && options.temporaries.is_empty()
        && options.live_out.is_none()
        && !has_inner_restrict(sides[0]);
    let (mut runs, mut largest, mut steps, mut obstacle) = (0, 0, STEPS, None);
    let trials = SIZES.into_iter().flat_map(|size| {
        (0..SEEDS + 2 * u64::from(tests_overlap)).map(move |seed| Trial { size, seed, overlaps: seed >= SEEDS })
    });
    for trial in trials {
        let objects = RefCell::new(Objects::default());
        let [mut old, mut new] = sides.map(|(file, _)| Run::new(file, options, trial, &objects, steps));
        let outcome = old.enter(sides[0].1, sides[0]).and_then(|expected| match new.enter(sides[1].1, sides[0]) {
            Ok(found) => difference([&mut old, &mut new], [expected, found]),
            Err(Stop::Undefined(cause)) => {
                let found = format!("{cause}, at line {}", new.file.line_of(new.position));
                Ok(Some(old.counterexample("the run".to_owned(), "a normal end".to_owned(), found)))
            }
            Err(stop) => Err(stop),
        });
        steps = old.steps_left.min(new.steps_left);
        match outcome {
            Ok(Some(counterexample)) => return Verdict::Differs(counterexample),
            Ok(None) => (runs, largest) = (runs + 1, trial.size as i64),
            Err(Stop::OutOfSteps) => {
                obstacle = Some("it is too large to run".to_owned());
                break;
            }
            Err(Stop::Undefined(cause)) => {
                obstacle = obstacle.or(Some(format!("on every input that was tried, {cause}")));
            }
            Err(Stop::Unsupported(construct)) => {
                obstacle = Some(format!("{construct} at line {} cannot be run", old.file.line_of(old.position)));
            }
        }
    }
    let cause = obstacle.filter(|_| runs == 0).unwrap_or_else(|| "two C files are compared by running them".to_owned());
    Verdict::Tested { runs, size: largest, cause }
}

impl Run<'_> {
    /// Calls a function with the arguments that the first file's parameters call for. A static
    /// variable carries values from call to call, so then there are two.
    fn enter(&mut self, body: &Body, (first_file, first): (&Parsed, &Body)) -> Result<Value> {
        let names = &self.file.program.names;
        let mut arguments = Vec::new();
        for (&own, &id) in body.parameters.iter().zip(&first.parameters) {
            let (ty, original) = (&names[own].ty, &first_file.program.names[id]);
            let name = &original.name;
            arguments.push(match Scalar::of(ty) {
                _ if matches!(ty.kind, TypeKind::Record(_)) => {
                    let address = self.objects.borrow_mut().address(name, Owner::Program);
                    self.memory.types.insert(address, (ty.clone(), false));
                    Value::Record(Place { address, ty: ty.clone() })
                }
                Ok(Scalar::Pointer) => self.pointer_argument(name, ty, original.ty.is_restrict),
                Ok(Scalar::Float(bytes)) => Value::Float(self.unknown_float(bytes, hash((name, self.trial.seed)))),
                _ => {
                    self.memory.sizes.insert(name.clone(), self.size_for(name));
                    Value::Int(self.size_for(name), ADDRESS_TYPE)
                }
            });
        }
        if first_file.program.names.symbols.iter().any(|symbol| symbol.storage == Storage::StaticLocal) {
            self.function(body, &arguments)?;
        }
        self.function(body, &arguments).map(|result| self.handed_over(result))
    }

    fn pointer_argument(&mut self, name: &str, ty: &Type, is_restrict: bool) -> Value {
        let mut innermost = ty.element().unwrap_or_default();
        while let Some(element) = innermost.element().filter(|_| innermost.is_array()) {
            innermost = element;
        }
        let shared =
            innermost.value_name().zip(Scalar::of(&innermost).ok()).filter(|_| self.trial.overlaps && !is_restrict);
        let Some((kind, scalar)) = shared else { return self.pointer_to(&format!("*{name}"), ty) };
        let first =
            self.births.keys().find_map(|key| key.strip_prefix(&format!("{kind} *"))).unwrap_or(name).to_owned();
        let count = self.births.entry(format!("{kind} *{first}")).and_modify(|count| *count += 1).or_insert(0);
        let distance = *count as i128 * i128::from(self.trial.seed % 2);
        if first != name {
            self.memory.sizes.insert(format!("{name} - {first}"), distance);
        }
        match self.pointer_to(&format!("*{first}"), ty) {
            Value::Pointer(address, element) => Value::Pointer(address + distance * scalar.bytes(), element),
            other => other,
        }
    }

    fn counterexample(&self, element: String, expected: String, found: String) -> Counterexample {
        let parameters = self.memory.sizes.iter().map(|(name, size)| (readable(name), *size as i64)).collect();
        Counterexample { parameters, element: readable(&element), expected, found, through: None }
    }

    /// The value of a cell, and the write that left it.
    fn content(&mut self, place: &Place) -> Result<(u64, String)> {
        let stored_at = self.memory.cell(place.address).and_then(|cell| cell.stored_at);
        let source =
            stored_at.map_or(INITIAL_VALUE.to_owned(), |at| format!("the write at line {}", self.file.line_of(at)));
        let value = self.load(place)?;
        Ok((self.identity(&value), source))
    }
}

fn difference(runs: [&mut Run<'_>; 2], results: [Value; 2]) -> Result<Option<Counterexample>> {
    for index in 0..runs[0].effects.len().max(runs[1].effects.len()) {
        let effects = runs.each_ref().map(|run| run.effects.get(index));
        if effects[0].map(|own| (&own.callee, own.seen)) != effects[1].map(|own| (&own.callee, own.seen)) {
            let [expected, found] = [0, 1].map(|side| match effects[side] {
                Some(own) => format!("{} at line {}", readable(&own.callee), runs[side].file.line_of(own.position)),
                None => "no effect".to_owned(),
            });
            let element = format!("effect number {}, or what it sees", index + 1);
            return Ok(Some(runs[0].counterexample(element, expected, found)));
        }
    }
    let mut places = BTreeMap::new();
    for (run, result) in runs.iter().zip(&results) {
        let mut objects = run.visible_objects(object_of(result), true);
        objects.extend(object_of(result).filter(|_| matches!(result, Value::Record(_))));
        for object in objects.into_iter().filter(|&object| run.matters(object)) {
            let stored = run.memory.cells_of(object).filter(|(_, cell)| cell.stored_at.is_some());
            places.extend(stored.map(|(address, cell)| (address, cell.ty.clone())));
        }
    }
    // An input depends on its name, which a run knows only of the objects that it has touched.
    for (from, to) in [(0, 1), (1, 0)] {
        for (object, ty) in runs[from].memory.types.clone() {
            runs[to].memory.types.entry(object).or_insert(ty);
        }
    }
    for (address, ty) in places {
        let place = Place { address, ty };
        let (old, new) = (runs[0].content(&place)?, runs[1].content(&place)?);
        if old.0 != new.0 {
            let element = runs[usize::from(old.1 == INITIAL_VALUE)].name_of(address)?;
            let found = if new.1 == INITIAL_VALUE { new.1 } else { format!("another value, from {}", new.1) };
            return Ok(Some(runs[0].counterexample(element, old.1, found)));
        }
    }
    let is_plain = !matches!(results[0], Value::Record(_));
    let differs = is_plain && results[0].identity() != results[1].identity();
    Ok(differs
        .then(|| runs[0].counterexample("the result".to_owned(), "the same value".to_owned(), "another".to_owned())))
}
