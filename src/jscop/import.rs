//! From JSON to the model, with the meaning of a plain file where our keys are absent.

use serde::Deserialize;
use serde_json::Value as Json;

use super::fields::{Fields, missing};
use super::namesakes::suspicious_scalars;
use super::{FORMAT_VERSION, OUR_KEY, Object};
use crate::Error;
use crate::model::{
    AccessId, AccessSpec, Constant, Order, Remark, RemarkKind, Scop, ScopSpec, StatementId, StatementSpec,
};

pub fn parse(text: &str) -> Result<Object, Error> {
    match serde_json::from_str(text) {
        Ok(Json::Object(document)) => Ok(document),
        Ok(_) => Err(Error::new("expected a JSON object with `context` and `statements`").at(1, 1)),
        Err(error) => {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            Err(Error::new(format!("invalid JSON: {cause}")).at(error.line(), error.column().max(1)))
        }
    }
}

pub fn build(document: &Object) -> Result<Scop, Error> {
    let root = Fields(document);
    let version = document.get(OUR_KEY).and_then(|ours| ours.get("version"));
    if let Some(version) = version.filter(|version| version.as_u64() != Some(FORMAT_VERSION)) {
        let message = format!("format version {version} is unknown: this scoptrim reads version {FORMAT_VERSION}");
        return Err(Error::new(message).under("version"));
    }
    let mut importer = Importer { has_version: version.is_some(), ..Importer::default() };
    let mut spec = ScopSpec::new(root.optional::<&str>("name")?.unwrap_or(""), root.required::<&str>("context")?);
    if !document.contains_key("statements") {
        return Err(missing("statements"));
    }
    let ours = importer.additions(root, &["version", "live_out", "assumed", "contents", "arrays"])?;
    (spec.live_out, spec.assumed) = (optional(ours, "live_out")?, optional(ours, "assumed")?);
    let holder = ours.filter(|ours| ours.0.contains_key("arrays")).unwrap_or(root);
    for (name, is_integer, layout) in holder.each("arrays", |_, array| declared_array(array))? {
        if is_integer {
            spec.integer_arrays.insert(name.clone());
        }
        if spec.declared_arrays.insert(name.clone(), layout).is_some() {
            spec.ambiguous_arrays.insert(name);
        }
    }
    let lists_accesses = root.each("statements", |_, statement| Ok(statement.0.contains_key("accesses")))?;
    importer.lists_accesses = lists_accesses.contains(&true) || lists_accesses.is_empty();
    spec.statements = root.each("statements", |index, statement| importer.statement(StatementId(index), statement))?;

    spec.ambiguous_arrays.extend(suspicious_scalars(&spec.statements));
    let mut scop = spec.build()?;
    scop.drop_placeholders(&importer.removed_accesses, &importer.removed_statements)?;
    if let Some(ours) = ours {
        ours.each("contents", |_, entry| add_contents(&mut scop, entry))?;
    }
    if !importer.lists_accesses {
        scop.remarks.push(Remark::new(RemarkKind::Input, "the file lists no accesses, so every statement stays"));
    }
    Ok(scop)
}

fn add_contents(scop: &mut Scop, entry: Fields<'_>) -> Result<(), Error> {
    let value = entry.required::<&str>("value")?;
    let constant = Constant::of_literal(value)
        .ok_or_else(|| Error::new(format!("expected `0`, `1`, `0.0` or `1.0`, found `{value}`")).under("value"))?;
    let elements = scop.parse_set(entry.required("elements")?).map_err(|error| error.under("elements"))?;
    if let Some(name) = elements.used_parameters()?.iter().find(|name| !scop.parameters.contains(name)) {
        return Err(Error::new(format!("the SCoP has no parameter `{name}`")).under("elements"));
    }
    Ok(scop.add_contents(constant, &elements.drop_unused_params()?)?)
}

