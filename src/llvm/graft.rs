//! Puts single functions from what has become of a module back into the module itself.
//!
//! `opt` numbers metadata and attribute groups anew each time. So the module goes on its way with a list of all its
//! nodes, which afterwards tells what each is called.

use std::collections::{BTreeSet, HashMap};

use super::ir::defined_function;
use super::ir::metadata::numbered_node;
use super::ir::rename::unused_word;
use super::ir::tokens::{is_unnamed, spans, tokens};

#[derive(Clone)]
pub struct Graft<'a> {
    original: &'a str,
    /// The name of that list.
    list: String,
    nodes: Vec<&'a str>,
    /// The text of each function and global, by its name with the sigil.
    items: HashMap<&'a str, &'a str>,
    replaced: HashMap<&'a str, String>,
    /// New functions and globals, each after its name.
    added: Vec<(String, String)>,
    /// New nodes and attribute groups.
    numbered: String,
    /// Nodes and attribute groups from this number on are new.
    free_number: usize,
    sources: usize,
}

/// The parts of a module that start at the margin: a definition of a function, or else one line.
fn items(module: &str) -> impl Iterator<Item = &str> {
    let mut rest = module;
    std::iter::from_fn(move || {
        let ending = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
        let (item, after) = rest.split_at(rest.find(ending)? + ending.len());
        rest = after;
        Some(item)
    })
}

/// What `item` declares or defines, if that is a function, a global or a type.
fn name_of(item: &str) -> Option<&str> {
    let is_function = item.starts_with("define ") || item.starts_with("declare ");
    if !is_function && !item.starts_with(['@', '%']) {
        return None;
    }
    let first = tokens(item.lines().next()?);
    first.into_iter().find(|token| !is_function || token.starts_with('@'))
}

/// The 12 of `!12` or `#12`.
fn number_of(token: &str) -> Option<usize> {
    token.strip_prefix(['!', '#'])?.parse().ok()
}

fn highest_number(module: &str) -> usize {
    let defined = module.lines().filter_map(|line| line.trim_start_matches("attributes ").split(' ').next());
    defined.filter_map(number_of).max().unwrap_or(0)
}

impl<'a> Graft<'a> {
    /// `None` if the module refers to a function, a type or a block by a name that may change.
    pub fn onto(original: &'a str) -> Option<Self> {
        let items: HashMap<&str, &str> = items(original).filter_map(|item| Some((name_of(item)?, item))).collect();
        let is_unstable = |(name, item): (&&str, &&str)| is_unnamed(name) && !item.starts_with('@');
        if original.contains("blockaddress(") || items.iter().any(is_unstable) {
            return None;
        }
        Some(Self {
            original,
            list: format!("!{} = ", unused_word(original, "scoptrim.nodes", "")),
            nodes: original.lines().filter_map(numbered_node).map(|(name, _)| name).collect(),
            items,
            replaced: HashMap::new(),
            added: Vec::new(),
            numbered: String::new(),
            free_number: highest_number(original) + 1,
            sources: 0,
        })
    }

    /// The module from which those must come that are [taken from](Self::take).
    pub fn tracked(&self) -> String {
        format!("{}{}!{{{}}}\n", self.original, self.list, self.nodes.join(", "))
    }

    /// Takes these functions from `source`, with all that is new there.
    pub fn take(&mut self, source: &str, functions: &BTreeSet<String>) {
        if functions.is_empty() {
            return;
        }
        let names = self.new_names(source);
        let is_old_node = |item: &str| numbered_node(item).is_some_and(|(name, _)| names.contains_key(name));
        let first_number = self.free_number;
        let renamed = |item: &str| renumbered(item, &names, first_number);
        for item in items(source) {
            match name_of(item).map(|name| (name, self.items.get_key_value(name))) {
                Some((_, Some((&name, &old)))) => {
                    let is_wanted = defined_function(item.lines().next().unwrap_or_default())
                        .is_some_and(|own| functions.contains(&own));
                    // A pass may have raised the alignment of a global.
                    if is_wanted || item.starts_with('@') && alignment(item) > alignment(old) {
                        self.replaced.insert(name, renamed(item));
                    }
                }
                Some((name, None)) => {
                    let name = names.get(name).map_or(name, String::as_str);
                    if self.added.iter().all(|(known, _)| known != name) {
                        self.added.push((name.to_owned(), renamed(item)));
                    }
                }
                None if item.starts_with("attributes #") || numbered_node(item).is_some() && !is_old_node(item) => {
                    self.numbered += &renamed(item);
                }
                None => {}
            }
        }
        self.free_number += highest_number(source) + 1;
        self.sources += 1;
    }

    /// For the old nodes of `source`, and for its new private globals, whose names another source may use too.
    fn new_names<'s>(&self, source: &'s str) -> HashMap<&'s str, String> {
        let list = source.lines().find_map(|line| line.strip_prefix(&self.list)).unwrap_or_default();
        let nodes = tokens(list).into_iter().filter(|token| number_of(token).is_some());
        let mut names = HashMap::from_iter(nodes.zip(self.nodes.iter().map(|&old| old.to_owned())));
        let is_private = |item: &&str| item.starts_with('@') && item.contains(" = private ");
        for name in items(source).filter(is_private).filter_map(name_of).filter(|name| !self.items.contains_key(name)) {
            names.insert(name, format!("@{}{}.{}", self.list.trim_matches(['!', ' ', '=']), self.sources, names.len()));
        }
        names
    }

    pub fn module(&self) -> String {
        let old = items(self.original)
            .map(|item| name_of(item).and_then(|name| self.replaced.get(name)).map_or(item, String::as_str));
        old.chain(self.added.iter().map(|(_, item)| item.as_str())).chain([self.numbered.as_str()]).collect()
    }
}

fn alignment(global: &str) -> Option<u64> {
    global.rsplit_once(", align ")?.1.split([',', ' ', '\n']).next()?.parse().ok()
}

/// `item` with the `names`, and with `offset` added to the number of every other node and attribute group.
fn renumbered(item: &str, names: &HashMap<&str, String>, offset: usize) -> String {
    let mut text = String::new();
    for line in item.split_inclusive('\n') {
        let mut done = 0;
        for span in spans(line) {
            let token = &line[span.clone()];
            let shifted = || number_of(token).map(|number| format!("{}{}", &token[..1], number + offset));
            if let Some(new) = names.get(token).cloned().or_else(shifted) {
                text.extend([&line[done..span.start], &new]);
                done = span.end;
            }
        }
        text += &line[done..];
    }
    text
}
