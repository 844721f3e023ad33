//! Cuts the unexpanded text of a file into its file-scope items.
//!
//! Two items that are taken for one only cost a wider guard. So an item ends only where it does in every build, and a
//! block is left out only where it is sure to be that of a function. If the brackets do not show that, no cut is trusted.

use std::collections::BTreeSet;
use std::mem::take;

use super::conditionals::ConditionalId;
use super::definitions::Definition;
use super::names::Names;
use crate::c::source::{Kind, Lexeme, plain_name};

/// Where the text stands within an item.
#[derive(Clone, Default)]
struct Nesting {
    /// What closes each open bracket.
    closers: Vec<&'static str>,
    is_in_function: bool,
    has_initializer: bool,
}

/// An open `#if`.
struct Group {
    at_start: Nesting,
    /// The brackets that its first branch has left open.
    after_first: Option<Vec<&'static str>>,
    /// Whether an item reaches across one of its directives, so that another build may end it elsewhere.
    holds_item: bool,
}

pub struct Items<'a> {
    names: &'a Names<'a>,
    pub finished: Vec<Definition>,
    pub current: Definition,
    /// The words that an item may declare in another build.
    pub conditional_names: BTreeSet<String>,
    /// Whether the cuts may be wrong.
    pub is_confused: bool,
    nesting: Nesting,
    groups: Vec<Group>,
    /// The word before the last outermost `(`, and what the item defined up to there.
    before_brackets: (String, BTreeSet<String>),
    /// The part before the block of a function whose body no caller relies on.
    head: Option<Definition>,
}

impl<'a> Items<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        let (finished, conditional_names, current, nesting, groups, before_brackets) = Default::default();
        Self {
            names,
            finished,
            conditional_names,
            current,
            is_confused: false,
            nesting,
            groups,
            before_brackets,
            head: None,
        }
    }

    fn is_in_function(&self) -> bool {
        self.nesting.is_in_function
    }

    pub fn is_between_items(&self) -> bool {
        self.current.uses.is_empty()
    }

    pub fn has_open_brackets(&self) -> bool {
        !self.nesting.closers.is_empty()
    }

    /// Whether a word here may be a name that the item declares, and not that of a parameter or a value.
    fn may_declare(&self) -> bool {
        let Nesting { closers, is_in_function, has_initializer } = &self.nesting;
        !is_in_function
            && !has_initializer
            && (closers.first() != Some(&")") || self.names.is_macro(&self.before_brackets.0))
    }

    pub fn open_group(&mut self) {
        self.groups.push(Group {
            at_start: self.nesting.clone(),
            after_first: None,
            holds_item: !self.is_between_items(),
        });
    }

    pub fn next_branch(&mut self) {
        let is_unfinished = !self.is_between_items();
        let Some(group) = self.groups.last_mut() else { return };
        let ended = std::mem::replace(&mut self.nesting, group.at_start.clone()).closers;
        self.is_confused |= *group.after_first.get_or_insert_with(|| ended.clone()) != ended;
        group.holds_item |= is_unfinished;
    }

    pub fn close_group(&mut self, has_else: bool) {
        let Some(Group { at_start, after_first, .. }) = self.groups.pop() else { return };
        self.is_confused |= after_first.is_some_and(|first| first != self.nesting.closers)
            || !has_else && at_start.closers != self.nesting.closers;
    }

    pub fn token(&mut self, previous: &str, lexeme: &Lexeme<'_>, conditionals: BTreeSet<ConditionalId>) {
        let (text, is_outermost) = (lexeme.text, !self.has_open_brackets());
        if lexeme.kind == Kind::Word {
            let text = &*plain_name(text);
            let is_chosen = !conditionals.is_empty() && self.may_declare();
            if is_chosen {
                self.conditional_names.insert(text.to_owned());
            }
            // A branch may declare what another gets as a macro, such as `bool`.
            let is_stand_in = is_chosen
                && (self.names.is_systems_macro(text)
                    || self.names.is_macro(text) && !self.nesting.closers.contains(&"]") && !self.is_between_items());
            if is_stand_in || !self.is_in_function() && self.names.globals.contains(text) {
                self.current.defines.insert(text.to_owned());
            }
            self.current.uses.insert(text.to_owned());
            self.is_confused |= self.names.traits.unbalanced.contains(text);
        }
        self.current.conditionals.extend(conditionals);
        match text {
            // The braces of `extern "C"` open no scope.
            "{" if is_outermost && previous.starts_with('"') => self.end_item(),
            "}" | ";" if is_outermost => self.end_item(),
            "=" if is_outermost => self.nesting.has_initializer = true,
            "(" => {
                if is_outermost {
                    self.before_brackets = (plain_name(previous).into_owned(), self.current.defines.clone());
                }
                self.nesting.closers.push(")");
            }
            "[" => self.nesting.closers.push("]"),
            "{" => {
                if is_outermost && previous == ")" && self.names.is_function(&self.before_brackets.0) {
                    self.start_function();
                }
                self.nesting.closers.push("}");
            }
            ")" | "]" | "}" => {
                self.is_confused |= self.nesting.closers.pop() != Some(text);
                if self.is_in_function() && !self.has_open_brackets() {
                    self.end_item();
                }
            }
            _ => {}
        }
    }

    fn start_function(&mut self) {
        let Definition { uses, conditionals, has_include, .. } = &self.current;
        let head = Definition {
            defines: self.before_brackets.1.clone(),
            uses: uses.clone(),
            conditionals: conditionals.clone(),
            has_include: *has_include,
            ..Definition::default()
        };
        // Brackets or another branch may make any word of the head the function's name.
        let is_known = head.uses.iter().any(|word| self.names.known_functions.contains(word.as_str()));
        self.head = (!is_known).then_some(head);
        self.nesting.is_in_function = true;
    }

    fn end_item(&mut self) {
        let head = self.head.take();
        self.nesting = Nesting::default();
        if !self.groups.iter().any(|group| group.holds_item) {
            let whole = take(&mut self.current);
            self.finished.push(head.unwrap_or(whole));
        }
    }
}
