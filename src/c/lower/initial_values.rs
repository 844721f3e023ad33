//! What `calloc` and initializers have stored before the region, as statements of the model.

use super::assemble::{Array, Assembler};
use super::values::{conversion, plain_number};
use crate::c::escape::{Role, Root};
use crate::c::syntax::{Expr, ExprKind, Storage, Visit};
use crate::model::{AccessSpec, StatementSpec};
use crate::sets;
use crate::sets::{Function, Set};

const MAX_KNOWN_INITIALIZERS: usize = 32;

impl Assembler<'_> {
    /// Statements for what `calloc` or an initializer has stored, where nothing has changed it since.
    pub(super) fn initial_values(&self, array: &Array<'_>, first_number: usize) -> sets::Result<Vec<StatementSpec>> {
        let mut statements = Vec::new();
        let Some(values) = self.initial_numbers(array).filter(|_| array.has_values && array.is_written) else {
            return Ok(statements);
        };
        let mut written = self.elements(array, None, &Set::always(self.isl)?.emptied()?)?.range()?;
        for unit in &self.lowered.units {
            let iterators = unit.iterator_names();
            for touch in unit.touches.iter().filter(|touch| {
                std::ptr::eq(self.array(&touch.place), array) && touch.place.subscripts.iter().all(Option::is_some)
            }) {
                let elements = self.elements(array, Some(&touch.place), &touch.runs)?.range()?;
                written = written.union(&elements.exists_parameters(&iterators)?)?.coalesce()?;
            }
        }
        let indices = Vec::from_iter((0..array.sample.subscripts.len()).map(|position| format!("index_{position}_")));
        let written = written.tuple_to_parameters(&indices)?;
        for (position, number) in values.iter().enumerate() {
            let mut part = written.clone();
            if values.len() > 1 {
                let (index, at) =
                    (Function::parameter(self.isl, &indices[0])?, Function::constant(self.isl, position as i128)?);
                part = part.intersect(&if position + 1 == values.len() { at.le(&index)? } else { at.eq(&index)? })?;
            }
            if part.is_empty()? {
                continue;
            }
            let name = format!("S{}_initial", first_number + statements.len());
            let tuple = |name: &str| format!("{name}[{}]", indices.join(", "));
            let domain = part.parameters_to_tuple(&indices)?.with_name(&name)?.drop_unused_params()?.text()?;
            // Times of their own, all before the region's, keep the instances from being ties.
            let mut time = vec![format!("-{}", first_number + statements.len() + 1)];
            time.extend(indices.iter().cloned());
            time.resize(time.len().max(2 * self.depth + 1), "0".to_owned());
            let mut write = AccessSpec::write(format!("{{ {} -> {} }}", tuple(&name), tuple(&array.name)));
            write.value = conversion(&array.sample.ty, Some(number.clone()));
            statements.push(
                StatementSpec::new(domain, format!("{{ {} -> [{}] }}", tuple(&name), time.join(", ")))
                    .access(write)
                    .effects(),
            );
        }
        Ok(statements)
    }

    /// The first elements' values. The last of them holds for all further elements.
    fn initial_numbers(&self, array: &Array<'_>) -> Option<Vec<String>> {
        let (root, memory) = (array.sample.root, self.memory);
        let symbol = root.symbol().filter(|&symbol| memory.repeated_part(symbol).is_none())?;
        let declared = &memory.names[symbol];
        let mut before = memory.mentions(root).filter(|mention| mention.position < memory.region.start);
        if declared.storage != Storage::Automatic
            || declared.position > memory.region.start
            || before.any(|mention| mention.stores() || mention.role == Role::Escape)
        {
            return None;
        }
        let zero = || vec!["0".to_owned()];
        let is_zero = |expr: &Expr| {
            Visit::Expr(expr).expressions().all(|part| {
                matches!(part.kind, ExprKind::List(_)) || plain_number(part).is_some_and(|number| number == "0")
            })
        };
        match (root, declared.initializer.as_deref()) {
            (Root::Pointee(_), _) => (memory.allocation(symbol)?.role == Role::Allocate(true)).then(zero),
            (_, Some(value)) if array.sample.path.is_empty() => Some(vec![plain_number(value)?]),
            (_, Some(value)) if is_zero(value) => Some(zero()),
            (_, Some(Expr { kind: ExprKind::List(items), .. }))
                if array.sample.subscripts.len() == 1
                    && array.sample.path == "["
                    && items.len() <= MAX_KNOWN_INITIALIZERS =>
            {
                items
                    .iter()
                    .map(|(designator, item)| plain_number(item).filter(|_| designator.is_none()))
                    .chain(zero().into_iter().map(Some))
                    .collect()
            }
            _ => None,
        }
    }
}
