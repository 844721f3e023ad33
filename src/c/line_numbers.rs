//! Adds `#line` directives, so that compilers and debuggers point into the input.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::source::{Kind, Source, decode, lex_code, lexemes};

/// `output` with the line numbers of `source`, which is the file `name`.
pub fn numbered(source: &Source, output: &str, name: &[u8]) -> String {
    let (mark, output) = output.split_at(source.start());
    let (input, lines) = (&source.text[source.start()..], Vec::from_iter(output.split_inclusive('\n')));
    let (old, new) = (Vec::from_iter(input.lines().map(str::trim)), Vec::from_iter(output.lines().map(str::trim)));
    let (numbers, is_open) = (source.presumed_numbers(), open_lines(output));
    let line_end = if lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let (mut text, mut is_due) = (format!("{mark}#line 1 \"{}\"{line_end}", escaped(name)), false);
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        is_due |= operation.new_range().start > 0 || operation.old_range().start > 0;
        for (offset, index) in operation.new_range().enumerate() {
            if is_due && !is_open[index] {
                let original =
                    operation.old_range().start + if matches!(operation, DiffOp::Equal { .. }) { offset } else { 0 };
                text += &format!("#line {}{line_end}", numbers[original.min(numbers.len() - 1)]);
                is_due = false;
            }
            text += lines[index];
        }
    }
    text
}

/// For each line, whether a directive before it would land in a token, a comment or a macro's arguments.
fn open_lines(text: &str) -> Vec<bool> {
    let (mut is_open, mut depth, mut done, mut follows_name) = (vec![false], 0, 0, false);
    let mut conditionals = Vec::new();
    for lexeme in lexemes(text) {
        if lexeme.kind == Kind::Directive {
            follow_conditional(lexeme.text, &mut depth, &mut conditionals);
        }
        let in_call = depth > 0 || follows_name && lexeme.text == "(";
        let gap = text[done..lexeme.range.start].split_inclusive('\n').filter(|part| part.ends_with('\n'));
        is_open.extend(gap.map(|part| in_call || part.contains('\\')));
        is_open.extend(lexeme.text.matches('\n').map(|_| true));
        depth += i32::from(lexeme.text == "(") - i32::from(lexeme.text == ")");
        (done, follows_name) = (lexeme.range.end, lexeme.kind == Kind::Word);
    }
    is_open.extend(text[done..].matches('\n').map(|_| false));
    is_open
}

/// Takes back the brackets of an arm where the next starts, and those of an `#if 0`. `open` has the `depth` before each
/// conditional, and whether its current arm is such.
fn follow_conditional(directive: &str, depth: &mut i32, open: &mut Vec<(i32, bool)>) {
    match Vec::from_iter(lex_code(directive.trim_start_matches(['#', '%', ':'])).iter().map(|own| own.text))[..] {
        [keyword, ref test @ ..] if keyword.starts_with("if") => open.push((*depth, test == ["0"])),
        [keyword, ..]
            if keyword.starts_with("el")
                && let Some((before, is_skipped)) = open.last_mut() =>
        {
            (*depth, *is_skipped) = (*before, false);
        }
        ["endif", ..] if let Some((before, true)) = open.pop() => *depth = before,
        _ => {}
    }
}

/// The inside of a string literal. A question mark could start a trigraph.
fn escaped(name: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' | ..b' ' => format!("\\{byte:03o}"),
        _ => decode(&[byte]),
    };
    name.iter().map(escape).collect()
}
