//! Reads a `ScopSpec` into parts for the builder: its relations, steps, labels and values.

use super::notation::{as_parameter_set, build_map, build_set, parse, wrong_shape};
use super::parts::{AccessParts, Declarations, LiveOut, StatementParts};
use super::relations::{Relations, add_parameters};
use super::statements::{check_access_count, map_from};
use super::{AccessSpec, Order, ScopSpec, StatementSpec, assemble, check_size};
use crate::Error;
use crate::limits::RELATION_BUDGET;
use crate::limits::{BUILD_BUDGET, MAX_ACCESSES, MAX_STATEMENTS};
use crate::model::{AccessKind, Grain, Scop, Value};
use crate::sets::{self, Context, Map, Notation, Set};

impl ScopSpec {
    /// Builds the SCoP, or says which part of the description is wrong.
    pub fn build(&self) -> Result<Scop, Error> {
        check_size(self.statements.iter().map(|statement| statement.accesses.len()), [MAX_STATEMENTS, MAX_ACCESSES])?;
        let reader = Reader::new(self)?;
        let declarations = Declarations {
            name: self.name.clone(),
            layouts: self.declared_arrays.clone(),
            ambiguous_arrays: self.ambiguous_arrays.clone(),
            integer_arrays: self.integer_arrays.clone(),
        };
        assemble(
            declarations,
            &reader.relations,
            BUILD_BUDGET,
            self.statements.iter().map(|statement| reader.statement(statement)),
            self.live_out.as_ref().map(|entries| entries.iter().map(|entry| reader.live_out(entry))),
        )
    }
}

struct Reader {
    relations: Relations,
    /// Values may name only these, since they stay declared whatever is removed.
    context_parameters: Vec<String>,
}

impl Reader {
    fn new(spec: &ScopSpec) -> Result<Self, Error> {
        let isl = spec.isl.clone().map_or_else(Context::new, Ok)?;
        let in_context = |error: Error| error.under("context");
        let notation = parse(&spec.context).and_then(|notation| as_parameter_set(notation, &spec.context));
        let notation = notation.map_err(in_context)?;
        let mut parameters = notation.parameters.clone();
        let statement_texts = spec.statements.iter().flat_map(|statement| {
            let relations = statement.accesses.iter().map(|access| &access.relation);
            [&statement.domain, &statement.schedule].into_iter().chain(relations)
        });
        for text in statement_texts.chain(spec.live_out.iter().flatten()) {
            add_parameters(&mut parameters, Notation::declared_parameters(text))?;
        }
        let built = isl.with_budget(RELATION_BUDGET, || {
            let context = Set::from_text(&isl, "context", &spec.context, || notation.to_set(&isl))?;
            let relax = || notation.without_type_bounds().to_set(&isl)?.coalesce();
            Relations::new(parameters, &context, Set::from_text(&isl, "relaxed context", &spec.context, relax)?)
        });
        let relations = built.map_err(|error: sets::SetError| in_context(error.into()))?;
        let mut reader = Self { relations, context_parameters: notation.parameters };
        if let Some(assumed) = &spec.assumed {
            isl.with_budget(RELATION_BUDGET, || reader.assume(assumed)).map_err(|error| error.under("assumed"))?;
        }
        Ok(reader)
    }

    fn isl(&self) -> &Context {
        self.relations.context.context()
    }

    fn assume(&mut self, text: &str) -> Result<(), Error> {
        let notation = as_parameter_set(parse(text)?, text)?;
        if let Some(name) = notation.parameters.iter().find(|name| !self.context_parameters.contains(name)) {
            return Err(Error::new(format!("`{name}` is no parameter of the context")));
        }
        let assumed = notation.to_set(self.isl())?;
        let relaxed = notation.without_type_bounds().to_set(self.isl())?.coalesce()?;
        Ok(self.relations.assume(&assumed, &relaxed)?)
    }

    fn live_out(&self, entry: &str) -> Result<LiveOut, Error> {
        Ok(if entry.contains('{') { LiveOut::Elements(self.set(entry)?) } else { LiveOut::Array(entry.to_owned()) })
    }

    fn statement(&self, spec: &StatementSpec) -> Result<StatementParts, Error> {
        let domain = self.set(&spec.domain).map_err(|error| error.under("domain"))?;
        let mut statement = StatementParts {
            is_schedule_in_doubt: true,
            name: spec.name.clone(),
            origin: spec.origin,
            schedule: self.map(&domain, &spec.schedule).map_err(|error| error.under("schedule"))?,
            domain,
            accesses: Vec::new(),
            order: spec.order,
            has_effects: spec.has_effects,
        };
        check_access_count(spec.accesses.len())?;
        for position in 0..spec.accesses.len() {
            let access = self.access(&statement, spec, position);
            statement.accesses.push(access.map_err(|error| error.under_item("accesses", position))?);
        }
        for (position, access) in spec.accesses.iter().enumerate() {
            let value = self.stored_value(&statement, position, access);
            statement.accesses[position].value =
                value.map_err(|error| error.under("value").under_item("accesses", position))?;
        }
        Ok(statement)
    }

