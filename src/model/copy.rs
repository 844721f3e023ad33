//! Copies a SCoP into another isl context.

use super::build::{read_map, read_set};
use super::{Access, Array, Constant, Scop, Statement};
use crate::Error;
use crate::sets::{Context, Map, Set};

fn set(isl: &Context, set: &Set) -> Result<Set, Error> {
    read_set(isl, &set.text()?)
}

fn map(isl: &Context, map: &Map) -> Result<Map, Error> {
    read_map(isl, &map.text()?)
}

fn constants(isl: &Context, all: &[(Constant, Set)]) -> Result<Vec<(Constant, Set)>, Error> {
    all.iter().map(|(constant, own)| Ok((*constant, set(isl, own)?))).collect()
}

impl Scop {
    /// The SCoP as it is now, as if that had been its input.
    pub(crate) fn copied_to(&self, isl: &Context) -> Result<Self, Error> {
        self.copied_with(isl, |statement| statement.copied_to(isl))
    }

    /// A copy in the context of `twin`, which is another model of the same input. That supplies the statements that no
    /// edit has touched.
    pub(crate) fn copied_beside(&self, twin: &Self) -> Result<Self, Error> {
        self.copied_with(twin.isl(), |statement| {
            let is_edited = statement.is_narrowed
                || statement.is_removed
                || statement.slots.iter().any(|access| access.is_changed || access.is_removed);
            if is_edited { statement.copied_to(twin.isl()) } else { Ok(twin.statement(statement.id).clone()) }
        })
    }

    fn copied_with(&self, isl: &Context, copy: impl Fn(&Statement) -> Result<Statement, Error>) -> Result<Self, Error> {
        let array = |array: &Array| {
            Ok(Array {
                live_out: set(isl, &array.live_out)?,
                contents: constants(isl, &array.contents)?,
                ..array.clone()
            })
        };

        Ok(Self {
            context: set(isl, &self.context)?,
            usual_sizes: None,
            arrays: self.arrays.iter().map(array).collect::<Result<_, Error>>()?,
            slots: self.slots.iter().map(copy).collect::<Result<_, _>>()?,
            ..self.clone()
        })
    }
}

impl Statement {
    fn copied_to(&self, isl: &Context) -> Result<Self, Error> {
        let (domain, schedule) = (set(isl, &self.domain)?, map(isl, &self.schedule)?);
        let mut slots = Vec::new();
        for access in &self.slots {
            let relation = map(isl, &access.relation)?;
            slots.push(Access {
                input_relation: relation.clone(),
                relation,
                bounds: Default::default(),
                hold: None,
                constants: constants(isl, &access.constants)?,
                ..access.clone()
            });
        }
        Ok(Self {
            input_domain: domain.clone(),
            domain,
            input_schedule: schedule.clone(),
            schedule,
            slots,
            ..self.clone()
        })
    }
}
