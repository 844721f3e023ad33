//! Generated statements, and their layout.

use crate::c::source::{Kind, Source, Span, Tokens, lex, lex_code};

/// The condition of an `if`.
#[derive(Clone)]
pub enum Test {
    /// That of the source.
    Own(String),
    Inverted(String),
    New(String),
    /// A new one that stands in the place of a loop, and costs less than that did.
    ForLoop(String),
}

/// Lines are relative to the statement's own indentation, and end in `\n`.
#[derive(Clone)]
pub enum Code {
    /// One statement or declaration. The flag says that it cannot do without braces around it.
    Text(String, bool),
    /// Comments and pragmas, on lines of their own.
    Note(String),
    /// A comment at the end of the line before.
    Trailing(String),
    /// The notes before this token, which starts a statement of a block or closes one.
    Gap(usize, Vec<Code>),
    /// With its colon.
    Label(String),
    Block(Vec<Code>),
    /// A loop's header, its body, and the first token of the source's loop that it stands for.
    Loop(String, Vec<Code>, Option<usize>),
    /// The body of a `do` loop, and what follows it.
    Do(Vec<Code>, String),
    /// `do ... while (0)`
    Once(Vec<Code>),
    If(Test, Vec<Code>, Vec<Code>),
}

impl Code {
    pub fn under(self, test: Option<String>) -> Self {
        match test {
            Some(test) => Self::If(Test::New(test), vec![self], Vec::new()),
            None => self,
        }
    }

    pub fn all_under(items: Vec<Self>, test: Option<String>) -> Vec<Self> {
        match test {
            Some(test) => vec![Self::If(Test::New(test), items, Vec::new())],
            None => items,
        }
    }

    /// Whether it is one statement that no `else` after it can belong to.
    pub fn is_closed(&self) -> bool {
        match self {
            Self::Text(lines, needs_braces) => !needs_braces && !lines.contains("if"),
            Self::Loop(_, body, _) => matches!(body.as_slice(), [only] if only.is_closed()) || body.len() > 1,
            Self::Block(_) | Self::Do(..) | Self::Once(_) => true,
            Self::Note(_) | Self::Trailing(_) | Self::Gap(..) | Self::Label(_) | Self::If(..) => false,
        }
    }

    /// `items`, without the braces of blocks that declare nothing and have no pragma.
    pub fn unwrapped(items: Vec<Self>) -> Vec<Self> {
        let unwrap = |item: Self| match item {
            Self::Block(inner) if !inner.iter().any(Self::needs_its_block) => inner,
            other => vec![other],
        };
        items.into_iter().flat_map(unwrap).collect()
    }

    /// A pragma such as `STDC FP_CONTRACT` must stand first in its block, and holds to the end of that.
    fn needs_its_block(&self) -> bool {
        match self {
            Self::Gap(_, notes) => notes
                .iter()
                .any(|note| matches!(note, Self::Note(text) if !lex(text).iter().all(|own| own.kind == Kind::Comment))),
            other => matches!(other, Self::Text(_, true) | Self::Label(_)),
        }
    }

    pub fn is_statement(&self) -> bool {
        !matches!(self, Self::Note(_) | Self::Trailing(_) | Self::Gap(..))
    }

    /// Whether there is a loop in it with a new test, and no further loop, in its body.
    pub fn has_guard_in_innermost_loop(&self) -> bool {
        fn has_loop(code: &Code) -> bool {
            matches!(code, Code::Loop(..))
                || matches!(code, Code::Text(text, _) if lex_code(text).iter().any(|word| ["for", "while"].contains(&word.text)))
                || code.children().any(has_loop)
        }
        fn has_guard(code: &Code) -> bool {
            matches!(code, Code::If(Test::New(_), ..)) || code.children().any(has_guard)
        }
        match self {
            Self::Loop(_, body, _) if !body.iter().any(has_loop) => body.iter().any(has_guard),
            _ => self.children().any(Self::has_guard_in_innermost_loop),
        }
    }

    /// Whether a new test in it divides.
    pub fn has_dividing_guard(&self) -> bool {
        matches!(self, Self::If(Test::New(test), ..) if test.contains(['%', '/']))
            || self.children().any(Self::has_dividing_guard)
    }

    fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, second): (&[Self], &[Self]) = match self {
            Self::Block(items) | Self::Loop(_, items, _) | Self::Do(items, _) | Self::Once(items) => (items, &[]),
            Self::If(_, then, otherwise) => (then, otherwise),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }
}

