//! Chooses the functions and inputs to run, and compares the runs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::{Discriminant, discriminant};

use super::entries::Entries;
use super::objects::Objects;
use super::observation::{Effect, objects_in};
use super::value::Value;
use super::{Result, Run, Setting, Side, Stop, Trial};
use crate::c::COptions;
use crate::c::parsed::Parsed;
use crate::c::source::readable;
use crate::c::typed::{Body, Program, Storage, SymbolId, Type, TypeKind};
use crate::limits::MAX_EXECUTION_STEPS;
use crate::verify::{Counterexample, INITIAL_VALUE, Verdict};

const SIZES: [i128; 11] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 19];
const SEEDS: u64 = 4;

/// Runs the functions that may behave differently. It never proves, unless the tokens are the same.
pub fn compare(before: &Parsed, after: &Parsed, options: &COptions) -> Verdict {
    let sides = [before, after].map(|file| Side { file, program: &file.program });
    // A name may be a fragment's counter in only one file, as when its loop has gone. It is one in both.
    let counters = BTreeSet::from_iter(sides.iter().flat_map(|side| side.program.undeclared_counters()));
    let retyped = sides.map(|side| side.program.with_counters(&side.file.tokens, &counters));
    let [before, after] =
        [0, 1].map(|at| Side { program: retyped[at].as_ref().unwrap_or(sides[at].program), ..sides[at] });
    compare_files(before, after, options)
}

