//! Lays objects out as the arrays of the model.
//!
//! If all references to an object follow one type, each field is an array with that type's dimensions.
//! Any other object is one flat array of cells, as large as all its references allow.

use std::collections::{BTreeMap, BTreeSet};

use num_integer::gcd;

use super::paths::{Path, object_type, path};
use super::rows::row_strides;
use crate::c::lower::{Extent, Lowered, Reference};
use crate::c::symbolic::{ObjectId, ObjectKind, Polynomial, Step, identifier};
use crate::c::typed::{Length, Program, RecordId, Type};
use crate::model::Constant;
use crate::sets::{Result, Set};

#[derive(Default)]
pub(super) struct Array {
    pub name: String,
    /// `None` for one that only the model has.
    pub object: Option<ObjectId>,
    /// How many of its first subscripts say which instance of the object it is.
    pub instance: usize,
    /// For each subscript: the strides of the rows that it is split into, outermost first.
    pub strides: Vec<Vec<Polynomial>>,
    /// The bytes from one value of the first subscript to the next.
    pub outer_stride: Option<Polynomial>,
    /// The size of an element, if the object is just its elements in one row.
    pub cell: Option<u64>,
    /// Whether each change to an element is a write to it in the model, and each write that the model drops goes.
    pub has_values: bool,
    /// The subscripts at which it holds a constant when the region starts.
    pub contents: Vec<(Constant, Set)>,
    /// The steps from its object to an element, one for each subscript before it is split, and the element's type.
    pub way: Option<(Vec<Step>, Type)>,
}

impl Array {
    pub fn dimensions(&self) -> usize {
        self.strides.iter().map(|own| own.len() + 1).sum()
    }
}

/// Where in an array a reference is.
pub(super) struct Location {
    pub array: usize,
    /// `None` may be anything.
    pub subscripts: Vec<Option<Polynomial>>,
    /// How many elements it covers from there, along the last subscript.
    pub count: Polynomial,
}

pub(super) struct Layout {
    pub arrays: Vec<Array>,
    /// For each reference of each unit.
    pub locations: Vec<Vec<Vec<Location>>>,
}

/// A unit, and a position among its references.
type Member = (usize, usize);

impl Layout {
    pub fn of(lowered: &Lowered<'_>) -> Result<Self> {
        let mut objects: BTreeMap<ObjectId, Vec<Member>> = BTreeMap::new();
        let mut layout = Self { arrays: Vec::new(), locations: Vec::new() };
        for (index, unit) in lowered.units.iter().enumerate() {
            layout.locations.push(unit.references.iter().map(|_| Vec::new()).collect());
            for (position, reference) in unit.references.iter().enumerate() {
                objects.entry(reference.address.object).or_default().push((index, position));
            }
        }
        let (cells, mut objects) = (cell_sizes(lowered, &objects), Vec::from_iter(objects));
        objects.sort_by_key(|(_, members)| members[0]);
        for (object, members) in objects {
            match typed_paths(lowered, &members)? {
                Some(paths) => layout.add_fields(lowered, object, &members, paths),
                None => layout.add_cells(lowered, object, &members, cells[&object]),
            }
        }
        layout.find_rows(lowered);
        layout.make_names_differ();
        Ok(layout)
    }

    fn add_array(&mut self, lowered: &Lowered<'_>, object: ObjectId, suffix: &str, sizes: [usize; 2]) -> usize {
        let [instance, subscripts] = sizes;
        self.arrays.push(Array {
            name: identifier(&format!("{} {suffix}", lowered.evaluator.unknowns[object].label)),
            object: Some(object),
            instance,
            strides: vec![Vec::new(); instance + subscripts],
            has_values: true,
            ..Array::default()
        });
        self.arrays.len() - 1
    }

    fn place(&mut self, lowered: &Lowered<'_>, member: Member, array: usize, within: Vec<Option<Polynomial>>) {
        let instance = &reference(lowered, member).address.instance;
        let mut subscripts = Vec::from_iter(instance.iter().cloned().map(Some));
        if subscripts.len() != self.arrays[array].instance {
            subscripts = vec![None; self.arrays[array].instance];
        }
        subscripts.extend(within);
        subscripts.resize(self.arrays[array].strides.len(), None);
        self.locations[member.0][member.1].push(Location { array, subscripts, count: Polynomial::constant(1) });
    }

