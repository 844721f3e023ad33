//! The loads that the array sizes of a JSCoP file prove safe.

use serde_json::Value as Json;

use super::Jscop;
use crate::explain::{SafeLoads, is_certain_read};
use crate::model::{Access, Scop};
use crate::sets::{Function, Result, Set};

impl Jscop {
    /// As [`SafeLoads::of`], with the arrays for which the file gives every size.
    #[must_use]
    pub fn safe_loads(&self) -> SafeLoads {
        let document: Json = self.to_jscop().ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
        let scop = self.scop();
        let declared = |read: &Access| {
            let mut arrays = document["arrays"].as_array().into_iter().flatten();
            let sizes = arrays.find(|array| array["name"] == scop.array_name(read.id)).map(|array| &array["sizes"]);
            sizes.and_then(Json::as_array).map_or(Ok(None), |sizes| declared_elements(scop, read, sizes))
        };
        SafeLoads::given(scop, &declared, &is_certain_read)
    }
}

/// The box that `sizes` give, if each is a number or a parameter.
fn declared_elements(scop: &Scop, read: &Access, sizes: &[Json]) -> Result<Option<Set>> {
    if sizes.len() != read.relation.output_dimensions()? {
        return Ok(None);
    }
    let indices = Vec::from_iter((0..sizes.len()).map(|position| format!("index {position}")));
    let mut inside = Set::always(scop.isl())?;
    for (size, index) in sizes.iter().zip(&indices) {
        let text = size.as_str().map_or_else(|| size.to_string(), |text| text.trim().to_owned());
        let size = match text.parse::<i64>() {
            Ok(number) => Function::constant(scop.isl(), number.into())?,
            Err(_) if scop.parameters.contains(&text) => Function::parameter(scop.isl(), &text)?,
            Err(_) => return Ok(None),
        };
        let index = Function::parameter(scop.isl(), index)?;
        inside = inside.intersect(&index.like(0)?.le(&index)?)?.intersect(&index.lt(&size)?)?;
    }
    Ok(Some(inside.parameters_to_tuple(&indices)?.with_name(scop.array_name(read.id))?))
}
