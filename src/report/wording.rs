//! Edits in words.

use crate::{AccessId, Edit, Reason, Remark, RemarkKind, Scop};

use super::Subject;

/// A reason's name for programs, its words for people, and the accesses that it points to.
pub struct Why {
    pub code: &'static str,
    pub words: String,
    pub accesses: Vec<AccessId>,
}

pub fn why(scop: &Scop, edit: &Edit) -> Why {
    why_naming(edit, &|access| reference(scop, access))
}

/// The reason in words, with lines in place of accesses where the input has them.
pub fn why_in_source(subject: &Subject<'_>, edit: &Edit) -> String {
    let name = |access: AccessId| match subject.line_of(access.statement()) {
        Some(line) => format!("line {line}"),
        None => reference(subject.scop, access),
    };
    why_naming(edit, &name).words
}

fn why_naming(edit: &Edit, name: &dyn Fn(AccessId) -> String) -> Why {
    let (code, template, accesses) = match &edit.reason {
        Reason::NeverExecutes => ("never-executes", "it never executes", Vec::new()),
        Reason::IdenticalTo(write) => ("identical", "{} has just stored the same value there", vec![*write]),
        Reason::MergedInto(write) => ("merged", "{} stores the same value, and takes over", vec![*write]),
        Reason::OverwrittenBy(writes) => ("overwritten", "overwritten by {} before any read", writes.clone()),
        Reason::AlreadyLoadedBy(read) => ("redundant", "it stores what {} loaded from there", vec![*read]),
        Reason::AlreadyStored(writes) if writes.is_empty() => {
            ("known-value", "the element has held that value from the start", Vec::new())
        }
        Reason::AlreadyStored(writes) => {
            ("known-value", "the element already holds that value, as after {}", writes.clone())
        }
        Reason::Identity => ("identity", "it leaves the element as it is, as `x += 0 * y` does", Vec::new()),
        Reason::NeverRead => ("never-read", "the value is never read, and not live-out", Vec::new()),
        Reason::ReadOnlyBy(reads) => ("feeds-dead", "only {} can see the value, to no effect", reads.clone()),
        Reason::Dead => ("dead", "the value reaches no live read and no live-out element", Vec::new()),
        Reason::FeedsNothing => ("feeds-nothing", "it feeds no write", Vec::new()),
        Reason::NoEffect => ("no-effect", "it has no effect left", Vec::new()),
        Reason::Custom(words) => ("other", words.as_str(), Vec::new()),
    };
    let mut names = Vec::from_iter(accesses.iter().map(|&access| name(access)));
    names.dedup();
    Why { code, words: template.replace("{}", &names.join(" or ")), accesses }
}

/// `write #1 of S`
fn reference(scop: &Scop, id: AccessId) -> String {
    format!("{} #{} of {}", verb(scop, id), id.position(), scop.statement(id.statement()).name())
}

/// `read`, `write` or `statement`
pub fn kind(scop: &Scop, edit: &Edit) -> &'static str {
    edit.access.map_or("statement", |access| verb(scop, access))
}

fn verb(scop: &Scop, id: AccessId) -> &'static str {
    if scop.access(id).is_write() { "write" } else { "read" }
}

pub fn remark_kind(remark: &Remark) -> &'static str {
    match remark.kind {
        RemarkKind::Assumption => "assumption",
        RemarkKind::GaveUp => "gave-up",
        RemarkKind::Blocker => "blocker",
        RemarkKind::Unprofitable => "unprofitable",
        RemarkKind::Hoisted => "hoisted",
        RemarkKind::Call => "call",
        _ => "input",
    }
}

/// `1 write`, `2 writes`
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
