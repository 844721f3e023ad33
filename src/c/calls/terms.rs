//! Joins what all calls of a function ask of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::c::call_graph::Function;
use crate::c::facts::Root;
use crate::c::input::Input;
use crate::c::summary::{Argument, Contents, Demand, Footprint, Terms, common_contents, merged};
use crate::c::symbolic::identifier;
use crate::c::typed::{ExprId, SymbolId};
use crate::model::{Remark, RemarkKind};
use crate::sets::{Context, Result, Set};

/// That of a call which no model has followed.
pub fn full_demand(call: ExprId, callee: &Function<'_>) -> Demand {
    let needed = callee.interface.writes.iter().copied().map(Footprint::anywhere).collect();
    Demand {
        call,
        constants: Default::default(),
        arguments: Some("{ E[] }".to_owned()),
        needed,
        readers: Default::default(),
        contents: Contents::new(),
        computed: BTreeSet::new(),
    }
}

/// `demands` are those of the calls that run. `resting` is what the private variables must hold between entries.
pub fn terms_of(
    isl: &Context,
    Function { facts, interface, .. }: &Function<'_>,
    demands: &[&Demand],
    resting: &[Footprint],
    scratch: &Arc<BTreeSet<SymbolId>>,
) -> Result<Terms> {
    let mut needed = merged(isl, demands.iter().flat_map(|demand| demand.needed.iter().cloned()))?;
    let (mut constants, mut arguments, mut contents) = (Default::default(), None, Contents::new());
    if let (true, [first, ..]) = (facts.callers.are_all_known, demands) {
        constants = first.constants.clone();
        constants.retain(|position, value| demands.iter().all(|own| own.constants.get(position) == Some(&*value)));
        // What other arguments would need does not matter, so the simplest set will do.
        let mut occurring = Set::always(isl)?.with_name("E")?.emptied()?;
        for text in demands.iter().flat_map(|demand| &demand.arguments) {
            occurring = occurring.union(&Set::from_notation(isl, text)?)?.coalesce()?;
        }
        arguments = Some(occurring.text()?);
        contents = demands[1..]
            .iter()
            .try_fold(first.contents.clone(), |all, own| common_contents(isl, &all, &own.contents))?;
        let occurring = occurring.params()?;
        needed = needed.iter().map(|own| own.map(isl, |set| set.gist_params(&occurring))).collect::<Result<_>>()?;
    } else {
        let written = resting.iter().filter(|own| interface.writes.contains(&own.root));
        needed = merged(isl, needed.into_iter().chain(written.cloned()))?;
    }
    let computed = demands.iter().flat_map(|demand| &demand.computed).copied().collect();
    Ok(Terms { constants, demand: Some(needed), scratch: Arc::clone(scratch), contents, arguments, computed })
}

/// For each root of the callee of which the call needs only a part: which that is.
pub fn remarks(input: Input<'_>, isl: &Context, callee: &Function<'_>, demand: &Demand) -> Result<Vec<Remark>> {
    let (program, body) = (input.program, callee.facts.body);
    let name_of = |position: &usize| program[body.parameters[*position]].name.as_str();
    let spelt = |name: &str| {
        let factors = Argument::called(name).map(|own| Vec::from_iter(own.0.iter().map(name_of))).unwrap_or_default();
        identifier(&factors.join("_times_"))
    };
    let (line, mut remarks) = (input.line_of(program.span(demand.call).start), Vec::new());
    for (&root, reader) in &demand.readers {
        let name = match root {
            Root::Argument(position) => name_of(&position),
            Root::Global(symbol) => &program[symbol].name,
        };
        let mut parts = Vec::new();
        for footprint in demand.needed.iter().filter(|own| own.root == root) {
            let set = footprint.set(isl)?.map(|set| set.with_name(&identifier(name))?.rename_parameters(spelt)?.text());
            parts.push(set.transpose()?.unwrap_or("a part".to_owned()));
        }
        let needed = if parts.is_empty() { "nothing".to_owned() } else { format!("only {}", parts.join(" and ")) };
        let reader = reader.as_ref().map_or(String::new(), |reader| format!(", first by {reader}"));
        let words = format!("after the call of `{}` at line {line}, {needed} of `{name}` is needed{reader}", body.name);
        remarks.push(input.remark(RemarkKind::Call, body.span.start, &words));
    }
    Ok(remarks)
}
