//! What a module says about its global names: which are aliases, what its constants hold, and what its functions are.

use std::collections::{HashMap, HashSet};

use super::metadata::Metadata;
use super::tokens::{tokens, unquoted};
use super::{Instruction, initializers};
use crate::assembly::{may_build_names, names_in};
use crate::model::Constant;

/// A second return from these is an edge that no block shows, even without the attribute.
const RETURNING_TWICE: [&str; 4] = ["setjmp", "getcontext", "savectx", "vfork"];
/// The root of all globals that the module's assembly names, since that can make any two one.
const ASSEMBLY: &str = "module asm";

#[derive(Default)]
pub struct Globals<'a> {
    /// For a name as Polly spells it: the others that may mean the same memory.
    aliases: HashMap<String, Vec<String>>,

    /// The tokens that declare each function, by its name without the sigil.
    headers: HashMap<&'a str, Vec<&'a str>>,
    defined: HashSet<&'a str>,
    /// The words of each attribute group, by its number.
    groups: HashMap<&'a str, Vec<&'a str>>,
    /// The lines of the variables that Polly would call by each name.
    variables: HashMap<String, Vec<&'a str>>,
    /// Whether another shared object may replace a definition.
    has_interposition: bool,
    pub metadata: Metadata<'a>,
}

/// As Polly spells a value in the name of an array.
pub fn array_stem(value: &str) -> String {
    unquoted(value).replace(|letter: char| !letter.is_alphanumeric(), "_")
}

/// The text of the module's or a call's assembly and its operands, with a blank for each escape.
fn assembly_in(line: &str) -> Option<String> {
    let (_, rest) = line.split_once('"').filter(|(before, _)| before.split(' ').any(|word| word == "asm"))?;

    let mut parts = rest.split('\\');
    Some(
        parts.next()?.to_owned()
            + &String::from_iter(parts.map(|part| format!(" {}", part.get(2..).unwrap_or_default()))),
    )
}

impl<'a> Globals<'a> {
    pub fn of(module: &'a str) -> Self {
        let (mut globals, mut may_all_be_one) = (Self { metadata: Metadata::of(module), ..Self::default() }, false);
        for line in module.lines() {
            if line.starts_with('@')
                && let Some((name, _)) = line.split_once(" = ")
            {
                globals.variables.entry(array_stem(name)).or_default().push(line);
            }
            globals.has_interposition |= line.starts_with('!') && line.contains("\"SemanticInterposition\"");
            if let Some(group) = line.strip_prefix("attributes #") {
                let mut words = group.split_whitespace();
                globals.groups.extend(words.next().map(|number| (number, words.collect())));
            } else if line.starts_with("define ") || line.starts_with("declare ") {
                let name = tokens(line).into_iter().find_map(|token| token.strip_prefix('@')).unwrap_or_default();
                if line.starts_with("define ") {
                    globals.defined.insert(name);
                }
                globals.headers.insert(name, tokens(line));
            } else if let Some(text) = assembly_in(line) {
                may_all_be_one |= may_build_names(&text);
                for word in names_in(&text) {
                    globals.aliases.entry(array_stem(&format!("@{word}"))).or_default().push(ASSEMBLY.to_owned());
                }
            } else if line.starts_with('@') && (line.contains(" alias ") || line.starts_with("@\"\\01")) {
                globals.add_alias(&tokens(line));
            }
        }
        let all = module.lines().filter(|line| may_all_be_one && line.starts_with('@'));
        for stem in Vec::from_iter(all.map(|line| array_stem(tokens(line)[0]))) {
            globals.aliases.entry(stem).or_default().push(ASSEMBLY.to_owned());
        }
        globals
    }

    /// A name that starts with the byte 1 is given to the assembler as it is, and may be another's too.
    fn add_alias(&mut self, line: &[&str]) {
        let mut targets = Vec::new();
        if line.contains(&"alias") {
            targets.extend(line[1..].iter().filter(|token| token.starts_with('@')).map(|token| array_stem(token)));
        }
        if let Some(bare) = line[0].strip_prefix("@\"\\01").map(|rest| rest.trim_end_matches('"')) {
            targets.extend([bare, bare.trim_start_matches('_')].map(|name| array_stem(&format!("@{name}"))));
        }
        self.aliases.entry(array_stem(line[0])).or_default().extend(targets);
    }

    /// The elements of the constant that Polly calls `stem`, if they all have the type `element`.
    pub fn constant_elements(&self, stem: &str, element: &str) -> Option<Vec<Option<Constant>>> {
        let [line] = self.variables.get(stem)?[..] else { return None };
        initializers::elements(line, element, self.has_interposition)
    }

    pub fn aliases_of(&self, stem: &str) -> &[String] {
        self.aliases.get(stem).map_or(&[], Vec::as_slice)
    }

    /// Whether the call, or the declaration of what it calls, has the attribute.
    fn has_attribute(&self, call: &Instruction<'_>, attribute: &str) -> bool {
        let header = call.callee().and_then(|name| self.headers.get(name)).map_or(&[][..], Vec::as_slice);
        self.spells_attribute(&call.tokens, attribute) || self.spells_attribute(header, attribute)
    }

    /// Whether these `words` have it, or name a group that does. `allockind("free` stands for all that start so.
    pub(super) fn spells_attribute(&self, words: &[&str], attribute: &str) -> bool {
        let is_it = |word: &&str| *word == attribute || attribute.contains('(') && word.starts_with(attribute);
        let groups = words.iter().filter_map(|word| self.groups.get(word.strip_prefix('#')?));
        words.iter().chain(groups.flatten()).any(is_it)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.defined.contains(function)
    }

    pub fn may_return_twice(&self, instruction: &Instruction<'_>) -> bool {
        let is_named_so = |name: &str| RETURNING_TWICE.iter().any(|part| name.contains(part));
        ["call", "invoke"].contains(&instruction.opcode())
            && (instruction.callee().is_some_and(is_named_so) || self.has_attribute(instruction, "returns_twice"))
    }

    /// Whether it calls one of `names`, and that is the C library's function.
    fn calls_library(&self, instruction: &Instruction<'_>, names: &[&str]) -> bool {
        instruction.callee().is_some_and(|name| names.contains(&name) && !self.defined.contains(name))
            && !self.has_attribute(instruction, "nobuiltin")
    }

    /// Whether it calls an operator of C++ whose mangled name starts so, in a way that a compiler may leave out.
    fn calls_operator(&self, instruction: &Instruction<'_>, starts: [&str; 2]) -> bool {
        instruction.callee().is_some_and(|name| starts.iter().any(|start| name.starts_with(start)))
            && self.spells_attribute(&instruction.tokens, "builtin")
    }

    pub fn allocates(&self, instruction: &Instruction<'_>) -> bool {
        self.calls_library(instruction, &["malloc", "calloc", "aligned_alloc"])
            || self.calls_operator(instruction, ["_Znw", "_Zna"])
            || self.has_attribute(instruction, "allockind(\"alloc")
    }

    pub fn frees(&self, instruction: &Instruction<'_>) -> bool {
        self.calls_library(instruction, &["free"])
            || self.calls_operator(instruction, ["_ZdlPv", "_ZdaPv"])
            || self.has_attribute(instruction, "allockind(\"free")
    }
}
