//! The report for people: what goes, largest first, and what may hide more.

use std::collections::BTreeMap;

use crate::{Remark, RemarkKind};

use super::summary::Summary;
use super::{Entry, join_lines};

/// The most further places that one note lists.
const MAX_PLACES: usize = 6;

/// The report on the SCoPs of one file, and what it adds to that of the run.
pub fn file(file: &str, entries: Vec<Entry>) -> (String, Summary) {
    let (mut findings, mut remarks, mut details) = (Vec::new(), Vec::new(), String::new());
    let mut summary = Summary::of_one_file();
    for entry in entries {
        findings.extend(entry.findings);
        remarks.extend(entry.notes);
        details += &entry.section;
        summary.add(entry.summary);
    }
    findings.sort_by(|first, second| second.saved.total_cmp(&first.saved));
    let lines = findings.into_iter().flat_map(|finding| finding.lines).chain(notes(file, &remarks));
    (join_lines(&Vec::from_iter(lines)) + &details, summary)
}

/// One place that a note is about.
struct Place<'a> {
    line: Option<usize>,
    message: &'a str,
    /// The name in it, if notes that differ only in that are joined.
    name: Option<&'a str>,
}

/// Each note once, with all the places that it is about.
fn notes(file: &str, remarks: &[Remark]) -> Vec<String> {
    let mut kinds = BTreeMap::<String, Vec<Place<'_>>>::new();
    for Remark { kind, message, line, .. } in remarks {
        let name = if *kind == RemarkKind::Input { message.split('`').nth(1) } else { None };
        let key = name.map_or(message.clone(), |name| message.replacen(&format!("`{name}`"), "``", 1));
        kinds.entry(key).or_default().push(Place { line: *line, message, name });
    }
    let mut kinds = Vec::from_iter(kinds.into_values());
    for places in &mut kinds {
        places.sort_by_key(|place| (place.line, place.name));
        places.dedup_by_key(|place| (place.line, place.name));
    }
    kinds.sort_by_key(|places| places[0].line);
    kinds.iter().map(|places| note(file, &places[0], &places[1..])).collect()
}

fn note(file: &str, first: &Place<'_>, others: &[Place<'_>]) -> String {
    let words = |place: &Place<'_>| {
        let name = place.name.filter(|&name| Some(name) != first.name).map(|name| format!("`{name}`"));
        Vec::from_iter(name.into_iter().chain(place.line.map(|line| format!("at line {line}")))).join(" ")
    };
    let mut listed = Vec::from_iter(others.iter().take(MAX_PLACES).map(words));
    if others.len() > MAX_PLACES {
        listed.push(format!("and {} more", others.len() - MAX_PLACES));
    }
    let also = if listed.is_empty() { String::new() } else { format!(" (also {})", listed.join(", ")) };
    let line = first.line.map_or(String::new(), |line| format!(":{line}"));
    format!("{file}{line}: note: {}{also}", first.message)
}
