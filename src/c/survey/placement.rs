//! Where a load can be lifted to: before its statement, or before a loop around it.
//!
//! Rule: a load moves before a statement if, wherever that statement starts,
//! - its bytes are dereferenceable;
//! - computing its address is defined, and gives what it would have given later;
//! - nothing from there to the old place may store to those bytes, or is a barrier.
//!
//! Soundness: the new load cannot fault, and where the old one ran, it has the same value.
//! Elsewhere its value is not used.

use super::proof::Evidence;
use super::walk::Read;
use super::{Visited, entry_test};
use crate::c::escape::{Role, Root};
use crate::c::lower::{Lowering, Node, NodeKind, Place};
use crate::c::region::pragmas;
use crate::c::syntax::{Expr, Stmt, StmtKind, Storage, SymbolId, TypeKind, Visit};
use crate::sets::{Result, Set};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    OutOfGuard,
    OutOfLoop,
    /// The load is safe only if the loop runs, so it gets the loop's first test.
    UnderEntryTest,
}

#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub before: &'a Stmt,
    pub kind: Move,
}

/// Where a load goes, or why it stays.
pub type Lifting<'a> = std::result::Result<Placement<'a>, &'static str>;

impl<'a> Lowering<'a> {
    /// The outermost place for `load`, or else what keeps it from the innermost.
    pub(super) fn placement(
        &mut self,
        evidence: &Evidence<'_>,
        units: &[Visited<'a, '_>],
        unit: &Visited<'a, '_>,
        load: &Read<'a>,
    ) -> Result<Option<Lifting<'a>>> {
        self.enter(unit.stmt);
        let is_repeat = |other: &Read<'_>| !other.is_guarded && self.spelt(other.expr) == self.spelt(load.expr);
        let leaves_guard = load.is_guarded && !unit.loops.is_empty() && !unit.accesses.loads.iter().any(is_repeat);
        let invariant_in = Vec::from_iter(unit.loops.iter().filter(|node| self.is_invariant(load.expr, node.stmt)));
        let is_traced = load.place.root != Root::Anywhere && load.place.subscripts.iter().all(Option::is_some);
        // A size such as `s->n` stays where it is, so that subscripts and tests stay affine.
        let is_size = self.out.parameters.iter().any(|parameter| {
            self.names.uses.range(load.expr.span.clone()).next().is_some_and(|(_, &symbol)| symbol == parameter.symbol)
                && load.expr.joined_tokens(self.tokens) == parameter.key
        });
        let is_number = matches!(load.place.ty.kind, TypeKind::Int(_) | TypeKind::Scalar(_));
        if !leaves_guard && (invariant_in.is_empty() || !is_traced) || is_size || !is_number {
            return Ok(None);
        }
        if let Some(obstacle) = self.obstacle_in_itself(evidence, load, is_traced) {
            return Ok(Some(Err(obstacle)));
        }
        let mut lifting = None;
        for node in invariant_in {
            let inside = Vec::from_iter(units.iter().filter(|other| node.stmt.span.contains(&other.stmt.span.start)));
            let stores = Vec::from_iter(inside.iter().flat_map(|other| &other.accesses.stores));
            let has_barrier = inside.iter().any(|other| other.accesses.is_barrier);
            let site = Crossing { before: node.stmt, stores, has_barrier, unit };
            lifting = Some(self.cross(evidence, load, &site, Some(node))?);
            if matches!(lifting, Some(Ok(_))) {
                return Ok(lifting);
            }
        }
        if leaves_guard {
            let stores = Vec::from_iter(load.earlier_stores.iter().map(|&index| &unit.accesses.stores[index]));
            let has_barrier = unit.accesses.is_barrier;
            let site = Crossing { before: unit.stmt, stores, has_barrier, unit };
            lifting = Some(self.cross(evidence, load, &site, None)?);
        }
        Ok(lifting)
    }

    /// Whether each name in `expr` means before `stmt` what it means within it.
    fn is_invariant(&self, expr: &Expr, stmt: &Stmt) -> bool {
        let declarations = Visit::Stmt(stmt).statements().filter_map(Stmt::as_declaration);
        let declared = Vec::from_iter(declarations.flat_map(|own| &own.declarators).map(|own| own.symbol));
        self.names.uses.range(expr.span.clone()).all(|(_, symbol)| {
            !stmt.span.contains(&self.names[*symbol].position)
                && !declared.contains(symbol)
                && !self.is_reassigned(*symbol, stmt)
        })
    }

    /// A store to an element or a field leaves the address of its variable as it is.
    fn is_reassigned(&self, symbol: SymbolId, stmt: &Stmt) -> bool {
        !matches!(self.names[symbol].ty.kind, TypeKind::Array(..) | TypeKind::Record(_))
            && self.memory.usage.is_assigned_in(symbol, &stmt.span)
    }

    fn obstacle_in_itself(&self, evidence: &Evidence<'_>, load: &Read<'_>, is_traced: bool) -> Option<&'static str> {
        let has_invalid_values = matches!(&load.place.ty.kind, TypeKind::Scalar(name)
            if name.starts_with("enum") || name.starts_with("bits") || name.to_lowercase().contains("bool"));
        let mut named = self.names.uses.range(load.expr.span.clone());
        Some(match () {
            () if load.place.ty.is_volatile => "it is volatile",
            () if !is_traced => "its address is not affine",
            () if has_invalid_values => "it is a `_Bool`, an enum or a bit-field",
            () if evidence.premises.has_threads => "other threads may run this function's loops",
            () if evidence.premises.is_in_directed_loop => "a pragma directs a loop around the region",
            () if named.any(|(_, &symbol)| self.names.is_in_pragma(symbol)) => "a pragma names one of its variables",
            () if self.tokens.exact_extent(&load.expr.span).is_none() => "it is part of a macro",
            () => return None,
        })
    }

    /// Judges a move to the start of `site.before`, which is the loop `node` or else the load's unit.
    fn cross(
        &mut self,
        evidence: &Evidence<'_>,
        load: &Read<'a>,
        site: &Crossing<'a, '_>,
        node: Option<&Node<'a>>,
    ) -> Result<Lifting<'a>> {
        let before = site.before;
        let obstacle = match () {
            () if site.has_barrier => Some("it would cross a call, a volatile access or a loop that may not end"),
            () if !self.is_invariant(load.expr, before) => Some("its address uses a variable that the statement sets"),
            () if !self.can_declare_before(before) => Some("a pragma, `#if` or macro leaves no place for it"),
            () if self.may_be_unset(load.place.root, before) => Some("its array may not have been written yet"),
            () => None,
        };
        if let Some(obstacle) = obstacle {
            return Ok(Err(obstacle));
        }
        self.enter(before);
        let mut attempts = vec![(self.domain.clone(), if node.is_some() { Move::OutOfLoop } else { Move::OutOfGuard })];
        if let Some(NodeKind::Loop(own)) = node.map(|node| &node.kind)
            && entry_test(self.source, self.tokens, self.names, before).is_some()
        {
            let entered = own.domain.exists_parameters(std::slice::from_ref(&own.name))?;
            attempts.push((self.domain.intersect(&entered)?, Move::UnderEntryTest));
        }
        let mut obstacle = "";
        for (domain, kind) in attempts {
            self.domain = domain;
            match self.obstacle_here(evidence, load.expr, site)? {
                Some(found) => obstacle = found,
                None => return Ok(Ok(Placement { before, kind })),
            }
        }
        Ok(Err(obstacle))
    }

    fn obstacle_here(
        &mut self,
        evidence: &Evidence<'_>,
        expr: &Expr,
        site: &Crossing<'a, '_>,
    ) -> Result<Option<&'static str>> {
        let place = self.place(expr)?;
        for (store, runs) in &site.stores {
            if self.may_hit(store, runs, &place)? {
                return Ok(Some("a store that it would cross may write the same memory"));
            }
        }
        let safety = self.prove(evidence, expr, site.unit.stmt.span.start)?;
        if !safety.is_total {
            return Ok(Some("it is not proved safe"));
        }
        let is_declared = self.never(&self.domain.subtract(&safety.declared)?)?;
        let is_defined = self.is_defined(evidence, expr, is_declared, site.unit)?;
        Ok((!is_defined).then_some("computing its address may overflow, or be undefined, where it did not run"))
    }

    /// Whether `store`, where `runs` holds, may write part of `place`.
    fn may_hit(&self, store: &Place, runs: &Set, place: &Place) -> Result<bool> {
        if store.root != place.root || store.path != place.path {
            return Ok(store.may_overlap(place, &self.memory));
        }
        let mut meets = runs.intersect(&self.domain)?;
        // Two pointers that were loaded from different elements may be equal.
        for pair in store.subscripts.iter().zip(&place.subscripts).filter(|_| !place.path.contains('*')) {
            if let (Some(first), Some(second)) = pair
                && let (Some(first), Some(second)) = (first.as_affine(), second.as_affine())
            {
                meets = meets.intersect(&first.eq(second)?)?;
            }
        }
        Ok(!self.never(&meets)?)
    }

    /// Whether `root` is the function's own, and nothing before `stmt` gives it a value.
    fn may_be_unset(&self, root: Root, stmt: &Stmt) -> bool {
        let is_fresh = match root {
            Root::Variable(symbol) => {
                self.names[symbol].storage == Storage::Automatic && self.names[symbol].initializer.is_none()
            }
            Root::Pointee(pointer) => {
                self.memory.allocation(pointer).is_some_and(|at| at.role == Role::Allocate(false))
            }
            Root::Anywhere => false,
        };
        let mut earlier = self.memory.mentions(root).filter(|mention| mention.position < stmt.span.start);
        is_fresh && !earlier.any(|mention| mention.stores() || mention.role == Role::Escape)
    }

    fn can_declare_before(&self, stmt: &Stmt) -> bool {
        let is_frozen = self.frozen.iter().any(|span| span.start < stmt.span.end && stmt.span.start < span.end);
        let is_ours = |words: &[String]| matches!(words, [word] if word == "scop" || word == "endscop");
        let foreign = self.tokens.pragmas.iter().filter(|own| own.position == stmt.span.start && !is_ours(&own.words));
        // After a label it would need braces, which would end the scope of what it declares.
        let is_labelled_declaration = matches!(stmt.kind, StmtKind::Declaration(_))
            && stmt.span.start.checked_sub(1).is_some_and(|last| !matches!(self.tokens.text(last), ";" | "{" | "}"));
        !is_frozen
            && !is_labelled_declaration
            && self.tokens.exact_extent(&stmt.span).is_some()
            && foreign.count() == pragmas::hints(self.source, self.tokens, stmt).len()
    }
}

/// What lies between the new place of a load and its old one.
struct Crossing<'a, 'c> {
    before: &'a Stmt,
    stores: Vec<&'c (Place, Set)>,
    has_barrier: bool,
    unit: &'c Visited<'a, 'c>,
}