/// Whether `text` ends in a `//` comment or a directive, which would take in what follows on its line.
pub fn needs_its_line_end(text: &str) -> bool {
    lex(text).last().is_some_and(|last| {
        last.kind == Kind::Directive
            || last.kind == Kind::Comment && !last.text.ends_with("*/")
            || last.text.starts_with("//")
    })
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// One level of indentation, as the tokens `region` have it.
pub fn indentation_step<'s>(source: &'s Source, tokens: &Tokens, region: &Span) -> &'s str {
    let text = tokens.extent(region).map_or("", |range| &source.text[source.line_around(range.start).start..range.end]);
    let lines = text.lines().filter(|line| !is_blank(line));
    let margins = Vec::from_iter(lines.map(|line| &line[..line.len() - line.trim_start().len()]));
    let mut steps = margins.windows(2).filter_map(|pair| pair[1].strip_prefix(pair[0]));
    steps.find(|step| (1..=4).contains(&step.len())).unwrap_or("  ")
}

/// `text` with `prefix` before each line. Lines that continue a token stay as they are.
pub fn indent(text: &str, prefix: &str) -> String {
    let mut is_continued = false;
    let indent_line = |line: &str| {
        let stays =
            std::mem::replace(&mut is_continued, line.trim_end_matches(['\r', '\n']).ends_with('\\')) || is_blank(line);
        format!("{}{line}", if stays { "" } else { prefix })
    };
    text.split_inclusive('\n').map(indent_line).collect()
}

/// `step` is one level of indentation.
pub fn render(items: &[Code], step: &str) -> String {
    let with_notes = items.iter().flat_map(|item| match item {
        Code::Gap(_, notes) => notes.as_slice(),
        other => std::slice::from_ref(other),
    });
    let (mut text, items) = (String::new(), Vec::from_iter(with_notes));
    let mut last_start = 0;
    for (index, item) in items.iter().enumerate() {
        if !matches!(item, Code::Trailing(_)) {
            last_start = text.len();
        }
        match item {
            Code::Gap(..) => {}
            Code::Label(label) => {
                let next = items[index + 1..].iter().find(|own| own.is_statement());
                let has_statement = next.is_some_and(|next| !matches!(next, Code::Text(_, true)));
                text += &format!("{label}{}\n", if has_statement { "" } else { ";" });
            }
            Code::Trailing(comment) if !text.is_empty() && !needs_its_line_end(&text[last_start..]) => {
                text.pop();
                text += &format!(" {comment}\n");
            }
            Code::Text(lines, _) | Code::Note(lines) | Code::Trailing(lines) => text += &format!("{lines}\n"),
            Code::Block(inner) => text += &format!("{{\n{}}}\n", indent(&render(inner, step), step)),
            Code::Loop(header, body, _) => text += &format!("{header}{}\n", self::body(body, step, false)),
            Code::Do(inner, end) => text += &format!("do{} {end}\n", body(inner, step, true)),
            Code::Once(inner) => text += &format!("do{} while (0);\n", body(inner, step, true)),
            Code::If(test, then, otherwise) => {
                let test = match test {
                    Test::Own(test) | Test::New(test) | Test::ForLoop(test) => test.clone(),
                    Test::Inverted(test) => format!("!({test})"),
                };
                let cannot_dangle = |lines: &str| !lines.contains("if") && !lines.contains('{');
                let is_plain = matches!(then.as_slice(), [Code::Text(lines, false)] if cannot_dangle(lines));
                text += &format!("if ({test}){}", body(then, step, !is_plain || !otherwise.is_empty()));
                match otherwise.as_slice() {
                    [] => text.push('\n'),
                    [Code::If(..)] => text += &format!(" else {}", render(otherwise, step)),
                    _ => text += &format!(" else{}\n", body(otherwise, step, true)),
                }
            }
        }
    }
    text
}

/// What follows a header, without the last line end.
fn body(items: &[Code], step: &str, needs_braces: bool) -> String {
    match items {
        [Code::Block(inner)] => body(inner, step, true),
        [Code::Text(lines, false)] if lines.starts_with('{') => format!(" {lines}"),
        [Code::Text(_, false) | Code::Loop(..) | Code::If(..)] if !needs_braces => {
            format!("\n{}", indent(&render(items, step), step).trim_end_matches('\n'))
        }
        _ => format!(" {{\n{}}}", indent(&render(items, step), step)),
    }
}
