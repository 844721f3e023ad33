//! Where a parameter or an object has its value from, in terms that two texts can share.

use std::collections::{BTreeMap, BTreeSet};

use super::nest::Need;
use super::variables::Reader;
use crate::c::lower::Node;
use crate::c::symbolic::{ObjectId, ObjectKind, ParameterKind, Polynomial, Symbolic, UnknownId, known};
use crate::c::typed::{PlaceId, SymbolId};
use crate::sets::Result;

/// Two with the same key have the same value, if their premises correspond.
#[derive(Clone)]
pub struct Source {
    pub key: String,
    pub premises: Vec<Premise>,
}

#[derive(Clone)]
pub enum Premise {
    Variable(SymbolId),
    /// The last of these statements to run has assigned the value.
    Definitions(BTreeSet<usize>),
    /// The value is what memory holds once this statement has run for the last time.
    After(usize),
}

impl Source {
    /// The assignments that give it its value.
    pub fn needs(&self) -> impl Iterator<Item = Need> {
        let statements = self.premises.iter().flat_map(|premise| match premise {
            Premise::Definitions(statements) => Vec::from_iter(statements.iter().copied()),
            Premise::After(statement) => vec![*statement],
            Premise::Variable(_) => Vec::new(),
        });
        statements.map(|statement| Need { statement, depth: 0 })
    }
}

impl<'a> Reader<'a> {
    pub fn parameters(&mut self) -> Result<BTreeMap<String, Source>> {
        let mut sources = BTreeMap::<String, Source>::new();
        for parameter in self.lowered.evaluator.unknowns.parameters.clone() {
            let source = match &parameter.kind {
                &ParameterKind::Unknown(unknown, ty) => {
                    self.source_of(unknown)?.map(|source| Source { key: format!("{} as {ty:?}", source.key), ..source })
                }
                // The factors are parameters, and so bring their own premises.
                ParameterKind::Product(factors, wrapped_in) => {
                    let keys = factors.iter().map(|factor| Some(sources.get(factor.as_name()?)?.key.as_str()));
                    keys.collect::<Option<Vec<_>>>().map(|mut keys| {
                        keys.sort_unstable();
                        Source { key: format!("product of {keys:?} in {wrapped_in:?}"), premises: Vec::new() }
                    })
                }
            };
            let is_new = |source: &Source| sources.values().all(|other| other.key != source.key);
            if let Some(source) = source.filter(is_new) {
                sources.insert(parameter.name, source);
            }
        }
        Ok(sources)
    }

    pub fn source_of_object(&mut self, object: ObjectId) -> Result<Option<Source>> {
        match self.lowered.evaluator.unknowns[object].kind {
            ObjectKind::Variable(symbol) => Ok(Some(self.named(symbol, "address"))),
            ObjectKind::Pointee(unknown) => self.source_of(unknown),
            ObjectKind::Rows(_) | ObjectKind::Untraced | ObjectKind::Call => Ok(None),
        }
    }

    pub fn source_of(&mut self, id: UnknownId) -> Result<Option<Source>> {
        if let Some(source) = self.sources.get(&id) {
            return Ok(source.clone());
        }
        // A load's offset may lead back to it if it is evaluated at another point.
        self.sources.insert(id, None);
        let unknowns = &self.lowered.evaluator.unknowns;
        let source = match unknowns[id].variable {
            _ if !unknowns[id].levels.is_empty() => None,
            Some(symbol) if unknowns.entry_values.get(&symbol) == Some(&id) => Some(self.named(symbol, "entry value")),
            Some(symbol) => self.assigned(symbol, id),
            None => self.loaded(id)?,
        };
        self.sources.insert(id, source.clone());
        Ok(source)
    }

    fn named(&self, symbol: SymbolId, what: &str) -> Source {
        let key = format!("{what} of {}", self.lowered.evaluator.program[symbol].name);
        Source { key, premises: vec![Premise::Variable(symbol)] }
    }

    /// All nodes, in source order.
    fn nodes(&self) -> impl Iterator<Item = &Node<'a>> {
        let mut pending = Vec::from_iter(self.lowered.nodes.iter().rev());
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children().into_iter().rev());
            Some(node)
        })
    }

    /// A value that the region gives to a variable goes by the assignments that reach the first place where it has it.
    fn assigned(&self, symbol: SymbolId, id: UnknownId) -> Option<Source> {
        let evaluator = &self.lowered.evaluator;
        let is_ours = |value: &Symbolic| match value {
            Symbolic::Unknown(own) => *own == id,
            Symbolic::Pointer(address) => {
                evaluator.unknowns[id].object == Some(address.object) && address.path.is_empty()
            }
            Symbolic::Integer(_) => false,
        };
        let first = self.nodes().find(|node| node.entry.variables.get(&symbol).is_some_and(is_ours))?;
        let (definitions, _) = self.definitions(symbol, evaluator.memory.facts.flow.points_of(first.stmt).start)?;
        let earlier = &self.nest.statements[..*definitions.last()?];
        let rank = earlier.iter().filter(|own| own.assigns.contains(&symbol) && !own.units.is_empty()).count();
        let mut source = self.named(symbol, &format!("value {rank} from {}", definitions.len()));
        source.premises.push(Premise::Definitions(definitions));
        Some(source)
    }

    fn loaded(&mut self, id: UnknownId) -> Result<Option<Source>> {
        let load = known!(&self.lowered.evaluator.unknowns[id].load);
        let (place, holder, start) = (load.place, load.holder, load.lasts.start);
        let offset = known!(self.offset_of(place, holder)?);
        let Source { key, mut premises } = known!(self.source_of_object(holder)?);
        let mut terms = Vec::new();
        for (factors, coefficient) in offset.terms() {
            let mut keys = Vec::new();
            for factor in factors {
                let parameter = known!(self.lowered.evaluator.unknowns.parameter(known!(factor.as_name())));
                let ParameterKind::Unknown(unknown, _) = parameter.kind else { return Ok(None) };
                let source = known!(self.source_of(unknown)?);
                keys.push(source.key);
                premises.extend(source.premises);
            }
            terms.push((coefficient, keys));
        }
        let mut key = format!("load at {terms:?} from ({key})");
        if start > self.lowered.evaluator.memory.points.start {
            let loads = self.lowered.evaluator.unknowns.loads().filter(|own| own.holder == holder);
            let starts = BTreeSet::from_iter(loads.map(|own| own.lasts.start));
            key += &format!(" after change {}", starts.range(..start).count());
            premises.push(Premise::After(known!(self.statement_at(start - 1))));
        }
        Ok(Some(Source { key, premises }))
    }

    /// How many bytes into `holder` the place is.
    fn offset_of(&mut self, place: PlaceId, holder: ObjectId) -> Result<Option<Polynomial>> {
        let (program, facts) = (self.lowered.evaluator.program, self.lowered.evaluator.memory.facts);
        let span = program.place_span(place);
        let node = known!(self.nodes().filter(|node| node.stmt.span.contains(&span.start)).last());
        let points = facts.flow.points_of(node.stmt);
        let changes = |symbol: SymbolId| facts.is_register(symbol) && facts.variables.is_assigned_in(symbol, &points);
        known!((!program.uses.range(span.clone()).any(|(_, &symbol)| changes(symbol))).then_some(()));
        self.go_to(node.entry.clone(), points.start, None);
        let address = known!(self.lowered.evaluator.address(place)?.filter(|address| address.object == holder));
        Ok(address.offset(program))
    }
}
