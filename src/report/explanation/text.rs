//! The explanation for a terminal. It is written with colours, which are stripped for anything else.

use anstyle::{AnsiColor, Style};

use super::findings::{Fate, Findings, Safety};
use super::{Explanation, NO_REGION, printable};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GOOD: Style = AnsiColor::Green.on_default();
const UNSURE: Style = AnsiColor::Yellow.on_default();

#[derive(Default)]
struct Page(String);

impl Page {
    /// One line. All text passes through here, so the input's own escapes never get out.
    fn line(&mut self, depth: usize, parts: &[(Style, &str)]) {
        self.0 += &"  ".repeat(depth);
        self.0.extend(parts.iter().map(|(style, text)| format!("{style}{}{style:#}", printable(text))));
        self.0.push('\n');
    }

    fn heading(&mut self, title: &str, is_needed: bool) {
        if is_needed {
            self.0.push('\n');
            self.line(0, &[(BOLD, title)]);
        }
    }
}

pub fn render(explanation: &Explanation) -> String {
    let mut page = Page::default();
    if explanation.scops.is_empty() {
        page.line(0, &[(PLAIN, &format!("{}: {NO_REGION}", explanation.file))]);
    }
    for (index, scop) in explanation.scops.iter().enumerate() {
        page.0 += if index > 0 { "\n" } else { "" };
        page.line(0, &[(BOLD.underline(), format!("{}: {}", explanation.file, scop.name).trim_end())]);
        if let Some(element) = &scop.element {
            let at = Some(scop.sizes()).filter(|sizes| !sizes.is_empty()).map(|sizes| format!(" at {sizes}"));
            page.line(
                1,
                &[(PLAIN, &format!("element {}{:?}{}", element.array, element.subscripts, at.unwrap_or_default()))],
            );
        }
        for section in [statements, writes, values, allocations, loads, notes] {
            section(&mut page, scop);
        }
    }
    page.0
}

fn at_line(line: Option<usize>) -> String {
    line.map_or_else(String::new, |line| format!(" at line {line}"))
}

fn in_brackets(count: Option<u64>) -> String {
    count.map_or_else(String::new, |count| format!(" ({count})"))
}

fn statements(page: &mut Page, scop: &Findings) {
    page.heading("Statements", !scop.statements.is_empty());
    for statement in &scop.statements {
        let text = statement.source.as_ref().unwrap_or(&statement.domain);
        page.line(1, &[(PLAIN, &format!("{}: ", statement.place.statement)), (FAINT, text)]);
    }
}

fn writes(page: &mut Page, scop: &Findings) {
    page.heading("Writes", !scop.writes.is_empty());
    for write in &scop.writes {
        let stores = write.stores.map_or_else(String::new, |stores| format!(": {}", stores.words(write.may)));
        page.line(1, &[(BOLD, &write.title()), (PLAIN, &stores)]);
        for part in &write.parts {
            let colour = match part.fate {
                Fate::Kept => AnsiColor::Blue,
                Fate::Overwritten => AnsiColor::Red,
                Fate::Dead => AnsiColor::Magenta,
                Fate::Redundant => AnsiColor::Green,
            };
            let words = format!("{}: {}", in_brackets(part.count), part.words());
            page.line(2, &[(colour.on_default(), part.fate.name()), (PLAIN, &words)]);
            page.line(3, &[(FAINT, &part.instances)]);
        }
    }
    scop.total().into_iter().for_each(|total| page.line(1, &[(PLAIN, &format!("total: {total}"))]));
}

fn values(page: &mut Page, scop: &Findings) {
    page.heading("Values", scop.covers_values());
    for chains in scop.chains.chunk_by(|first, second| first.array == second.array) {
        let is_approximate = scop.approximate_arrays.contains(&chains[0].array);
        let caveat =
            if is_approximate { ": too complex to follow exactly, so some possible chains may not occur" } else { "" };
        page.line(1, &[(BOLD, &chains[0].array), (UNSURE, caveat)]);
        for chain in chains {
            let words = format!("{}: {}", in_brackets(chain.count), chain.ends().join(" -> "));
            page.line(2, &[(if chain.certain { GOOD } else { UNSURE }, chain.certainty()), (PLAIN, &words)]);
            chain.details().iter().for_each(|detail| page.line(3, &[(FAINT, detail)]));
        }
    }
    for array in &scop.unknown_arrays {
        page.line(1, &[(BOLD, array), (UNSURE, ": unknown, as following it would cost too much")]);
    }
}

fn allocations(page: &mut Page, scop: &Findings) {
    page.heading("Allocations", !scop.allocations.is_empty());
    for own in &scop.allocations {
        let facts = Vec::from_iter(own.facts().into_iter().map(|(words, line)| words + &at_line(line))).join("; ");
        page.line(1, &[(BOLD, &own.name), (PLAIN, &format!(" ({}{}): {facts}", own.kind, at_line(own.line)))]);
    }
}

fn loads(page: &mut Page, scop: &Findings) {
    page.heading("Loads", scop.covers_loads());
    let Some(loads) = &scop.loads else {
        return page.line(1, &[(UNSURE, "unknown, as the proofs would cost too much")]);
    };
    for load in loads {
        let line = if load.text.is_some() { load.place.line } else { None };
        let place = format!("{}: ", at_line(line));
        let style = if load.safety == Safety::Always { GOOD } else { UNSURE };
        page.line(1, &[(BOLD, &load.title()), (PLAIN, &place), (style, &load.message)]);
        if let Some(safe) = load.partly_safe() {
            page.line(3, &[(FAINT, safe)]);
        }
        if let Some(words) = &load.hoisting_message {
            page.line(2, &[(PLAIN, words)]);
        }
    }
    if loads.is_empty() {
        return;
    }
    for barrier in &scop.barriers {
        page.line(1, &[(PLAIN, &format!("barrier: {} may not return, or may free memory", barrier.statement))]);
    }
}

fn notes(page: &mut Page, scop: &Findings) {
    page.heading("Notes", !scop.remarks.is_empty());
    for remark in &scop.remarks {
        page.line(1, &[(PLAIN, &format!("{}{}: {}", remark.kind, at_line(remark.line), remark.message))]);
    }
}
