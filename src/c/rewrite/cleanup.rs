//! Completes a function's new text: variables that it no longer needs go, or get a `(void)x;`.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::lines::deletion;
use super::surroundings::{Pieces, surround};
use super::temporaries::{Removal, Remover};
use super::unused::Unused;

use crate::c::CRegion;
use crate::c::facts::{Facts, SymbolUse};
use crate::c::input::Input;
use crate::c::region::Entries;
use crate::c::replacement::Replacement;
use crate::c::source::{Span, index_containing, overlapping, readable};
use crate::c::typed::{Stmt, SymbolId};

/// For each symbol that has lost a mention, the token of the last.
type Lost = BTreeMap<SymbolId, usize>;

/// The replacements for the whole function. Each change comes with its region, which is told of the variables that go.
pub(super) fn finish<'a>(
    input: Input<'a>,
    facts: &'a Facts<'a>,
    entries: &'a Entries,
    changed: &mut [(&Change<'a>, &mut CRegion)],
    rewritten_in_part: &[Span],
) -> Vec<Replacement> {
    if changed.is_empty() {
        return Vec::new();
    }
    let (program, changes) = (input.program, Vec::from_iter(changed.iter().map(|(change, _)| *change)));
    let (mut mentions, mut lost) = mentions_after(input, &facts.body.span, &changes);
    let removal = if input.simplifier.removes_temporaries() && !facts.body.is_fragment {
        Remover { input, facts, entries, changes: &changes }.remove(&lost.keys().copied().collect(), &mentions)
    } else {
        Removal::default()
    };
    for &symbol in &removal.symbols {
        let position = lost.get(&symbol).copied().unwrap_or(program[symbol].position);
        let owner = changes.iter().rposition(|change| change.marked.span.contains(&position));
        changed[owner.unwrap_or(0)].1.temporaries.push(readable(&program[symbol].name));
    }
    let is_gone = |(_, position): &mut SymbolUse| position.is_some_and(|position| removal.covers(position));
    for (symbol, position) in mentions.extract_if(.., is_gone) {
        lost.entry(symbol).or_insert(position.unwrap_or_default());
    }
    lost.retain(|symbol, _| !removal.covers(program[*symbol].position));

    let mut loose = Vec::from_iter(removal.spans.iter().filter_map(|span| deletion(input, span)));
    let deleted = Vec::from_iter(removal.spans.iter().filter_map(|span| input.tokens.extent(span)));
    let is_superseded = |own: &Replacement| !overlapping(&deleted, &own.range).is_empty();
    let mut pieces = Vec::from_iter(changes.iter().map(|change| {
        let inside = change.text.replacements.iter().filter(|own| !is_superseded(own)).cloned().collect();
        Pieces { inside, uses: Vec::new() }
    }));
    let (unused, rewritten) = (
        Unused::new(input, facts, rewritten_in_part),
        Vec::from_iter(changes.iter().flat_map(|own| &own.text.rewritten)),
    );
    for (symbol, position) in unused.among(&lost, &mentions) {
        // Text outside pragmas stays in its order, so these uses stand together.
        let is_host = |change: &&Change<'_>| {
            let is_concerned = change.marked.span.contains(&position) || removal.covers(position);
            change.marked.has_pragmas && change.window.is_none() && is_concerned && unused.fits_after(symbol, change)
        };
        match changes.iter().position(is_host) {
            Some(host) => pieces[host].uses.push(input.idle_use(symbol)),
            None => loose.extend(unused.insertion(symbol, position, &facts.body.span, &rewritten)),
        }
    }
    for (change, pieces) in changes.iter().zip(&mut pieces) {
        let Some(window) = change.window.as_ref().map(|window| &window.marked.span) else { continue };
        let (mentions, mut lost) = new_mentions(input, window, &[change]);
        lost.retain(|&symbol, _| window.contains(&program[symbol].position));
        let uses = unused.among(&lost, &mentions).into_iter();
        pieces
            .inside
            .extend(uses.filter_map(|(symbol, position)| unused.insertion(symbol, position, window, &rewritten)));
    }
    surround(input, changes.into_iter().zip(pieces).collect(), loose)
}

/// The symbols in `span` once the regions are rewritten. A fallback keeps those of its window.
fn mentions_after(input: Input<'_>, span: &Span, changes: &[&Change<'_>]) -> (Vec<SymbolUse>, Lost) {
    let (tested, plain): (Vec<&Change<'_>>, _) = changes.iter().partition(|change| change.window.is_some());
    let (mut mentions, lost) = new_mentions(input, span, &plain);
    mentions.extend(tested.iter().flat_map(|change| &change.text.mentions).filter(|(_, position)| position.is_none()));
    (mentions, lost)
}

/// The symbols in `span` where the new text of `changes` runs. A declaration that is rewritten counts as a lost mention.
fn new_mentions(input: Input<'_>, span: &Span, changes: &[&Change<'_>]) -> (Vec<SymbolUse>, Lost) {
    let program = input.program;
    let (mut left, mut generated) = (BTreeMap::from_iter(program.uses.range(span.clone())), Vec::new());
    let mut lost = Lost::new();
    for change in changes {
        let copied = BTreeSet::from_iter(change.text.mentions.iter().filter_map(|&(_, position)| position));
        generated.extend(change.text.mentions.iter().filter(|(_, position)| position.is_none()));
        for rewritten in &change.text.rewritten {
            for (position, &symbol) in program.uses.range(rewritten.clone()).filter(|(at, _)| !copied.contains(at)) {
                left.remove(position);
                lost.insert(symbol, *position);
            }
        }
        let declared = declared_by_rewritten(change);
        // `emit` has tidied those that are declared deeper inside.
        let is_inner = |symbol: SymbolId| index_containing(&change.text.rewritten, program[symbol].position).is_some();
        lost.retain(|symbol, _| declared.contains(symbol) || !is_inner(*symbol));
        for symbol in declared {
            lost.entry(symbol).or_insert(program[symbol].position);
        }
    }
    (left.into_iter().map(|(&position, &symbol)| (symbol, Some(position))).chain(generated).collect(), lost)
}

/// The variables of the declarations that are themselves rewritten, and not as a part of a loop or block.
fn declared_by_rewritten(change: &Change<'_>) -> BTreeSet<SymbolId> {
    let (mut declared, mut pending) = (BTreeSet::new(), Vec::<&Stmt>::from_iter(change.statements));
    while let Some(stmt) = pending.pop() {
        match (change.text.rewrites(&stmt.span), stmt.as_declaration()) {
            (true, Some(declaration)) => declared.extend(declaration.declarators.iter().map(|own| own.symbol)),
            (true, None) => {}
            (false, _) => pending.extend(stmt.children()),
        }
    }
    declared
}