    fn add_fields(&mut self, lowered: &Lowered<'_>, object: ObjectId, members: &[Member], paths: Vec<Option<Path>>) {
        let (program, first) = (lowered.evaluator.program, self.arrays.len());
        let instance = reference(lowered, members[0]).address.instance.len();
        let (mut arrays, mut blurred) = (BTreeMap::new(), Vec::new());
        for (&member, path) in members.iter().zip(paths) {
            let Some(Path { fields, subscripts, outer_stride, steps, scalar }) = path else {
                blurred.push(member);
                continue;
            };
            let array = *arrays.entry(fields).or_insert_with_key(|fields| {
                let array =
                    self.add_array(lowered, object, &field_names(program, fields), [instance, subscripts.len()]);
                (self.arrays[array].outer_stride, self.arrays[array].way) = (outer_stride, Some(steps).zip(scalar));
                if let (Extent::Scalar(ty), [], 0 | 1) =
                    (&reference(lowered, member).extent, &**fields, subscripts.len())
                {
                    self.arrays[array].cell = program.size_of(ty);
                }
                array
            });
            self.place(lowered, member, array, subscripts);
        }
        if !blurred.is_empty() {
            self.add_array(lowered, object, if arrays.is_empty() { "" } else { "rest" }, [instance, 1]);
        }
        for member in blurred {
            (first..self.arrays.len()).for_each(|array| self.place(lowered, member, array, Vec::new()));
        }
    }

    fn add_cells(&mut self, lowered: &Lowered<'_>, object: ObjectId, members: &[Member], cell: i128) {
        let instance = reference(lowered, members[0]).address.instance.len();
        let (array, size) = (self.add_array(lowered, object, "", [instance, 1]), Polynomial::constant(cell));
        (self.arrays[array].cell, self.arrays[array].outer_stride) = (u64::try_from(cell).ok(), Some(size.clone()));
        self.arrays[array].way = cell_type(lowered, members[0], cell).map(|ty| {
            (vec![Step::Element { index: None, ty: ty.clone(), stride: Some(size.clone()), is_bounded: false }], ty)
        });
        for &member in members {
            let in_cells = |bytes: Polynomial| bytes.divide_exactly(&size);
            let range = byte_range(lowered, member).and_then(|[start, count]| in_cells(start).zip(in_cells(count)));
            self.place(lowered, member, array, vec![range.as_ref().map(|(start, _)| start.clone())]);
            if let Some((_, count)) = range {
                self.locations[member.0][member.1][0].count = count;
            }
        }
    }

    fn find_rows(&mut self, lowered: &Lowered<'_>) {
        let mut flat: BTreeMap<(usize, usize), Vec<&Polynomial>> = BTreeMap::new();
        for location in self.locations.iter().flatten().flatten() {
            for (dimension, subscript) in location.subscripts.iter().enumerate() {
                if let Some(subscript) = subscript.as_ref().filter(|own| own.degree() > 1) {
                    flat.entry((location.array, dimension)).or_default().push(subscript);
                }
            }
        }
        for ((array, dimension), subscripts) in flat {
            self.arrays[array].strides[dimension] = row_strides(&lowered.evaluator.unknowns, &subscripts);
        }
    }

    fn make_names_differ(&mut self) {
        let (mut taken, mut numbers_left) = (BTreeSet::new(), BTreeMap::new());
        for array in &mut self.arrays {
            let numbers = numbers_left.entry(array.name.clone()).or_insert(2usize..);
            let numbered = numbers.map(|number| format!("{}_{number}", array.name));
            let mut names = [array.name.clone()].into_iter().chain(numbered);
            array.name = names.find(|name| taken.insert(name.clone())).expect("names do not run out");
        }
    }

    /// For each loop up to a product that walks through an array with rows: the lengths of those.
    pub fn rows_for_flat_loops(&self, lowered: &Lowered<'_>) -> BTreeMap<usize, Vec<Polynomial>> {
        let rows_of = |location: &Location, iterator: &str| {
            let (subscript, strides) =
                (location.subscripts.last()?.as_ref()?, self.arrays[location.array].strides.last()?);
            let mut atoms = subscript.terms().flat_map(|(factors, _)| factors);
            let rate = subscript.coefficient_of(atoms.find(|atom| atom.as_name() == Some(iterator))?);
            let inner = strides.iter().skip(1).chain([&rate]);
            let rows = strides.iter().zip(inner).map(|(outer, inner)| outer.divide_exactly(inner));
            rows.collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty() && rate.degree() == 0)
        };
        let found = lowered.flat_loops.iter().filter_map(|flat| {
            let mut locations = self.locations[flat.units.clone()].iter().flatten().flatten();
            Some((flat.position, locations.find_map(|location| rows_of(location, &flat.iterator))?))
        });
        found.collect()
    }
}

