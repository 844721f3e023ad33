//! Simplifies all the functions of a file, guards them, and keeps only a result that the compiler accepts.

use super::call_graph::{CallGraph, Internals, Part};
use super::calls;
use super::configuration::{Guards, Writer, top_of_file};
use super::drafts::{Draft, Keep, drafts};
use super::emit::{LIKELY, likely_definition};
use super::input::Input;
use super::replacement::{self, Replacement};
use super::rewrite;
use super::source::Span;
use super::vetting::{self, Objection};
use crate::Error;

pub struct Edited<T> {
    /// With the marks that the checker goes by.
    pub text: String,
    pub regions: Vec<T>,
    pub guards: Guards,
    /// The functions that change, and those on which a change rests.
    pub functions: Vec<Span>,
}

pub fn edit_compilably<T>(input: Input<'_>, keep: Keep<'_, T>) -> Result<Edited<T>, Error> {
    let judge =
        |edited: &Edited<T>| vetting::objection(input, &edited.functions, &rewrite::without_marks(&edited.text).0);
    let mut edited = edit(input, Guards::default, keep)?;
    let mut objection = judge(&edited);
    // The guards may be what the compiler refuses.
    if matches!(objection, Some(Objection::WouldNotCompile)) && edited.guards.is_in_use {
        edited = edit(input, Guards::impossible, keep)?;
        objection = judge(&edited);
    }
    let Some(objection) = objection else { return Ok(edited) };
    let mut regions = Vec::new();
    for body in &input.program.bodies {
        let left = rewrite::left_alone(input, body, body.span.start, &objection.to_string())?;
        regions.extend(left.into_iter().filter_map(&mut *keep));
    }
    Ok(Edited { text: input.source.text.clone(), regions, guards: Guards::default(), functions: Vec::new() })
}

/// Follows calls where all functions are read, unless one that others rest on has to stay as it is.
fn edit<T>(input: Input<'_>, new_guards: fn() -> Guards, keep: Keep<'_, T>) -> Result<Edited<T>, Error> {
    let Input { tokens, program, options, .. } = input;
    let is_whole_unit = input.marked.is_empty() && program.bodies.iter().all(|body| !body.is_fragment);
    let wanted = if is_whole_unit && options.screens {
        calls::picked_functions(program, options)
    } else {
        (0..program.bodies.len()).collect()
    };
    let parts = &Part::split(program, &wanted);
    if is_whole_unit {
        // Another file may include a header, and then use anything in it.
        let internals =
            if input.compiler.is_for_header() { Internals::default() } else { Internals::of(tokens, program) };
        let link = |part: &Part| CallGraph::linked(tokens, program, options, part, &internals);
        if let Some(edited) = join(input, drafts(input, parts, link, keep)?, new_guards(), keep)? {
            return Ok(edited);
        }
    }
    let drafts = drafts(input, parts, |part| CallGraph::unlinked(tokens, program, options, part), keep)?;
    Ok(join(input, drafts, new_guards(), keep)?.expect("no function of these graphs is tied to another"))
}

/// `None` if a function cannot be written as the others expect.
fn join<T>(
    input: Input<'_>,
    drafts: Vec<Draft<T>>,
    mut guards: Guards,
    keep: Keep<'_, T>,
) -> Result<Option<Edited<T>>, Error> {
    let rests_on_all = drafts.iter().any(|draft| draft.is_tied && draft.changes());
    let (mut replacements, mut regions, mut functions) = (Vec::<Replacement>::new(), Vec::new(), Vec::new());
    let (bodies, mut writer) = (&input.program.bodies, Writer::new(input, &mut guards));
    for (index, (body, draft)) in bodies.iter().zip(drafts).enumerate() {
        let is_relied_on = draft.changes() || rests_on_all && (draft.is_tied || draft.is_called);
        let covers_file_scope = rests_on_all && index + 1 == bodies.len();
        let guard = if is_relied_on || rests_on_all { writer.after(body, covers_file_scope) } else { Ok(None) };
        if rests_on_all && (guard.is_err() || draft.is_tied && draft.replacements.is_err()) {
            return Ok(None);
        }
        let guard = guard.map_err(|error| (body.span.start, error.message().to_owned()));
        match draft.replacements.and_then(|own| guard.clone().map(|_| own)) {
            Ok(own) => {
                functions.extend(is_relied_on.then(|| body.span.clone()));
                replacements.extend(own);
                regions.extend(draft.regions);
            }
            Err((position, cause)) => {
                regions.extend(rewrite::left_alone(input, body, position, &cause)?.into_iter().filter_map(&mut *keep))
            }
        }
        replacements.extend(guard.ok().flatten());
    }
    let marks_likely = replacements.iter().any(|own| own.text.contains(LIKELY)) && input.can_mark_likely();
    let definition = (marks_likely && !input.defines_likely())
        .then(|| Replacement::insertion(top_of_file(input.source), likely_definition()));
    replacements.splice(..0, writer.finish().into_iter().chain(definition));
    Ok(Some(Edited { text: replacement::edited_file(input, replacements), regions, guards, functions }))
}
