//! Changes names in printed IR, and nothing else.

use std::collections::HashMap;

use super::defined_function;
use super::tokens::{comma_separated, is_local, is_unnamed, label, spans, tokens, unquoted, up_to_closing};

/// `line` with new locals and labels. `rename` also gets the tokens before and after each.
pub fn renamed_line(line: &str, mut rename: impl FnMut(&str, [&str; 2]) -> Option<String>) -> String {
    if let Some(label) = label(line) {
        return rename(&format!("%{label}"), ["label", ""]).map_or(line.to_owned(), |new| format!("{}:", &new[1..]));
    }
    let spans = spans(line);
    let token = |index: usize| spans.get(index).map_or("", |span| &line[span.clone()]);
    let (mut text, mut done) = (String::new(), 0);
    for (index, span) in spans.iter().enumerate().filter(|&(index, _)| is_local(token(index))) {
        if let Some(new) = rename(token(index), [token(index.wrapping_sub(1)), token(index + 1)]) {
            text.extend([&line[done..span.start], &new]);
            done = span.end;
        }
    }
    text + &line[done..]
}

/// `line` with new blocks in the pairs of a PHI. `new_label` takes and gives labels without their sigil.
pub fn with_new_predecessors<'n>(line: &str, new_label: impl Fn(&str) -> Option<&'n str>) -> String {
    renamed_line(line, |name, around| match around {
        [",", "]"] => new_label(&name[1..]).map(|label| format!("%{label}")),
        _ => None,
    })
}

/// `start`, made longer until `module` nowhere has it after `before`.
pub fn unused_word(module: &str, start: &str, before: &str) -> String {
    let mut word = start.to_owned();
    while module.contains(&format!("{before}{word}")) {
        word.push('x');
    }
    word
}

/// The name of `block` with `suffix` at its end.
pub fn with_suffix(block: &str, suffix: &str) -> String {
    match block.strip_suffix('"') {
        Some(open) => format!("{open}{suffix}\""),
        None if is_unnamed(block) => format!("%b{}{suffix}", &block[1..]),
        None => format!("{block}{suffix}"),
    }
}

/// `module` with `suffix` on each of `blocks`, which are pairs of a function and a block.
pub fn suffix_blocks(module: &str, blocks: &[(&str, &str)], suffix: &str) -> String {
    let (mut text, mut own) = (String::new(), Vec::new());
    for line in module.lines() {
        if let Some(function) = defined_function(line) {
            own = blocks.iter().filter(|(name, _)| *name == function).map(|&(_, block)| block).collect();
        } else if line == "}" {
            own.clear();
        }
        let rename = |name: &str, around: [&str; 2]| {
            (own.contains(&name) && names_block(around)).then(|| with_suffix(name, suffix))
        };
        text += &if own.is_empty() { line.to_owned() } else { renamed_line(line, rename) };
        text.push('\n');
    }
    text
}

/// `module` with a name of `word` and a number for each block whose own is long, as after inlining a template. Polly
/// makes file names of them.
pub fn shorten_labels(module: &str, word: &str) -> String {
    const MAX_LENGTH: usize = 32;
    let mut numbers = HashMap::<String, usize>::new();
    let mut rename = |name: &str, around: [&str; 2]| {
        let count = numbers.len();
        (name.len() > MAX_LENGTH && names_block(around))
            .then(|| format!("%{word}.block.{}", numbers.entry(name.to_owned()).or_insert(count)))
    };
    module.lines().map(|line| renamed_line(line, &mut rename) + "\n").collect()
}

/// By the tokens before and after it. A type may have the name of a block, but never its place.
fn names_block(around: [&str; 2]) -> bool {
    around[0] == "label" || around == [",", "]"]
}

/// A module in which every local has a short name of letters and digits that no global has. Polly
/// builds its own names from these without merging any two.
pub struct Numbered {
    pub module: String,
    /// The name that each had before.
    pub originals: HashMap<String, String>,
}

impl Numbered {
    /// Names that contain `filter` get `mark` at their end, so that Polly can still select them.
    pub fn new(module: &str, filter: Option<&str>, mark: &str) -> Self {
        let prefix = unused_word(module, "v", "@");
        let (mut numbers, mut text) = (HashMap::<String, usize>::new(), String::new());
        let mut rename = |name: &str, _: [&str; 2]| {
            let count = numbers.len();
            let number = *numbers.entry(name.to_owned()).or_insert(count);
            let is_selected = filter.is_some_and(|filter| !is_unnamed(name) && unquoted(name).contains(filter));
            Some(format!("%{prefix}{number}{}", if is_selected { mark } else { "" }))
        };
        let mut header = None;
        for line in module.lines() {
            if let Some(header) = header
                && label(line).is_none()
            {
                text += &(renamed_line(&format!("{}:", unnamed_arguments(header)), &mut rename) + "\n");
            }
            header = line.starts_with("define ").then_some(line);
            text += &(renamed_line(line, &mut rename) + "\n");
        }
        let originals = numbers.into_iter().map(|(name, number)| (format!("%{prefix}{number}"), name)).collect();
        Self { module: text, originals }
    }
}

/// This is also the number of an entry block without a name, which is not printed.
fn unnamed_arguments(header: &str) -> usize {
    let all = tokens(header);
    let start = all.iter().position(|token| token.starts_with('@')).map_or(0, |name| name + 2);
    let names = comma_separated(up_to_closing(&all[start..])).into_iter().filter_map(<[_]>::last);
    names.filter(|name| is_local(name) && is_unnamed(name)).count()
}