fn reference<'l>(lowered: &'l Lowered<'_>, (unit, position): Member) -> &'l Reference {
    &lowered.units[unit].references[position]
}

/// The scalar that the object is made of, if a cell is one. Otherwise its bytes.
fn cell_type(lowered: &Lowered<'_>, first: Member, cell: i128) -> Option<Type> {
    let (program, size) = (lowered.evaluator.program, u64::try_from(cell).ok()?);
    let scalar = object_type(&lowered.evaluator, reference(lowered, first)).map(|whole| whole.innermost().clone());
    let scalar = scalar.filter(|ty| ty.is_arithmetic() && program.size_of(ty) == Some(size));
    Some(scalar.unwrap_or_else(|| Type::array_of(program.target.byte(), Length::Fixed(size))))
}

fn is_blurred(lowered: &Lowered<'_>, reference: &Reference) -> bool {
    matches!(reference.extent, Extent::Unknown)
        || lowered.evaluator.unknowns[reference.address.object].kind == ObjectKind::Untraced
}

/// The path of each reference that does not touch just any part, unless one of them has none.
fn typed_paths(lowered: &Lowered<'_>, members: &[Member]) -> Result<Option<Vec<Option<Path>>>> {
    let references = members.iter().map(|&member| reference(lowered, member));
    let first = references.clone().find(|own| !is_blurred(lowered, own));
    let (whole, mut paths) = (first.and_then(|first| object_type(&lowered.evaluator, first)), Vec::new());
    for own in references {
        match &whole {
            _ if is_blurred(lowered, own) => paths.push(None),
            Some(whole) if let Some(path) = path(&lowered.evaluator, whole, own)? => paths.push(Some(path)),
            _ => return Ok(None),
        }
    }
    Ok(Some(paths))
}

fn field_names(program: &Program, fields: &[(RecordId, usize)]) -> String {
    Vec::from_iter(fields.iter().map(|&(record, index)| program[record].fields[index].name.as_str())).join(" ")
}

/// The first byte of a reference, and how many it covers.
fn byte_range(lowered: &Lowered<'_>, member: Member) -> Option<[Polynomial; 2]> {
    let (program, reference) = (lowered.evaluator.program, reference(lowered, member));
    let count = match &reference.extent {
        _ if is_blurred(lowered, reference) => return None,
        Extent::Scalar(ty) => Polynomial::constant(program.size_of(ty)?.into()),
        Extent::Bits(bits) => Polynomial::constant((bits.start + bits.width).div_ceil(8).into()),
        Extent::Bytes(count) => count.clone(),
        Extent::Unknown => return None,
    };
    Some([reference.address.offset(program)?, count])
}

/// For each object, the largest cell that no reference cuts. Both sides of a copy get the same.
fn cell_sizes(lowered: &Lowered<'_>, objects: &BTreeMap<ObjectId, Vec<Member>>) -> BTreeMap<ObjectId, i128> {
    let program = lowered.evaluator.program;
    let own_size = |members: &[Member]| {
        let parts = members.iter().filter_map(|&member| byte_range(lowered, member)).flatten();
        // So that a block has an instance for each element, even if nothing else touches one.
        let whole = object_type(&lowered.evaluator, reference(lowered, members[0]));
        let element = whole.filter(|ty| ty.innermost().is_arithmetic()).and_then(|ty| program.size_of(ty.innermost()));
        parts.fold(element.map_or(0, i128::from), |common, part| gcd(common, part.content())).max(1)
    };
    let mut sizes = BTreeMap::from_iter(objects.iter().map(|(&object, members)| (object, own_size(members))));
    let copies = Vec::from_iter(lowered.units.iter().filter_map(|unit| {
        let block = unit.block.as_ref()?;
        Some([block.target, block.source?].map(|position| unit.references[position].address.object))
    }));
    while let Some(&[target, source]) = copies.iter().find(|[target, source]| sizes[target] != sizes[source]) {
        let common = gcd(sizes[&target], sizes[&source]);
        sizes.extend([(target, common), (source, common)]);
    }
    sizes
}