    /// The access at `position`, without its value. `statement` has those before it.
    fn access(&self, statement: &StatementParts, spec: &StatementSpec, position: usize) -> Result<AccessParts, Error> {
        let access = &spec.accesses[position];
        let kind = match access.may {
            _ if !access.is_write => AccessKind::Read,
            Some(true) => AccessKind::MayWrite,
            _ => AccessKind::MustWrite,
        };
        Ok(AccessParts {
            origin: access.origin,
            kind,
            is_kind_stated: access.may.is_some(),
            relation: self.map(&statement.domain, &access.relation).map_err(|error| error.under("relation"))?,
            step: step(spec, access, position).map_err(|error| error.under("step"))?,
            may_run_at_entry: !access.is_write && spec.order == Order::Listed,
            label: self.label(statement, access).map_err(|error| error.under("value"))?,
            value: None,
            may_trap: access.may_trap,
            grain: Grain::default(),
        })
    }

    fn label(&self, statement: &StatementParts, spec: &AccessSpec) -> Result<Option<String>, Error> {
        let Some(label) = spec.value.as_ref().filter(|_| !spec.is_write) else { return Ok(None) };
        if !Value::is_name(label) {
            return Err(Error::new("a read's value is a name for what it loads, such as `old`"));
        }
        if self.meaning(statement, label)?.is_some() {
            return Err(Error::new(format!("`{label}` already names a read, an iterator or a parameter")));
        }
        Ok(Some(label.clone()))
    }

    fn stored_value(
        &self,
        statement: &StatementParts,
        position: usize,
        spec: &AccessSpec,
    ) -> Result<Option<Value>, Error> {
        let Some(text) = spec.value.as_ref().filter(|_| spec.is_write) else { return Ok(None) };
        let accesses = &statement.accesses;
        let resolve = |name: &str| match self.meaning(statement, name).map_err(|error| error.to_string())? {
            Some(Value::Loaded(read)) if accesses[read.position].runs_only_after(&accesses[position]) => {
                Err(format!("`{name}` is loaded only after this write"))
            }
            Some(value) => Ok(value),
            None => Err(format!("`{name}` is no read, iterator or parameter: write `?{name}` for an unknown value")),
        };
        Value::parse(text, &resolve).map(Some)
    }

    fn meaning(&self, statement: &StatementParts, name: &str) -> Result<Option<Value>, Error> {
        let read = statement.accesses.iter().position(|read| read.label.as_deref() == Some(name));
        let iterators = statement.domain.dimension_names()?;
        let iterator = iterators.iter().position(|iterator| iterator.as_deref() == Some(name));
        let parameter = self.context_parameters.iter().find(|parameter| *parameter == name);
        Ok(read.map(Value::loaded).or(iterator.map(Value::Iterator)).or(parameter.cloned().map(Value::Parameter)))
    }

    fn set(&self, text: &str) -> Result<Set, Error> {
        let build = || build_set(self.isl(), &self.notation(text)?, text);
        self.relations.budgeted(|| Set::from_text(self.isl(), "set", text, build))
    }

    /// A map from the instances of `domain`.
    fn map(&self, domain: &Set, text: &str) -> Result<Map, Error> {
        let build = || build_map(self.isl(), &self.notation(text)?, text);
        self.relations.budgeted(|| {
            map_from(domain, Map::from_text(self.isl(), "map", text, build)?, |cause| wrong_shape(text, cause))
        })
    }

    /// In a tuple, isl takes a parameter that the relation forgot to declare for a free variable.
    fn notation(&self, text: &str) -> Result<Notation, Error> {
        let notation = parse(text)?;
        match notation.tuple_variables.iter().find(|(name, _)| self.relations.parameters.contains(name)) {
            Some((name, offset)) => {
                let message = format!("`{name}` is a parameter elsewhere: start this relation with `[{name}] ->`");
                Err(Error::in_text(text, *offset, message))
            }
            None => Ok(notation),
        }
    }
}

fn step(statement: &StatementSpec, access: &AccessSpec, position: usize) -> Result<i32, Error> {
    if access.step.is_some() != statement.accesses[0].step.is_some() {
        return Err(Error::new("give a step to all of a statement's accesses, or to none"));
    }
    match (statement.order, access.step) {
        (Order::Exact, Some(step)) => Ok(i32::from(step) + 1),
        (_, Some(_)) => Err(Error::new("a step needs the statement's order to be `exact`")),
        (Order::Unknown, None) => Ok(1),
        (_, None) => Ok(position as i32 + 1),
    }
}
