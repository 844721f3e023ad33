//! The functions of a file, with what each knows about its callees and callers.

mod parts;
mod privacy;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::c::COptions;
use crate::c::facts::{Callees, Facts, Interface, Memory, Origin, Origins, Root, is_constant};
use crate::c::region::{Entries, reason_to_keep};
use crate::c::source::Tokens;
use crate::c::typed::{Body, ExprId, Program, SymbolId, TypeKind};
use parts::Member;
pub use parts::Part;
pub use privacy::Internals;

pub struct Function<'a> {
    pub facts: Facts<'a>,
    pub entries: Entries,
    pub interface: Arc<Interface>,
    /// Its position among the program's bodies.
    pub position: usize,
    /// Whether a call of it is followed.
    pub is_called: bool,
}

/// It has the functions of one part that can be read and may change.
pub struct CallGraph<'a> {
    /// Each comes before those whose calls in it are followed.
    pub functions: Vec<Function<'a>>,
    /// The variables whose addresses go nowhere but into followed calls.
    pub private_objects: Arc<BTreeSet<SymbolId>>,
    by_symbol: HashMap<SymbolId, usize>,
}

impl<'a> CallGraph<'a> {
    /// With each call taken for unknown code.
    pub fn unlinked(tokens: &Tokens, program: &'a Program, options: &COptions, part: &Part) -> Self {
        let function = |member: &Member| Function::at(member.position, tokens, program, options, Callees::default());
        Self {
            functions: part.members.iter().filter_map(function).collect(),
            private_objects: Arc::default(),
            by_symbol: HashMap::new(),
        }
    }

    /// For a program in which all functions were to be read.
    pub fn linked(
        tokens: &Tokens,
        program: &'a Program,
        options: &COptions,
        part: &Part,
        internals: &Internals,
    ) -> Self {
        let (mut functions, mut known) = (Vec::new(), Callees::default());
        for &Member { position, is_recursive } in &part.members {
            let body = &program.bodies[position];
            let function = Function::at(position, tokens, program, options, callees_of(program, body, &known));
            let Some((function, symbol)) = function.zip(body.symbol) else { continue };
            match obstacle(&function.facts, symbol, is_recursive) {
                Some(cause) => drop(known.unfollowed.insert(symbol, cause)),
                None => drop(known.followed.insert(symbol, Arc::clone(&function.interface))),
            }
            functions.push(function);
        }
        functions.reverse();
        let symbols = functions.iter().enumerate().filter_map(|(index, own)| Some((own.facts.body.symbol?, index)));
        let (by_symbol, private) = (symbols.collect(), internals.private_to(program, &functions));
        let is_function = |symbol: &SymbolId| matches!(program[*symbol].ty.kind, TypeKind::Function(_));
        let (private_functions, private_objects) = private.into_iter().partition(is_function);
        let mut graph = Self { functions, private_objects: Arc::new(private_objects), by_symbol };
        graph.learn_from_callers(options, &private_functions);
        graph
    }

    pub fn index_of(&self, function: SymbolId) -> Option<usize> {
        self.by_symbol.get(&function).copied()
    }

    /// The followed calls of a function, each with the index of its callee.
    pub fn calls_of(&self, index: usize) -> impl Iterator<Item = (ExprId, usize)> {
        let facts = &self.functions[index].facts;
        facts.followed_calls().filter_map(|call| Some((call, self.index_of(facts.program.called_function(call)?)?)))
    }

    /// Whether it has no followed call.
    pub fn is_leaf(&self, index: usize) -> bool {
        self.calls_of(index).next().is_none()
    }

