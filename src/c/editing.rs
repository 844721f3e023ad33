//! Simplifies all the functions of a file, guards them, and keeps only a result that the compiler accepts.

use super::CRegion;
use super::call_graph::CallGraph;
use super::calls;
use super::configuration::{Guards, Writer, top_of_file};
use super::emit::{LIKELY, likely_definition};
use super::input::Input;
use super::region::reason_to_keep;
use super::replacement::{self, Replacement};
use super::rewrite::{self, Refusal, Simplified};
use super::source::Span;
use super::typed::Body;
use super::vetting::{self, Objection};
use crate::Error;

pub struct Edited {
    /// With the marks that the checker goes by.
    pub text: String,
    pub regions: Vec<CRegion>,
    pub guards: Guards,
    /// The functions that change, and those on which a change rests.
    pub functions: Vec<Span>,
}

pub fn edit_compilably(input: Input<'_>) -> Result<Edited, Error> {
    let judge = |edited: &Edited| vetting::objection(input, &edited.functions, &rewrite::without_marks(&edited.text).0);
    let mut edited = edit(input, Guards::default)?;
    let mut objection = judge(&edited);
    // The guards may be what the compiler refuses.
    if matches!(objection, Some(Objection::WouldNotCompile)) && edited.guards.is_in_use {
        edited = edit(input, Guards::impossible)?;
        objection = judge(&edited);
    }
    let Some(objection) = objection else { return Ok(edited) };
    let regions = rewrite::all_left_alone(input, &objection.to_string())?;
    Ok(Edited { text: input.source.text.clone(), regions, guards: Guards::default(), functions: Vec::new() })
}

/// Follows calls where all functions are read, unless one that others rest on has to stay as it is.
fn edit(input: Input<'_>, new_guards: fn() -> Guards) -> Result<Edited, Error> {
    let Input { tokens, program, options, .. } = input;
    let is_whole_unit = input.marked.is_empty() && program.bodies.iter().all(|body| !body.is_fragment);
    let wanted = &if is_whole_unit && options.screens {
        calls::picked_functions(program, options)
    } else {
        (0..program.bodies.len()).collect()
    };
    if is_whole_unit {
        let graph = CallGraph::linked(tokens, program, options, wanted, input.compiler.is_for_header());
        if let Some(edited) = edit_functions(input, &graph, new_guards())? {
            return Ok(edited);
        }
    }
    let edited = edit_functions(input, &CallGraph::unlinked(tokens, program, options, wanted), new_guards())?;
    Ok(edited.expect("no function of this graph is tied to another"))
}

/// What becomes of one function.
struct Draft {
    replacements: Result<Vec<Replacement>, Refusal>,
    regions: Vec<CRegion>,
    is_tied: bool,
    is_called: bool,
}

impl Draft {
    fn changes(&self) -> bool {
        self.replacements.as_ref().is_ok_and(|own| !own.is_empty())
    }
}

/// `None` if a function cannot be written as the others expect.
fn edit_functions(input: Input<'_>, graph: &CallGraph<'_>, mut guards: Guards) -> Result<Option<Edited>, Error> {
    let drafts = drafts(input, graph)?;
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
            Err((position, cause)) => regions.extend(rewrite::left_alone(input, body, position, &cause)?),
        }
        replacements.extend(guard.ok().flatten());
    }
    let marks_likely = input.can_mark_likely() && replacements.iter().any(|own| own.text.contains(LIKELY));
    let definition = (marks_likely && !input.defines_likely())
        .then(|| Replacement::insertion(top_of_file(input.source), likely_definition()));
    replacements.splice(..0, writer.finish().into_iter().chain(definition));
    Ok(Some(Edited { text: replacement::edited_file(input, replacements), regions, guards, functions }))
}

/// For each of the program's bodies.
fn drafts(input: Input<'_>, graph: &CallGraph<'_>) -> Result<Vec<Draft>, Error> {
    let results = calls::simplify_all(input, graph)?;
    let mut rewritten = Vec::from_iter(results.iter().flat_map(|own| rewrite::rewritten(own)));
    rewritten.sort_by_key(|span| span.start);
    let unread = |(position, body): (usize, &Body)| Draft {
        replacements: if graph.wanted.contains(&position) { Err(why_unread(input, body)) } else { Ok(Vec::new()) },
        regions: Vec::new(),
        is_tied: false,
        is_called: false,
    };
    let mut drafts = Vec::from_iter(input.program.bodies.iter().enumerate().map(unread));
    for (function, mut results) in graph.functions.iter().zip(results) {
        let replacements = rewrite::finish(input, &function.facts, &function.entries, &mut results, &rewritten);
        let regions = results.into_iter().map(|result: Simplified<'_>| result.report).collect();
        drafts[function.position] =
            Draft { replacements, regions, is_tied: function.facts.is_tied(), is_called: function.is_called };
    }
    Ok(drafts)
}

/// For a function that is not in the graph.
fn why_unread(input: Input<'_>, body: &Body) -> Refusal {
    match body.block {
        Err(position) => (position, "this C cannot be read".to_owned()),
        Ok(_) => (body.span.start, reason_to_keep(input.tokens, input.program, body).unwrap_or_default()),
    }
}
