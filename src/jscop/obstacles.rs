//! What Polly's importer stops on.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{FORMAT_VERSION, OUR_KEY, Object};
use crate::model::{Remark, RemarkKind, Scop};
use crate::sets::isl_can_read;

pub fn import_obstacles(scop: &Scop, document: &Object) -> Vec<Remark> {
    let arrays = scop.access_slots().filter(|access| !access.is_scalar());
    let unreadable: BTreeSet<&str> =
        arrays.map(|access| scop.array_name(access.id)).filter(|name| !isl_can_read(name)).collect();
    let mut causes: Vec<String> =
        unreadable.iter().map(|name| format!("its isl cannot read the array name `{name}`")).collect();
    let statements = document.get("statements").and_then(Json::as_array);
    if statements.into_iter().flatten().any(|statement| !statement[OUR_KEY]["origin"].is_null()) {
        causes.push("the input has already lost statements or accesses; start from Polly's own export".to_owned());
    }
    causes.iter().map(|cause| Remark::new(RemarkKind::Input, format!("Polly cannot import this: {cause}"))).collect()
}

/// Polly 22 aborts on a size that is no number, though it exports such sizes. It needs `arrays` only
/// to create new ones, which have a first size, so the list can move to where Polly does not look.
pub fn hide_symbolic_arrays(root: &mut Json) {
    let arrays = root["arrays"].as_array().map_or(&[][..], Vec::as_slice);
    let is_symbolic = |size: &Json| size.as_str().is_some_and(|size| size != "*" && size.parse::<i32>().is_err());
    if arrays.iter().filter_map(|array| array["sizes"].as_array()).flatten().any(is_symbolic)
        && arrays.iter().all(|array| array["sizes"][0] == "*")
        && root.get(OUR_KEY).is_none_or(|ours| ours.is_object() || ours.is_null())
        && let Some(arrays) = root.as_object_mut().and_then(|root| root.remove("arrays"))
    {
        (root[OUR_KEY]["version"], root[OUR_KEY]["arrays"]) = (FORMAT_VERSION.into(), arrays);
    }
}