/// An array's name, whether it holds integers, and its layout.
fn declared_array(array: Fields<'_>) -> Result<(String, bool, String), Error> {
    let name = array.required("name")?;
    let element = array.required::<&str>("type")?.trim_end_matches('>');
    let is_integer = element.rsplit_once('i').is_some_and(|(_, bits)| bits.parse::<u32>().is_ok());
    let mut layout = element.to_owned();
    for (index, size) in array.required::<Vec<Json>>("sizes")?.iter().enumerate() {
        let text = size.as_str().map_or_else(|| size.to_string(), str::to_owned);
        if !(size.is_string() || size.is_number()) || text.trim().parse::<f64>().is_ok_and(|size| size < 0.0) {
            let message = format!("the size {text} is negative or not a size");
            return Err(Error::new(message).under_item("sizes", index));
        }
        // The outermost size moves no element.
        layout += &format!("[{}]", if index == 0 { "" } else { text.trim() });
    }
    Ok((name, is_integer, layout))
}

fn optional<'a, T: Deserialize<'a>>(additions: Option<Fields<'a>>, key: &str) -> Result<Option<T>, Error> {
    additions.map_or(Ok(None), |additions| additions.optional(key))
}

#[derive(Default)]
struct Importer {
    has_version: bool,
    /// False for a file that only gives schedules, whose accesses are unknown.
    lists_accesses: bool,
    removed_statements: Vec<StatementId>,
    removed_accesses: Vec<AccessId>,
}

impl Importer {
    fn additions<'a>(&self, object: Fields<'a>, known: &[&str]) -> Result<Option<Fields<'a>>, Error> {
        let additions = object.additions(known)?;
        if additions.is_some() && !self.has_version {
            let message =
                format!(r#"added keys need "{OUR_KEY}": {{"version": {FORMAT_VERSION}}} at the top of the file"#);
            return Err(Error::new(message).under(OUR_KEY));
        }
        Ok(additions)
    }

    fn statement(&mut self, id: StatementId, statement: Fields<'_>) -> Result<StatementSpec, Error> {
        let ours = self.additions(statement, &["order", "effects", "origin", "removed"])?;
        let mut spec =
            StatementSpec::new(statement.required::<&str>("domain")?, statement.required::<&str>("schedule")?);
        if self.lists_accesses && !statement.0.contains_key("accesses") {
            return Err(Error::new("the key `accesses` is missing, though other statements have it"));
        }
        spec.name = statement.optional("name")?;
        spec.origin = optional(ours, "origin")?;
        // Polly names a statement with control flow inside after its first and last block.
        let is_region = spec.name.iter().chain([&spec.domain]).any(|name| name.contains("__TO__"));
        spec.accesses = statement.each("accesses", |position, access| {
            self.access(AccessId { statement: id, position }, access, is_region)
        })?;
        spec.order = match optional::<&str>(ours, "order")? {
            Some("listed") => Order::Listed,
            Some("exact") => Order::Exact,
            Some("unknown") => Order::Unknown,
            Some(_) => return Err(Error::new("expected `listed`, `exact` or `unknown`").under("order")),
            None if is_region => Order::Unknown,
            None => Order::Listed,
        };
        spec.has_effects = optional(ours, "effects")?.unwrap_or(!self.lists_accesses);
        if optional(ours, "removed")? == Some(true) {
            self.removed_statements.push(id);
        }
        Ok(spec)
    }

    fn access(&mut self, id: AccessId, access: Fields<'_>, is_in_region: bool) -> Result<AccessSpec, Error> {
        let ours = self.additions(access, &["value", "may", "step", "may_trap", "origin", "removed"])?;
        let is_write = match access.required("kind")? {
            "read" => false,
            "write" => true,
            other => return Err(Error::new(format!("expected `read` or `write`, found `{other}`")).under("kind")),
        };
        if optional(ours, "removed")? == Some(true) {
            self.removed_accesses.push(id);
        }
        Ok(AccessSpec {
            is_write,
            relation: access.required("relation")?,
            may: optional(ours, "may")?.or(is_in_region.then_some(true)),
            value: optional(ours, "value")?,
            step: optional(ours, "step")?,
            origin: optional(ours, "origin")?,
            may_trap: optional(ours, "may_trap")?,
        })
    }
}
