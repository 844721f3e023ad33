//! The numbers that the preprocessor gives to lines.

use std::ops::Range;

use super::{Kind, Source, lexemes};

impl Source {
    /// Each directive's words, and the offset of the line after it.
    fn directives(&self) -> impl Iterator<Item = (Vec<String>, usize)> {
        let lines = lexemes(&self.text[self.start()..]).filter(|lexeme| lexeme.kind == Kind::Directive);
        lines.map(|line| {
            let words = line.directive_parts().iter().take(2).map(|part| part.text.to_owned()).collect();
            (words, self.line_around(self.start() + line.range.end).end)
        })
    }

    /// The number of each line, after the text's own `#line` directives.
    pub fn presumed_numbers(&self) -> &[usize] {
        self.presumed_numbers.get_or_init(|| {
            let mut numbers = Vec::new();
            let mut extend = |count: usize, first: usize| numbers.extend((first..).take(count - numbers.len()));
            let mut first = 1;
            for (words, next_line) in self.directives() {
                if let Some(stated) = stated_number(&words).and_then(|word| word.parse::<u32>().ok()) {
                    extend(self.line_of(next_line) - 1, std::mem::replace(&mut first, stated as usize));
                }
            }
            extend(self.line_ends.len() + 1, first);
            numbers
        })
    }

    /// What `__LINE__` is at `offset`.
    pub fn presumed_line_of(&self, offset: usize) -> usize {
        self.presumed_numbers()[self.line_of(offset) - 1]
    }

    /// Whether those numbers hold in every build: no `#line` has a macro, or stands under an `#if`.
    pub fn has_certain_numbers(&self) -> bool {
        let mut depth = 0;
        self.directives().all(|(words, _)| {
            let name = words.first().map_or("", String::as_str);
            depth += i32::from(name.starts_with("if")) - i32::from(name == "endif");
            stated_number(&words).is_none_or(|word| depth == 0 && word.parse::<u32>().is_ok())
        })
    }

    /// Where the text goes on after each branch of the `#if` groups that `is_changed` picks by their bytes. A branch
    /// that is skipped does not count its own `#line`, so one is needed there.
    pub fn branch_ends(&self, is_changed: impl Fn(Range<usize>) -> bool) -> Vec<usize> {
        let (mut open, mut ends) = (Vec::<Vec<usize>>::new(), Vec::new());
        for (words, next_line) in self.directives() {
            match words.first().map_or("", String::as_str) {
                "if" | "ifdef" | "ifndef" => open.push(vec![next_line]),
                "elif" | "elifdef" | "elifndef" | "else" if let Some(group) = open.last_mut() => group.push(next_line),
                "endif" => {
                    if let Some(group) = open.pop().filter(|group| is_changed(group[0]..next_line)) {
                        ends.extend(group[1..].iter().copied().chain([next_line]));
                    }
                }
                _ => {}
            }
        }
        ends.retain(|&end| end < self.text.len());
        ends.sort_unstable();
        ends
    }
}

/// The operand of `#line 7` or `# 7`.
fn stated_number(words: &[String]) -> Option<&String> {
    match words {
        [name, number] if name == "line" => Some(number),
        _ => words.first().filter(|first| first.starts_with(|digit: char| digit.is_ascii_digit())),
    }
}
