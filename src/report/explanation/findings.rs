//! The findings on one SCoP. Their JSON is the schema in `docs/explain.md`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::plot::Plot;
use super::question::Element;
use crate::report::wording::counted;

#[derive(Serialize)]
pub struct Findings {
    pub name: String,
    pub line: Option<usize>,
    pub last_line: Option<usize>,
    /// Each with the value that `--param` gives it.
    pub parameters: BTreeMap<String, Option<i64>>,
    pub element: Option<Element>,
    pub statements: Vec<Statement>,
    pub writes: Vec<Write>,
    pub stores: Option<Stores>,
    pub chains: Vec<Chain>,
    pub approximate_arrays: Vec<String>,
    pub unknown_arrays: Vec<String>,
    pub allocations: Vec<Allocation>,
    pub loads: Option<Vec<Load>>,
    pub barriers: Vec<Place>,
    pub remarks: Vec<Remark>,
}

/// A statement, or one of its accesses.
#[derive(Clone, Serialize)]
pub struct Place {
    pub statement: String,
    pub statement_index: usize,
    pub access_index: Option<usize>,
    pub line: Option<usize>,
}

impl Place {
    /// `write #1 of S`
    pub fn words(&self, verb: &str) -> String {
        match self.access_index {
            Some(index) => format!("{verb} #{index} of {}", self.statement),
            None => self.statement.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct Statement {
    #[serde(flatten)]
    pub place: Place,
    pub domain: String,
    pub source: Option<String>,
}

#[derive(Serialize)]
pub struct Write {
    #[serde(flatten)]
    pub place: Place,
    pub array: String,
    pub may: bool,
    pub stores: Option<Stores>,
    pub parts: Vec<Part>,
    #[serde(skip)]
    pub plot: Option<Result<Plot, String>>,
}

impl Write {
    /// `may-write #1 of S (A)`
    pub fn title(&self) -> String {
        format!("{} ({})", self.place.words(if self.may { "may-write" } else { "write" }), self.array)
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Stores {
    pub before: u64,
    pub after: u64,
}

impl Stores {
    pub fn words(self, is_upper_bound: bool) -> String {
        let bound = if is_upper_bound { "at most " } else { "" };
        format!("{bound}{} before, {} after", counted(self.before, "store"), self.after)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Kept,
    Overwritten,
    Dead,
    Redundant,
}

impl Fate {
    pub const ALL: [Self; 4] = [Self::Kept, Self::Overwritten, Self::Dead, Self::Redundant];

    pub fn name(self) -> &'static str {
        ["kept", "overwritten", "dead", "redundant"][self as usize]
    }
}

/// Instances of a write that go, or stay, for one reason.
#[derive(Serialize)]
pub struct Part {
    pub fate: Fate,
    pub pass: Option<String>,
    pub reason: &'static str,
    pub message: String,
    pub because_of: Vec<Place>,
    pub instances: String,
    pub count: Option<u64>,
}

impl Part {
    /// The message, to follow the name of the fate.
    pub fn words(&self) -> &str {
        self.message.strip_prefix(self.fate.name()).map_or(&self.message, str::trim_start)
    }
}

#[derive(Serialize)]
pub struct Chain {
    pub array: String,
    pub certain: bool,
    pub write: Option<Place>,
    pub read: Option<Place>,
    pub relation: String,
    pub elements: String,
    pub count: Option<u64>,
    /// For one element: the pairs themselves, if they are few.
    pub pairs: Option<Vec<(Vec<i64>, Vec<i64>)>>,
}

impl Chain {
    pub fn certainty(&self) -> &'static str {
        if self.certain { "certain" } else { "possible" }
    }

    pub fn ends(&self) -> [String; 2] {
        let words =
            |end: &Option<Place>, verb, outside: &str| end.as_ref().map_or(outside.to_owned(), |own| own.words(verb));
        [words(&self.write, "write", "input"), words(&self.read, "read", "live-out")]
    }

    /// The pairs one by one, or else the relation.
    pub fn details(&self) -> Vec<String> {
        let tuple = |end: &Option<Place>, point: &[i64]| {
            format!("{}{point:?}", end.as_ref().map_or(&self.array, |place| &place.statement))
        };
        let pair =
            |(from, to): &(Vec<i64>, Vec<i64>)| format!("{} -> {}", tuple(&self.write, from), tuple(&self.read, to));
        self.pairs.as_ref().map_or_else(|| vec![self.relation.clone()], |pairs| pairs.iter().map(pair).collect())
    }
}

#[derive(Serialize)]
pub struct Allocation {
    pub name: String,
    pub kind: &'static str,
    pub line: Option<usize>,
    pub escape: Option<Escape>,
    pub last_use: Option<usize>,
    pub used_until: Option<usize>,
    pub freed: Vec<usize>,
    pub removed: bool,
}

#[derive(Serialize)]
pub struct Escape {
    pub kind: &'static str,
    pub to: Option<String>,
    pub line: Option<usize>,
    pub message: String,
}

impl Allocation {
    /// What is known about it, each with the line that it names.
    pub fn facts(&self) -> Vec<(String, Option<usize>)> {
        let escape = self.escape.as_ref().map(|escape| (format!("escapes: {}", escape.message), escape.line));
        let mut facts = vec![escape.unwrap_or(("does not escape".to_owned(), None))];
        facts.extend(match (self.last_use, &self.escape) {
            (None, None) => Some(("never used".to_owned(), None)),
            (None, Some(_)) => None,
            (line, None) => Some(("last used".to_owned(), line)),
            (line, Some(_)) => Some(("last used by name".to_owned(), line)),
        });
        facts.extend(self.used_until.map(|line| ("in a loop that ends".to_owned(), Some(line))));
        facts.extend(self.freed.iter().map(|&line| ("freed".to_owned(), Some(line))));
        if self.removed {
            facts.push(("removed as a temporary".to_owned(), None));
        }
        facts
    }
}

/// At which of its instances a load is proved safe.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    Always,
    Partly,
    Never,
    Unknown,
}

#[derive(Serialize)]
pub struct Load {
    #[serde(flatten)]
    pub place: Place,
    pub array: String,
    pub text: Option<String>,
    pub guarded: bool,
    pub safety: Safety,
    pub instances: String,
    pub safe: Option<String>,
    pub declared: Option<String>,
    pub message: String,
    pub hoisting: Option<&'static str>,
    pub hoisting_message: Option<String>,
}

impl Load {
    pub fn title(&self) -> String {
        let name = self.text.clone().unwrap_or_else(|| format!("{} ({})", self.place.words("read"), self.array));
        if self.guarded { format!("{name}, guarded") } else { name }
    }

    /// Where it is safe, if that is neither everywhere nor nowhere.
    pub fn partly_safe(&self) -> Option<&String> {
        if self.safety == Safety::Partly { self.safe.as_ref() } else { None }
    }
}

#[derive(Serialize)]
pub struct Remark {
    pub kind: &'static str,
    pub message: String,
    pub line: Option<usize>,
}

impl Findings {
    pub fn covers_values(&self) -> bool {
        !self.chains.is_empty() || !self.unknown_arrays.is_empty()
    }

    /// That they are unknown is worth saying too.
    pub fn covers_loads(&self) -> bool {
        self.loads.as_ref().is_none_or(|loads| !loads.is_empty())
    }

    /// `n = 8, m = 4`
    pub fn sizes(&self) -> String {
        let given = self.parameters.iter().filter_map(|(name, value)| Some(format!("{name} = {}", (*value)?)));
        Vec::from_iter(given).join(", ")
    }

    /// The sum of the counts, or how to get one.
    pub fn total(&self) -> Option<String> {
        let missing = self.parameters.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| format!("{name}=V"));
        match (self.stores, Vec::from_iter(missing).join(","), self.sizes()) {
            _ if self.writes.is_empty() => None,
            (Some(stores), _, sizes) => {
                let words = stores.words(self.writes.iter().any(|write| write.may));
                Some(if sizes.is_empty() { words } else { format!("{words}, at {sizes}") })
            }
            (None, missing, _) if missing.is_empty() => Some("the stores are too many to count".to_owned()),
            (None, missing, _) => Some(format!("to count the stores, add --param {missing}")),
        }
    }
}
