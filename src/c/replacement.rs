//! Edits to a file's text.

use std::ops::Range;

use super::input::Input;
use super::source::Source;
use super::typed::is_name_part;

/// New text for a range of the source. Lines end in `\n`.
#[derive(Clone, PartialEq, Eq)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl Replacement {
    pub fn insertion(offset: usize, text: impl Into<String>) -> Self {
        Self { range: offset..offset, text: text.into() }
    }

    pub fn deletion(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }
}

/// Why `replacements` cannot be made, if they would move a use of `__LINE__`.
pub fn moved_line_use(input: Input<'_>, replacements: &[Replacement]) -> Option<(usize, &'static str)> {
    let names_file = |own: &Replacement| input.source.text[own.range.clone()].lines().any(is_line_with_file_name);
    let is_replaced = |offset: &&usize| {
        replacements.iter().any(|own| own.range.contains(offset) || own.range.start < **offset && names_file(own))
    };
    let offset = *input.tokens.line_uses.iter().find(is_replaced)?;
    let position = input.tokens.list.iter().position(|own| own.origin().is_some_and(|own| own.end > offset))?;
    Some((position, "new text would change what `__LINE__` or `__FILE__` is here"))
}

/// Whether it is `#line 7 "file"` or `# 7 "file"`.
fn is_line_with_file_name(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#').map(str::trim_start) else { return false };
    rest.contains('"') && (rest.starts_with("line") || rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// The whole file after `replacements`, each of which gets the line ends of its place.
pub fn edited_file(Input { source, tokens, .. }: Input<'_>, replacements: Vec<Replacement>) -> String {
    let mut replacements = with_emptied_lines(source, replacements);
    if let Some(&last_use) = tokens.line_uses.last() {
        replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
        keep_line_numbers(source, &mut replacements, last_use);
        let mut ends = source.branch_ends(|bytes| replacements.iter().any(|own| bytes.contains(&own.range.start)));
        ends.retain(|&end| {
            end <= last_use && !replacements.iter().any(|own| own.range.start < end && end <= own.range.end)
        });
        let renumbering = |end: usize| Replacement::insertion(end, format!("#line {}\n", source.presumed_line_of(end)));
        replacements.splice(..0, ends.into_iter().map(renumbering));
    }
    for Replacement { range, text } in &mut replacements {
        // The last line may have no end.
        let line_end = source.line_around(range.start).end;
        if source.text[..line_end].rsplit_once('\n').is_some_and(|(before, _)| before.ends_with('\r')) {
            *text = text.replace('\n', "\r\n");
        }
    }
    spliced(source, 0..source.text.len(), replacements)
}

/// Adds a `#line` wherever the source goes on after sorted `replacements`, up to the offset `until`.
fn keep_line_numbers(source: &Source, replacements: &mut [Replacement], until: usize) {
    for run in replacements.chunk_by_mut(|first, second| second.range.start <= first.range.end) {
        let (start, end) = (run[0].range.start, run.iter().map(|own| own.range.end).max().unwrap_or(0));
        let text = String::from_iter(run.iter().flat_map(|own| own.text.chars()).filter(|&own| own <= '\u{FF}'));
        let old = &source.text[start..end];
        // A directive in the old text may be a `#line`.
        if end <= until && (text.matches('\n').count() != old.matches('\n').count() || old.contains('#')) {
            let starts_line = if text.is_empty() { &source.text[..start] } else { &text }.ends_with('\n');
            let line_break = if starts_line { "" } else { "\n" };
            run[run.len() - 1].text += &format!("{line_break}#line {}\n", source.presumed_line_of(end));
        }
    }
}

/// The source's `range` after `replacements`, as text for another replacement.
pub fn edited_part(source: &Source, range: Range<usize>, replacements: Vec<Replacement>) -> String {
    let mut replacements = with_emptied_lines(source, replacements);
    for own in replacements.iter_mut().filter(|own| own.text.is_empty()) {
        own.range = own.range.start.max(range.start)..own.range.end.min(range.end);
    }
    spliced(source, range, replacements).replace("\r\n", "\n")
}

/// Makes deletions take along the spaces that they would leave at either end of a line, and a line that they leave blank.
fn with_emptied_lines(source: &Source, mut replacements: Vec<Replacement>) -> Vec<Replacement> {
    let (text, blanks) = (&source.text, [' ', '\t']);
    let is_deletion = |own: &Replacement| own.text.is_empty() && !own.range.is_empty();
    let mut deletions = Vec::from_iter(replacements.extract_if(.., |own| is_deletion(own)).map(|own| own.range));
    deletions.sort_by_key(|range| range.start);
    deletions.dedup_by(|next, last| {
        let is_joined = text[last.end.min(next.start)..next.start].trim_matches(blanks).is_empty();
        let stays_apart = !text[..last.end].ends_with('\n');
        if is_joined && stays_apart {
            last.end = last.end.max(next.end);
        }
        is_joined && stays_apart
    });
    for mut range in deletions {
        let ends_line = text[range.end..].trim_start_matches(blanks).starts_with(['\r', '\n']);
        if ends_line && !text[..range.end].ends_with('\n') {
            range = match source.bare_line_ends(&range) {
                (Some(start), Some(end)) => start..end,
                _ => text[..range.start].trim_end_matches(blanks).len()..range.end,
            };
        } else if !text[..range.end].ends_with('\n') && source.bare_line_ends(&range).0.is_some() {
            range.end = text.len() - text[range.end..].trim_start_matches(blanks).len();
        }
        replacements.push(Replacement::deletion(range));
    }
    replacements
}

fn spliced(source: &Source, whole: Range<usize>, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|replacement| (replacement.range.start, replacement.range.end));
    let (mut result, mut done, mut joints) = (String::new(), whole.start, Vec::new());
    for Replacement { range, text } in replacements {
        append(&mut result, &source.text[done..range.start.max(done)]);
        // Whole lines, and marks for the checker, leave the lines around them alone.
        let is_text = !range.is_empty() || text.chars().any(|own| own <= '\u{FF}');
        joints.extend((is_text && !source.text[..range.start].ends_with('\n')).then_some(result.len()));
        append(&mut result, &text);
        joints.extend((is_text && !source.text[..range.end].ends_with('\n')).then_some(result.len()));
        done = range.end.max(done);
    }
    append(&mut result, &source.text[done..whole.end.max(done)]);
    without_trailing_blanks(&result, &joints)
}

/// `text` without the blanks that end a line at one of the ascending `joints`.
fn without_trailing_blanks(text: &str, joints: &[usize]) -> String {
    let is_filler = |own: char| own == ' ' || own == '\t' || own > '\u{FF}';
    let (mut result, mut done) = (String::new(), 0);
    for &joint in joints {
        let (start, rest) =
            (text[..joint].trim_end_matches(is_filler).len(), text[joint..].trim_start_matches(is_filler));
        if start >= done && rest.starts_with(['\r', '\n']) {
            let end = text.len() - rest.len();
            result += &text[done..start];
            result.extend(text[start..end].chars().filter(|own| !own.is_ascii()));
            done = end;
        }
    }
    result + &text[done..]
}

/// Keeps two words apart that an edit has brought together.
pub fn append(text: &mut String, more: &str) {
    if text.ends_with(is_name_part) && more.starts_with(is_name_part) {
        text.push(' ');
    }
    *text += more;
}
