//! Which functions of the first file the outside can call, and which of its variables the outside cannot see.

use std::collections::{BTreeMap, BTreeSet};

use super::Side;
use crate::c::COptions;
use crate::c::call_graph::{CallGraph, Internals, Part};
use crate::c::facts::Root;
use crate::limits::MAX_EXECUTION_READERS;

#[derive(Default)]
pub struct Entries<'a> {
    /// For each function that only others of the file call: those.
    callers: BTreeMap<&'a str, BTreeSet<&'a str>>,
    pub private_objects: BTreeSet<&'a str>,
    /// For each entry point: the private variables that it reads, and those that it writes.
    touched: BTreeMap<&'a str, [BTreeSet<Root>; 2]>,
}

impl<'a> Entries<'a> {
    pub fn of(Side { file, program }: Side<'a>, options: &COptions) -> Self {
        if !file.marked.is_empty() || program.bodies.iter().any(|body| body.is_fragment) {
            return Self::default();
        }
        let internals = Internals::of(&file.tokens, program);
        let graph = CallGraph::linked(&file.tokens, program, options, &Part::of_all(program), &internals);
        let private_objects = graph.private_objects.iter().map(|&symbol| program[symbol].name.as_str()).collect();
        let mut entries = Self { private_objects, ..Self::default() };
        let is_private = |root: &Root| matches!(root, Root::Global(symbol) if graph.private_objects.contains(symbol));
        for (index, function) in graph.functions.iter().enumerate() {
            let name = program.bodies[function.position].name.as_str();
            for callee in graph.calls_of(index).map(|(_, callee)| &graph.functions[callee]) {
                if callee.facts.callers.are_all_known {
                    entries.callers.entry(&program.bodies[callee.position].name).or_default().insert(name);
                }
            }
            if !function.facts.callers.are_all_known {
                let roots = [&function.interface.reads, &function.interface.writes];
                entries.touched.insert(name, roots.map(|own| own.iter().copied().filter(is_private).collect()));
            }
        }
        entries
    }

    /// The entry points through which `functions` run. A private one may do less than its text promises.
    pub fn leading_to(&self, functions: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let mut pending = Vec::from_iter(functions);
        let mut seen = BTreeSet::from_iter(pending.iter().copied());
        while let Some(name) = pending.pop() {
            pending.extend(self.callers.get(name).into_iter().flatten().filter(|&&caller| seen.insert(caller)));
        }
        seen.into_iter().filter(|name| !self.callers.contains_key(name)).collect()
    }

    /// Other entry points that may show what `writer` has left in private variables.
    pub fn readers_after(&self, writer: &str) -> impl Iterator<Item = &'a str> {
        let written = self.touched.get(writer).map(|[_, writes]| writes);
        let reads_it = move |(name, [reads, _]): &(&&str, &[BTreeSet<Root>; 2])| {
            ![writer, "main"].contains(name) && written.is_some_and(|written| !written.is_disjoint(reads))
        };
        self.touched.iter().filter(reads_it).map(|(&name, _)| name).take(MAX_EXECUTION_READERS)
    }
}
