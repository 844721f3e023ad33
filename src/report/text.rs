//! The report for people: what goes, largest first, and what may hide more.

use std::collections::BTreeMap;

use crate::{Remark, RemarkKind};

use super::findings::{self, share_of_work};
use super::summary::Summary;
use super::{Subject, details, join_lines};

/// The most further places that one note lists.
const MAX_PLACES: usize = 6;

/// The report on the SCoPs of one file, and what it adds to that of the run.
pub fn file(subjects: &[Subject<'_>], is_verbose: bool) -> (String, Summary) {
    let (mut all, mut summary) = (Vec::new(), Summary::of_one_file());
    let mut is_sampled = false;
    for subject in subjects {
        let savings = subject.savings();
        let own = findings::of(subject, savings.as_ref());
        if let Some(savings) = savings
            && own.iter().any(|finding| !finding.is_scalar)
        {
            is_sampled |= !savings.sizes.is_empty();
            summary.note_gain(savings.share * savings.work, share_of_work(savings.share, subject));
        }
        summary.count(subject, &own);
        all.extend(own);
    }
    summary.is_sampled = is_sampled;
    all.retain(|finding| is_verbose || !finding.is_scalar);
    all.sort_by(|first, second| second.saved.total_cmp(&first.saved));
    let mut lines = Vec::from_iter(all.into_iter().flat_map(|finding| finding.lines));
    lines.extend(if is_verbose { subjects.iter().flat_map(details::lines).collect() } else { notes(subjects) });
    (join_lines(&lines), summary)
}

/// One place that a note is about.
struct Place<'a> {
    line: Option<usize>,
    message: &'a str,
    /// The name in it, if notes that differ only in that are joined.
    name: Option<&'a str>,
}

/// Each note once, with all the places that it is about.
fn notes(subjects: &[Subject<'_>]) -> Vec<String> {
    let mut kinds = BTreeMap::<String, Vec<Place<'_>>>::new();
    for subject in subjects {
        let is_changed = !subject.outcome.edits.is_empty();
        for Remark { kind, message, line, .. } in &subject.outcome.remarks {
            let is_news = match kind {
                RemarkKind::Unprofitable => false,
                RemarkKind::Assumption | RemarkKind::Call => is_changed,
                _ => true,
            };
            if is_news {
                let name = if *kind == RemarkKind::Input { message.split('`').nth(1) } else { None };
                let key = name.map_or(message.clone(), |name| message.replacen(&format!("`{name}`"), "``", 1));
                let line = line.or(subject.first_line());
                kinds.entry(key).or_default().push(Place { line, message, name });
            }
        }
    }
    let mut kinds = Vec::from_iter(kinds.into_values());
    for places in &mut kinds {
        places.sort_by_key(|place| (place.line, place.name));
        places.dedup_by_key(|place| (place.line, place.name));
    }
    kinds.sort_by_key(|places| places[0].line);
    kinds.iter().map(|places| note(subjects[0].file, &places[0], &places[1..])).collect()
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
