//! What the user asks about: which arrays, statements, element and sizes.

use crate::StatementId;
use anyhow::{Result, bail};

use super::Region;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For the terminal
    Text,
    /// For programs
    Json,
    /// The flow graph, for Graphviz
    Dot,
    /// One page with the source, its result and a plot of each write
    Html,
}

#[derive(clap::Args)]
pub struct Question {
    /// The form of the explanation
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub format: Format,

    /// Give a parameter a value: for store counts, plots and --element
    #[arg(long = "param", value_name = "NAME=V", value_delimiter = ',', value_parser = parameter)]
    pub parameters: Vec<(String, i64)>,

    /// Show only these arrays
    #[arg(long = "array", value_name = "NAMES", value_delimiter = ',')]
    pub arrays: Vec<String>,

    /// Show only these statements, by name or by line
    #[arg(long = "statement", value_name = "NAMES", value_delimiter = ',')]
    pub statements: Vec<String>,

    /// Follow one element, such as 'A[3][4]', at the sizes that --param gives
    #[arg(long, value_name = "ELEMENT", value_parser = element, conflicts_with = "arrays")]
    pub element: Option<Element>,
}

#[derive(Clone, serde::Serialize)]
pub struct Element {
    pub array: String,
    pub subscripts: Vec<i64>,
}

fn parameter(text: &str) -> Result<(String, i64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a name and a value, such as n=16")?;
    Ok((name.trim().to_owned(), value.trim().parse().map_err(|_| "the value must be an integer of 64 bits")?))
}

/// `A[3][4]`, `A[3, 4]`, `x[]` or `x`.
fn element(text: &str) -> Result<Element, &'static str> {
    const EXPECTED: &str = "expected an array with integer subscripts, such as 'A[3][4]'";
    let (array, rest) = text.trim().split_once('[').unwrap_or((text.trim(), "]"));
    let inside = rest.strip_suffix(']').ok_or(EXPECTED)?.replace("][", ",");
    let numbers = if inside.trim().is_empty() { Vec::new() } else { inside.split(',').collect() };
    let numbers = numbers.into_iter().map(|number| number.trim().parse());
    Ok(Element { array: array.trim().to_owned(), subscripts: numbers.collect::<Result<_, _>>().map_err(|_| EXPECTED)? })
}

/// Polly's prefix may be left out.
pub fn is_array_called(array: &str, wanted: &str) -> bool {
    array == wanted || array.strip_prefix("MemRef_") == Some(wanted)
}

fn is_statement_called(region: &Region, id: StatementId, wanted: &str) -> bool {
    let name = region.original.statement(id).name();
    name == wanted
        || name.strip_prefix("Stmt_") == Some(wanted)
        || name.split_once("_line").is_some_and(|(short, _)| short == wanted)
        || region.line_of(id).is_some_and(|line| wanted.parse() == Ok(line))
}

impl Question {
    fn wanted_arrays(&self) -> impl Iterator<Item = &String> {
        self.arrays.iter().chain(self.element.as_ref().map(|element| &element.array))
    }

    pub fn shows_array(&self, array: &str) -> bool {
        self.wanted_arrays().next().is_none() || self.wanted_arrays().any(|wanted| is_array_called(array, wanted))
    }

    pub fn shows_statement(&self, region: &Region, id: StatementId) -> bool {
        self.statements.is_empty() || self.statements.iter().any(|wanted| is_statement_called(region, id, wanted))
    }

    /// The values given to parameters of `region`. Of two for one name, the last counts.
    pub fn values_for<'a>(&self, region: &'a Region) -> Vec<(&'a str, i64)> {
        let value = |name: &'a String| Some((name.as_str(), self.parameters.iter().rfind(|(own, _)| own == name)?.1));
        region.original.parameters().iter().filter_map(value).collect()
    }

    /// A misspelt name would look like an empty answer.
    pub fn check_names(&self, regions: &[Region]) -> Result<()> {
        let refuse = |what: &str, wanted: &str, mut known: Vec<&str>| {
            known.sort_unstable();
            known.dedup();
            let choices =
                if known.is_empty() { "there is none".to_owned() } else { format!("choose from {}", known.join(", ")) };
            bail!("no {what} is called `{wanted}`: {}", choices.escape_debug())
        };
        let parameters =
            Vec::from_iter(regions.iter().flat_map(|region| region.original.parameters()).map(String::as_str));
        if let Some((name, _)) = self.parameters.iter().find(|(name, _)| !parameters.contains(&name.as_str())) {
            return refuse("parameter", name, parameters);
        }
        let mut arrays = Vec::from_iter(regions.iter().flat_map(Region::arrays));
        if self.element.is_none() {
            arrays.extend(regions.iter().flat_map(|region| &region.allocations).map(|own| own.name.as_str()));
            arrays.extend(
                regions
                    .iter()
                    .flat_map(|region| &region.loads)
                    .flat_map(|own| &own.loads)
                    .map(|own| own.array.as_str()),
            );
        }
        if let Some(name) = self.wanted_arrays().find(|wanted| !arrays.iter().any(|own| is_array_called(own, wanted))) {
            return refuse("array", name, arrays);
        }
        let statements =
            || regions.iter().flat_map(|region| region.original.statements().map(move |own| (region, own)));
        let is_known =
            |wanted: &String| statements().any(|(region, own)| is_statement_called(region, own.id(), wanted));
        match self.statements.iter().find(|wanted| !is_known(wanted)) {
            Some(name) => refuse("statement", name, statements().map(|(_, own)| own.name()).collect()),
            None => Ok(()),
        }
    }
}