    fn learn_from_callers(&mut self, options: &COptions, private_functions: &BTreeSet<SymbolId>) {
        for Function { facts, interface, .. } in &mut self.functions {
            facts.callers.are_all_known = facts.body.symbol.is_some_and(|own| private_functions.contains(&own));
            facts.callers.private_objects = Arc::clone(&self.private_objects);
            let roots = Vec::from_iter(interface.roots());
            let pairs = roots.iter().flat_map(|&first| roots.iter().map(move |&second| (first, second)));
            let is_hidden = |root: Root| matches!(root, Root::Global(symbol) if self.private_objects.contains(&symbol));
            let may_be_apart = |&(first, second): &(Root, Root)| {
                first < second
                    && matches!(first, Root::Argument(_))
                    && (facts.callers.are_all_known || is_hidden(second))
            };
            facts.callers.apart = pairs.filter(may_be_apart).collect();
        }
        for index in 0..self.functions.len() {
            let named = self.functions[index].facts.callees.followed.keys().filter_map(|&own| self.index_of(own));
            Vec::from_iter(named).into_iter().for_each(|callee| self.functions[callee].is_called = true);
            for (call, callee) in Vec::from_iter(self.calls_of(index)) {
                let mut apart = std::mem::take(&mut self.functions[callee].facts.callers.apart);
                apart.retain(|&pair| are_apart_at(&self.functions[index].facts, options, call, pair));
                self.functions[callee].facts.callers.apart = apart;
            }
        }
    }
}

impl<'a> Function<'a> {
    fn at(
        position: usize,
        tokens: &Tokens,
        program: &'a Program,
        options: &COptions,
        callees: Callees,
    ) -> Option<Self> {
        let body = &program.bodies[position];
        let block = body.block.as_ref().ok().filter(|_| reason_to_keep(tokens, program, body).is_none())?;
        let mut facts = Facts::of(program, options, body, block, callees);
        // A summary is of one run in one thread.
        if facts.variables.has_second_return || program.after_thread_pragmas.range(body.span.clone()).next().is_some() {
            let mut callees = facts.callees;
            for (function, _) in Vec::from_iter(callees.followed.extract_if(|_, interface| !interface.is_pure)) {
                callees.unfollowed.insert(function, "its caller has threads, or a call that returns twice");
            }
            facts = Facts::of(program, options, body, block, callees);
        }
        Some(Self {
            entries: Entries::of(&facts),
            interface: Interface::of(&facts).into(),
            facts,
            position,
            is_called: false,
        })
    }
}

/// The part of `known` that `body` names.
fn callees_of(program: &Program, body: &Body, known: &Callees) -> Callees {
    let mut callees = Callees::default();
    for (_, symbol) in program.uses.range(body.span.clone()) {
        callees.followed.extend(known.followed.get(symbol).map(|interface| (*symbol, Arc::clone(interface))));
        callees.unfollowed.extend(known.unfollowed.get(symbol).map(|&cause| (*symbol, cause)));
    }
    callees
}

/// Why calls of the function are not followed, if that is so.
fn obstacle(facts: &Facts<'_>, symbol: SymbolId, is_recursive: bool) -> Option<&'static str> {
    let declared = &facts.program[symbol];
    let is_variadic = matches!(&declared.ty.kind, TypeKind::Function(signature) if signature.is_variadic);

    if is_recursive {
        Some("it is recursive")
    } else if is_variadic {
        Some("it is variadic")
    } else if declared.is_weak {
        Some("it is weak")
    } else if !declared.has_plain_body {
        Some("another definition may replace it, or its parameters are not plain")
    } else if facts.variables.has_second_return {
        Some("it calls a function that returns twice")
    } else if facts.works_on_entry() {
        Some("the sizes of its parameters come from memory")
    } else {
        None
    }
}

fn are_apart_at(facts: &Facts<'_>, options: &COptions, call: ExprId, (first, second): (Root, Root)) -> bool {
    let memory = Memory::new(facts, options, &facts.body.span, facts.flow.all(), false);
    // Overlap matters only where something is written.
    let may_change =
        |origin: &Origin| !matches!(*origin, Origin::Variable(symbol) if is_constant(facts.program, symbol));
    let [first, second] =
        [first, second].map(|root| Origins::from_iter(facts.origins_at(call, root).into_iter().filter(may_change)));
    !memory.may_overlap(&first, &second)
}
