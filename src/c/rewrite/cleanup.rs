//! Completes a function's new text: variables that it no longer needs go, or get a `(void)x;`.

use std::collections::BTreeSet;

use super::surroundings::surround;
use super::temporaries::Removal;
use super::{Change, temporaries};
use crate::Error;
use crate::c::CRegion;
use crate::c::escape::{SymbolUse, Usage};
use crate::c::input::Input;
use crate::c::replacement::Replacement;
use crate::c::source::readable;
use crate::c::syntax::{Body, Names, Stmt, StmtKind, Storage, SymbolId, TypeKind, Visit};

/// The replacements for the whole function. Each change comes with its region, which is told of the variables that go.
pub(super) fn finish(
    input: Input<'_>,
    body: &Body,
    usage: &Usage,
    changed: &mut [(&Change, &mut CRegion)],
) -> Result<Vec<Replacement>, Error> {
    let (Ok(block), false) = (&body.block, changed.is_empty()) else { return Ok(Vec::new()) };
    let (names, memory) = (input.names, input.memory(usage, &body.span));
    let changes = Vec::from_iter(changed.iter().map(|(change, _)| *change));
    let mut mentions = mentions_left(names, body, &changes);
    let used_in =
        |change: &Change| BTreeSet::from_iter(names.uses.range(change.marked.span.clone()).map(|(_, &symbol)| symbol));
    let loses_temporaries =
        |change: &&Change| input.simplifier.removes_temporaries() && !body.is_fragment && !change.has_fallback();
    // Once for all regions, since one declaration or null test may name the variables of several.
    let candidates = changes.iter().copied().filter(loses_temporaries).flat_map(used_in).collect();
    let rewritten = Vec::from_iter(changes.iter().map(|change| change.marked.span.clone()));
    let Removal { symbols, spans, mut replacements } =
        temporaries::remove(input, &memory, block, &rewritten, &candidates, &mentions);
    let is_gone = |(_, position): &mut SymbolUse| {
        position.is_some_and(|position| spans.iter().any(|span| span.contains(&position)))
    };
    let orphaned = BTreeSet::from_iter(mentions.extract_if(.., is_gone).map(|(symbol, _)| symbol));
    let (mut unreported, mut settled, mut new_regions) = (symbols.clone(), symbols, Vec::new());
    let is_scope = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Block(_) | StmtKind::For { .. });
    let scopes = Vec::from_iter(Visit::Stmt(block).statements().filter(is_scope));
    for (change, region) in changed {
        let mut affected = used_in(change);
        if loses_temporaries(change) {
            let own = unreported.extract_if(.., |symbol| affected.contains(symbol));
            region.temporaries = own.map(|symbol| readable(&names[symbol].name)).collect();
            affected.extend(&orphaned);
        }
        let mut inside = change.text.replacements.clone();
        inside.extend(replacements.extract_if(.., |deletion| change.marked.range.contains(&deletion.range.start)));
        let is_unused = |&symbol: &SymbolId| {
            let is_declared_here = change.marked.span.contains(&names[symbol].position);
            let mentions = if is_declared_here && change.has_fallback() { &change.text.mentions } else { &mentions };
            is_visible_after(names, &scopes, block, symbol, change) && memory.would_be_unused(symbol, mentions)
        };
        let unused = Vec::from_iter(affected.into_iter().filter(is_unused).filter(|&symbol| settled.insert(symbol)));
        new_regions.extend(surround(input, body, change, inside, &unused)?);
    }
    replacements.extend(new_regions);
    Ok(replacements)
}

/// The symbols in the function once its regions are rewritten. A fallback keeps those of its region.
fn mentions_left(names: &Names, body: &Body, changes: &[&Change]) -> Vec<SymbolUse> {
    let is_rewritten =
        |position: &usize| changes.iter().any(|change| !change.has_fallback() && change.marked.span.contains(position));
    let old = names.uses.range(body.span.clone()).filter(|(position, _)| !is_rewritten(position));
    let new = changes.iter().flat_map(|change| change.text.mentions.iter().copied());
    old.map(|(&position, &symbol)| (symbol, Some(position))).chain(new).collect()
}

/// Whether `symbol` is a variable or function that compilers call unused, and can be named after the region.
fn is_visible_after(names: &Names, scopes: &[&Stmt], block: &Stmt, symbol: SymbolId, change: &Change) -> bool {
    let (declared, region) = (&names[symbol], &change.marked.span);
    let is_in_scope = scopes
        .iter()
        .filter(|scope| scope.span.contains(&declared.position))
        .all(|scope| scope.span.start <= region.start && region.end < scope.span.end);
    let is_warned_about = match declared.storage {
        Storage::Global => {
            declared.is_static
                && !names.uses.iter().any(|(position, used)| *used == symbol && !block.span.contains(position))
        }
        Storage::Automatic | Storage::Parameter | Storage::StaticLocal => {
            !matches!(declared.ty.kind, TypeKind::Function)
        }
        _ => false,
    };
    is_warned_about && is_in_scope && declared.position < region.end
}
