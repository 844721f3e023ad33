//! What a load gives: a variable's known value, or a parameter or object for its data.

use std::rc::Rc;

use super::unknowns::{Load, Reading};
use super::{
    Address, Constant, Evaluator, Integer, Object, ObjectId, ObjectKind, Parameter, ParameterKind, Polynomial, Step,
    Symbolic, Trust, Unknown, UnknownId, integer_type, known,
};
use crate::c::facts::{Access, Origin, Origins, Point, is_observable};
use crate::c::typed::{Base, ExprId, ExprKind, IntType, PlaceId, Projection, Storage, SymbolId};
use crate::limits::MAX_REGION_PARAMETERS;
use crate::sets::Result;

impl Evaluator<'_> {
    /// The tracked variable that `expr` loads, assigns or updates, with the value that `expr` has.
    fn tracked_value(&mut self, expr: ExprId) -> Option<(SymbolId, Symbolic)> {
        let (ExprKind::Load(place) | ExprKind::Assign(place, _) | ExprKind::Update { target: place, .. }) =
            self.program[expr].kind
        else {
            return None;
        };
        let symbol = self.program[place].as_variable().filter(|symbol| self.tracked.contains(symbol))?;
        match (self.results.get(&expr), &self.program[expr].kind) {
            (Some(value), _) => Some((symbol, value.clone())),
            (None, ExprKind::Load(_)) => Some((symbol, self.value_of(symbol))),
            (None, _) => None,
        }
    }

    /// The value of a load, an assignment or an update.
    pub(super) fn loaded_integer(&mut self, expr: ExprId, ty: IntType) -> Result<Option<Integer>> {
        if let ExprKind::Load(place) = self.program[expr].kind
            && let Some(value) = self.constant_object(place, ty)?
        {
            return Ok(Some(value));
        }
        if let Some(arguments) = &self.arguments {
            return Ok(self.program.loaded_variable(expr).and_then(|symbol| arguments.get(&symbol).cloned()));
        }
        if let Some((symbol, value)) = self.tracked_value(expr) {
            return self.as_integer(value, symbol);
        }
        if let Some(value) = self.entry_of_given_table(expr, ty)? {
            return Ok(Some(value));
        }
        let unknown = known!(self.loaded_unknown(expr, Some(ty))?);
        if self.unknowns[unknown].parameter.is_none() && !self.takes_new_parameters {
            return Ok(None);
        }
        let name = self.label_of(known!(&self.unknowns[unknown].load).place);
        let value = known!(self.parameter(unknown, &name, ty, false)?);
        self.note_steady(expr, unknown);
        Ok(Some(value))
    }

    /// `value`, which `symbol` has, as a function.
    pub fn as_integer(&mut self, value: Symbolic, symbol: SymbolId) -> Result<Option<Integer>> {
        let (declared, facts) = (&self.program[symbol], self.memory.facts);
        match value {
            Symbolic::Integer(integer) => {
                Ok(integer.value.within(&self.state.domain)?.map(|value| Integer { value, ..integer }))
            }
            Symbolic::Pointer(_) => Ok(None),
            Symbolic::Unknown(unknown) => {
                let is_size = facts.roles.sizes.contains(&symbol);
                let is_from_entry = self.unknowns.entry_values.get(&symbol) == Some(&unknown);
                if let Some(&Constant::Integer(value)) = self.given.get(&symbol)
                    && is_from_entry
                {
                    return Ok(integer_type(&declared.ty).map(|ty| Integer::exact(Polynomial::constant(value), ty)));
                }
                // Where a value is only tested, it is cheaper to take the test for one on data.
                if !self.unknowns[unknown].levels.is_empty() || !is_size && !is_from_entry {
                    return Ok(None);
                }
                let value = self.parameter(unknown, &declared.name, known!(integer_type(&declared.ty)), is_size)?;
                if value.is_some() && !is_from_entry {
                    self.unknowns.steering.insert(symbol);
                }
                Ok(value)
            }
        }
    }

    fn parameter(&mut self, unknown: UnknownId, wanted: &str, ty: IntType, is_size: bool) -> Result<Option<Integer>> {
        if self.unknowns[unknown].parameter.is_none() {
            if self.unknowns.parameters.len() >= MAX_REGION_PARAMETERS || ty.bits > 64 {
                return Ok(None);
            }
            let (name, kind) = (self.unknowns.fresh_name(wanted), ParameterKind::Unknown(unknown, ty));
            self.unknowns[unknown].parameter = Some(name.clone());
            self.unknowns.parameters.push(Parameter { name, range: ty.range(), kind, is_size });
        }
        let name = known!(&self.unknowns[unknown].parameter);
        Ok(Some(Integer::exact(Polynomial::name(&self.isl, name)?, ty)))
    }

    /// Where a load, an assignment, an update or a call points.
    pub(super) fn loaded_pointer(&mut self, expr: ExprId) -> Result<Option<Address>> {
        let origins = self.memory.facts.origins(expr);
        if let Some((_, value)) = self.tracked_value(expr) {
            return self.as_pointer(value, origins);
        }
        if self.is_subscripted(expr)
            && let Some(row) = self.row(expr, origins.clone())?
        {
            return Ok(Some(row));
        }
        let Some(unknown) = self.loaded_unknown(expr, None)? else { return self.row(expr, origins) };
        self.note_steady(expr, unknown);
        self.as_pointer(Symbolic::Unknown(unknown), origins)
    }

    fn is_subscripted(&self, load: ExprId) -> bool {
        let ExprKind::Load(place) = self.program[load].kind else { return false };
        let place = &self.program[place];
        matches!(place.base, Base::Pointee(pointer) if matches!(self.program[pointer].kind, ExprKind::Offset { .. }))
            || place.projections.iter().any(|projection| matches!(projection, Projection::Element(_)))
    }

    /// `value`, which points into one of `origins`, as an address.
    pub fn as_pointer(&mut self, value: Symbolic, origins: Origins) -> Result<Option<Address>> {
        let unknown = match value {
            Symbolic::Pointer(address) => return address.within(&self.state.domain).map(Some),
            Symbolic::Integer(_) => return Ok(None),
            Symbolic::Unknown(unknown) => unknown,
        };
        if let Some(object) = self.unknowns[unknown].object {
            // Each use tells only what the pointer may hold on the paths that lead there.
            self.unknowns.add_origins(object, origins);
        } else {
            let Unknown { variable, load, levels, .. } = &self.unknowns[unknown];
            let label = match (variable, load) {
                (Some(symbol), _) => self.program[*symbol].name.clone(),
                (None, load) => self.label_of(known!(load).place),
            };
            let lasts_throughout = load.as_ref().is_some_and(|load| load.lasts == self.memory.points);
            let object = Object {
                kind: ObjectKind::Pointee(unknown),
                origins,
                variable: variable.or(load.as_ref().and_then(|load| self.program[load.place].as_variable())),
                label,
                overlaps_itself: !levels.is_empty(),
                is_distinct: variable.is_some() && levels.is_empty() || lasts_throughout,
            };
            self.unknowns[unknown].object = Some(self.unknowns.add_object(object));
        }
        let instance = self.iterators(self.unknowns[unknown].levels.len())?;
        Ok(self.unknowns[unknown].object.map(|object| Address { object, instance, path: Vec::new() }))
    }

    /// The value that `symbol` gets from a call that allocates. Each iteration has memory of its own.
    pub fn allocation(&mut self, symbol: SymbolId, call: ExprId) -> Result<Symbolic> {
        let unknown = self.unknowns.add(Unknown::of_variable(symbol, self.state.levels.clone()));
        let object = self.unknowns.add_object(Object {
            kind: ObjectKind::Pointee(unknown),
            origins: [Origin::Allocation(call)].into(),
            variable: Some(symbol),
            label: self.program[symbol].name.clone(),
            overlaps_itself: false,
            is_distinct: true,
        });
        self.unknowns[unknown].object = Some(object);
        Ok(Symbolic::Pointer(Address { object, instance: self.iterators(self.state.levels.len())?, path: Vec::new() }))
    }

    pub(super) fn iterators(&self, count: usize) -> Result<Vec<Polynomial>> {
        self.state.levels.iter().take(count).map(|level| Polynomial::name(&self.isl, &level.name)).collect()
    }

    /// The value that `expr` loads from memory, if that is the same throughout the enclosing loops.
    fn loaded_unknown(&mut self, expr: ExprId, ty: Option<IntType>) -> Result<Option<UnknownId>> {
        let (program, facts) = (self.program, self.memory.facts);
        let ExprKind::Load(place) = program[expr].kind else { return Ok(None) };
        let is_untracked_register = program[place].as_variable().is_some_and(|symbol| facts.is_register(symbol));
        if is_untracked_register || is_observable(program, &program[place].ty) || program.bit_field(place).is_some() {
            return Ok(None);
        }
        let address = known!(self.address(place)?);
        let offset = known!(address.offset(program));
        let is_fixed = offset.terms().flat_map(|(factors, _)| factors).all(|atom| self.unknowns.is_fixed(atom));
        if !is_fixed || !address.instance.is_empty() || self.unknowns[address.object].kind == ObjectKind::Untraced {
            return Ok(None);
        }
        let (changes, position) = (self.changes(expr, place), self.position.clone());
        let around = position.nest.unwrap_or(position.point..position.point + 1);
        let next = changes.partition_point(|&point| point < around.start);
        if changes.get(next).is_some_and(|point| around.contains(point)) {
            return Ok(None);
        }
        let start = next.checked_sub(1).map_or(self.memory.points.start, |last| changes[last] + 1);
        let lasts = start..changes.get(next).copied().unwrap_or(self.memory.points.end);
        let key = (address.object, offset.clone(), ty, start);
        let unknown = self.unknowns.loads.get(&key).copied().unwrap_or_else(|| {
            let load = Load { place, holder: address.object, offset, lasts: lasts.clone(), readings: Vec::new() };
            self.unknowns.add(Unknown { load: Some(load), ..Unknown::default() })
        });
        self.unknowns.loads.insert(key, unknown);
        let load = known!(self.unknowns[unknown].load.as_mut());
        // Another way of writing the place may be changed by more.
        if !load.lasts.contains(&around.start) || around.end > load.lasts.end {
            return Ok(None);
        }
        let reading = Reading { place, point: position.point, companions: position.companions };
        // A guess may have the address wrong, or stand where the load does not.
        if self.assumptions.trust != Trust::Guess && load.readings.last() != Some(&reading) {
            load.readings.push(reading);
        }
        Ok(Some(unknown))
    }

    fn changes(&mut self, expr: ExprId, place: PlaceId) -> Rc<[Point]> {
        let (memory, program) = (self.memory, self.program);
        let compute = || memory.points_that_change(&memory.facts.pointers.of_place(program, place, expr), place).into();
        self.unknowns.changes.entry(place).or_insert_with(compute).clone()
    }

    fn note_steady(&mut self, expr: ExprId, unknown: UnknownId) {
        if let ExprKind::Load(place) = self.program[expr].kind
            && self.unknowns[unknown].load.is_some()
            && self.changes(expr, place).is_empty()
        {
            self.steady_loads.insert(expr);
        }
    }

    /// Under `--assume-no-alias`, each element of an array of pointers that the region leaves alone has a row of its own.
    fn row(&mut self, expr: ExprId, origins: Origins) -> Result<Option<Address>> {
        let ExprKind::Load(place) = self.program[expr].kind else { return Ok(None) };
        if !self.memory.options.assumes_no_alias || self.program[place].as_variable().is_some() {
            return Ok(None);
        }
        let holder = known!(self.address(place)?);
        let holder_object = &self.unknowns[holder.object];
        let is_callers = |origin: &Origin| match origin {
            Origin::Variable(symbol) => self.program[*symbol].storage != Storage::Automatic,
            other => !matches!(other, Origin::Allocation(_)),
        };
        let is_usable = holder_object.is_distinct && holder_object.origins.iter().all(is_callers);
        let (variable, label) = (holder_object.variable, holder_object.label.clone());
        // The rows are apart from the pointers to them too.
        let is_holder_loaded = holder_object.origins.iter().any(|origin| matches!(origin, Origin::Foreign(_)));
        let stores_pointer = |access: &Access| {
            // A store of bytes or of a record may change a pointer that is itself behind a loaded one.
            let has_numbers = |place: PlaceId| {
                let ty = &self.program[place].ty;
                ty.is_arithmetic() && (self.program.size_of(ty) != Some(1) || !is_holder_loaded)
            };
            let is_in_holder = !access.origins.is_disjoint(&holder_object.origins);
            access.is_write && (is_in_holder || !access.place.is_some_and(has_numbers))
        };
        let (facts, points) = (self.memory.facts, &self.memory.points);
        let may_change = facts.has_opaque_in(points) || facts.accesses_in(points).iter().any(stores_pointer);
        if !is_usable || may_change || is_observable(self.program, &self.program[place].ty) {
            return Ok(None);
        }
        let (mut instance, mut strides, mut offset) = (holder.instance, Vec::new(), 0);
        for step in holder.path {
            match step {
                Step::Element { index, stride, .. } => {
                    instance.push(known!(index.filter(|own| own.degree() <= 1)));
                    strides.push(stride);
                }
                Step::Field(record, index) => offset += known!(self.program[record].fields[index].offset),
            }
        }
        let key = (holder.object, strides, offset);
        let object = self.unknowns.rows.get(&key).copied().unwrap_or_else(|| {
            let label = format!("{label} rows");
            let kind = ObjectKind::Rows(holder.object);
            self.unknowns.add_object(Object {
                kind,
                origins,
                variable,
                label,
                overlaps_itself: false,
                is_distinct: true,
            })
        });
        self.unknowns.rows.insert(key, object);
        Ok(Some(Address { object, instance, path: Vec::new() }))
    }

    pub fn variable_object(&mut self, symbol: SymbolId) -> ObjectId {
        if !self.unknowns.variables.contains_key(&symbol) {
            let object = self.unknowns.add_object(Object {
                kind: ObjectKind::Variable(symbol),
                origins: [Origin::Variable(symbol)].into(),
                variable: Some(symbol),
                label: self.program[symbol].name.clone(),
                overlaps_itself: false,
                is_distinct: true,
            });
            self.unknowns.variables.insert(symbol, object);
        }
        self.unknowns.variables[&symbol]
    }

    /// What stands for the current run of a call of `function`.
    pub fn run_of_call(&mut self, function: SymbolId) -> Result<Address> {
        let object = self.unknowns.add_object(Object {
            kind: ObjectKind::Call,
            origins: Origins::new(),
            variable: None,
            label: format!("call of {}", self.program[function].name),
            overlaps_itself: false,
            is_distinct: true,
        });
        Ok(Address { object, instance: self.iterators(self.state.levels.len())?, path: Vec::new() })
    }

    /// Any part of one of `origins`.
    pub fn untraced(&mut self, origins: Origins) -> Address {
        let object = self.unknowns.untraced.get(&origins).copied().unwrap_or_else(|| {
            let variable = match Vec::from_iter(&origins).as_slice() {
                [Origin::Variable(symbol) | Origin::Argument(symbol) | Origin::Restricted(symbol)] => Some(*symbol),
                _ => None,
            };
            self.unknowns.add_object(Object {
                kind: ObjectKind::Untraced,
                origins: origins.clone(),
                variable,
                label: variable.map_or("memory", |symbol| &self.program[symbol].name).to_owned(),
                overlaps_itself: false,
                is_distinct: false,
            })
        });
        self.unknowns.untraced.insert(origins, object);
        Address { object, instance: Vec::new(), path: Vec::new() }
    }

    /// The names in a place, much as the source has them: `shape.rows`.
    fn label_of(&self, place: PlaceId) -> String {
        let program = self.program;
        let mut label = match program[place].base {
            Base::Variable(symbol) => program[symbol].name.clone(),
            Base::Pointee(pointer) => {
                let mut loads = program.subexpressions(pointer).filter_map(|part| match program[part].kind {
                    ExprKind::Load(inner) | ExprKind::Address(inner) => Some(inner),
                    _ => None,
                });
                loads.next().map_or("memory".to_owned(), |inner| self.label_of(inner))
            }
            Base::Text | Base::Temporary(_) => "literal".to_owned(),
        };
        for projection in &program[place].projections {
            if let Projection::Field(record, index) = *projection {
                label = format!("{label}.{}", program[record].fields[index].name);
            }
        }
        label
    }
}