fn compare_files(before: Side<'_>, after: Side<'_>, options: &COptions) -> Verdict {
    let (old, new) = (functions(before), functions(after));
    let is_same = |name: &&str| {
        new.get(name).is_some_and(|body| before.file.words(&old[name].span).eq(after.file.words(&body.span)))
    };
    let has_same_frame = before.file.words_outside_functions().eq(after.file.words_outside_functions());
    let is_comparable =
        |name: &&str| new.get(name).is_some_and(|body| parameters(before, old[name]) == parameters(after, body));
    let is_local = has_same_frame && old.keys().all(is_comparable);
    let mut verdict = Verdict::Proved;
    let setting = Setting { options, entries: &Entries::of(before, options) };
    let both = |name: &str| [(before, old[name]), (after, new[name])];
    for name in &setting.entries.leading_to(old.keys().copied().filter(|name| !is_local || !is_same(name))) {
        let is_static = old[name].symbol.is_some_and(|id| before.program[id].is_static);
        if is_comparable(name) {
            let readers = Vec::from_iter(setting.entries.readers_after(name).filter(is_comparable).map(both));
            verdict = verdict.and(compare_function(both(name), &readers, setting));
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
fn definitions(side: Side<'_>) -> BTreeSet<Vec<&str>> {
    side.program.bodies.iter().map(|body| side.file.words(&body.span).collect()).collect()
}

/// Each pragma that a compiler may heed, with the function around or after it and the distance to its end.
fn pragmas(Side { file, program }: Side<'_>) -> Vec<(&[String], &str, usize)> {
    let is_marker = |words: &[String]| words.first().is_some_and(|word| word == "scop" || word == "endscop");
    let heeded = file.tokens.pragmas.iter().filter(|pragma| !is_marker(&pragma.words));
    heeded
        .map(|pragma| {
            let body = program.bodies.iter().find(|body| pragma.position < body.span.end);
            let end = body.map_or(file.tokens.list.len(), |body| body.span.end);
            (pragma.words.as_slice(), body.map_or("", |body| &body.name), end - pragma.position)
        })
        .collect()
}

fn functions(side: Side<'_>) -> BTreeMap<&str, &Body> {
    side.program.bodies.iter().map(|body| (body.name.as_str(), body)).collect()
}

/// What two files can have in common of each parameter's type: its kind, and all of it for a number.
fn parameters<'a>(side: Side<'a>, body: &Body) -> Vec<(Discriminant<TypeKind>, Option<&'a TypeKind>)> {
    let types = body.parameters.iter().map(|&id| &side.program[id].ty);
    types.map(|ty| (discriminant(&ty.kind), ty.is_arithmetic().then_some(&ty.kind))).collect()
}

/// Whether a local, a field or a callee's parameter is `restrict`. Arguments that overlap may then break its promise.
fn has_inner_restrict(program: &Program, entry: &Body) -> bool {
    let is_restrict = |ty: &Type| program.has_part(ty, &|part| part.is_restrict);
    let has_it = |id: SymbolId| {
        let ty = &program[id].ty;
        let is_argument = entry.parameters.contains(&id) && !ty.is_aggregate();
        !is_argument && is_restrict(ty) || ty.element().is_some_and(is_restrict)
    };
    let mut unseen = HashMap::<_, _>::from_iter(program.bodies.iter().filter_map(|body| Some((body.symbol?, body))));
    let mut pending = vec![entry];
    while let Some(body) = pending.pop() {
        for (_, &symbol) in program.uses.range(body.span.clone()) {
            if has_it(symbol) {
                return true;
            }
            pending.extend(unseen.remove(&symbol));
        }
    }
    false
}

/// A function in both files.
type Pair<'a> = [(Side<'a>, &'a Body); 2];

/// The `readers` may show what the function leaves in private variables.
fn compare_function(sides: Pair<'_>, readers: &[Pair<'_>], setting: Setting<'_>) -> Verdict {
    let options = setting.options;
    let tests_overlap = !options.assumes_no_alias
        && options.temporaries.is_empty()
        && options.live_out.is_none()
        && !has_inner_restrict(sides[0].0.program, sides[0].1);
    let (mut runs, mut largest, mut steps, mut obstacle) = (0, 0, MAX_EXECUTION_STEPS, None);
    let trials = SIZES.into_iter().flat_map(|size| {
        (0..SEEDS + 2 * u64::from(tests_overlap)).map(move |seed| Trial { size, seed, overlaps: seed >= SEEDS })
    });
    let mut depends_on_size = false;
    for trial in trials {
        if trial.size > SIZES[0] && !depends_on_size {
            // The other sizes would give the same runs.
            largest = if runs > 0 { SIZES[SIZES.len() - 1] as i64 } else { 0 };
            break;
        }
        let objects = RefCell::new(Objects::default());
        let [mut old, mut new] = sides.map(|(side, _)| Run::new(side, setting, trial, &objects, steps));
        let outcome =
            old.enter_among(0, sides, readers).and_then(|expected| match new.enter_among(1, sides, readers) {
                Ok(found) => difference([&mut old, &mut new], [expected, found]),
                Err(Stop::Undefined(cause)) => {
                    let found = format!("{cause}, at line {}", new.file.line_of(new.position));
                    Ok(Some(old.counterexample("the run".to_owned(), "a normal end".to_owned(), found)))
                }
                Err(stop) => Err(stop),
            });
        steps = old.steps_left.min(new.steps_left);
        depends_on_size |= old.depends_on_size.get() || new.depends_on_size.get();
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

impl<'a> Run<'a> {
    /// Runs the function of one `side`. A static variable carries values from call to call, so then there are two,
    /// with the `readers` between them.
    fn enter_among(&mut self, side: usize, function: Pair<'a>, readers: &[Pair<'a>]) -> Result<Value> {
        let has_static_local =
            function[0].0.program.symbols.iter().any(|symbol| symbol.storage == Storage::StaticLocal);
        let arguments = self.arguments_for(side, function)?;
        if has_static_local || !self.private_objects.is_empty() {
            self.function(function[side].1, &arguments)?;
        }
        for &reader in readers {
            let (body, arguments) = (reader[side].1, self.arguments_for(side, reader)?);
            let result = self.function(body, &arguments)?;
            let view = self.view(&self.visible_objects(objects_in(&result), true))?;
            let description = format!("a later call of {}", body.name);
            self.effects.push(Effect { description, position: body.span.start, operands: vec![result], view });
        }
        self.function(function[side].1, &arguments)
    }

    /// Those that the first file's parameters call for.
    fn arguments_for(&mut self, side: usize, function: Pair<'a>) -> Result<Vec<Value>> {
        let (program, (first_side, first)) = (self.program, function[0]);
        let pairs = function[side].1.parameters.iter().zip(&first.parameters);
        pairs.map(|(&own, &original)| self.argument(&program[own].ty, &first_side.program[original])).collect()
    }

    fn counterexample(&self, element: String, expected: String, found: String) -> Counterexample {
        let parameters = self.memory.sizes.iter().map(|(name, size)| (readable(name), *size as i64)).collect();
        Counterexample { parameters, element: readable(&element), expected, found, through: None }
    }

    fn source(&self, stored_at: Option<usize>) -> String {
        stored_at.map_or(INITIAL_VALUE.to_owned(), |at| format!("the write at line {}", self.file.line_of(at)))
    }

    fn is_same_effect(&self, old: &Effect, new: &Effect) -> bool {
        (&old.description, old.operands.len()) == (&new.description, new.operands.len())
            && old.operands.iter().zip(&new.operands).all(|(old, new)| self.is_same_value(old, new))
            && self.mismatch([&old.view, &new.view]).is_none()
    }
}

/// The first effect in which the runs differ.
fn different_effect(runs: [&Run<'_>; 2]) -> Option<Counterexample> {
    let effects = |index: usize| runs.map(|run| run.effects.get(index));
    let index = (0..runs[0].effects.len().max(runs[1].effects.len()))
        .find(|&index| !matches!(effects(index), [Some(old), Some(new)] if runs[0].is_same_effect(old, new)))?;
    let [expected, found] = [0, 1].map(|side| match effects(index)[side] {
        Some(own) => format!("{} at line {}", readable(&own.description), runs[side].file.line_of(own.position)),
        None => "no effect".to_owned(),
    });
    Some(runs[0].counterexample(format!("effect number {}, or what it sees", index + 1), expected, found))
}

fn difference<'a>([old, new]: [&mut Run<'a>; 2], results: [Value; 2]) -> Result<Option<Counterexample>> {
    if let Some(found) = different_effect([old, new]) {
        return Ok(Some(found));
    }
    let old_view = old.view(&old.visible_objects(objects_in(&results[0]), true))?;
    let new_view = new.view(&new.visible_objects(objects_in(&results[1]), true))?;
    if let Some([(old_address, old_write), (new_address, new_write)]) = old.mismatch([&old_view, &new_view]) {
        let element = if old_write.is_some() { old.name_of(old_address) } else { new.name_of(new_address) };
        let prefix = if new_write.is_some() { "another value, from " } else { "" };
        return Ok(Some(old.counterexample(
            element,
            old.source(old_write),
            format!("{prefix}{}", new.source(new_write)),
        )));
    }
    let differs = !old.is_same_value(&results[0], &results[1]);
    Ok(differs.then(|| old.counterexample("the result".to_owned(), "the same value".to_owned(), "another".to_owned())))
}
