//! Makes sure that both calls compile under the flags with which the sources were read.
//!
//! A wrapper script may choose flags by a call's mode, its output or the path of a source.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::call::Call;
use super::drafts::Drafts;
use super::linking::may_fail_on_new_warning;
use super::listing::Listing;

/// `readings` has the listing for the position of each source that changes, and `second` compiles the `drafts`.
///
/// A wrapper script takes these runs for real ones, so it may spoil the output.
pub fn check(call: &Call, readings: &BTreeMap<usize, Listing>, drafts: &Drafts<'_>, second: &Command) -> Result<()> {
    let first = Listing::of(call.as_given())?;
    let mut copy = Command::new(second.get_program());
    copy.args(second.get_args());
    let second = Listing::of(copy)?;
    if !call.links() && may_fail_on_new_warning(&first.words()) {
        bail!("the compiler has -flto and -Werror, so that a new warning would fail only the link");
    }
    for (&position, reading) in readings {
        let source = Path::new(&call.words[position]);
        let Some(mut expected) = reading.settings_of(source) else { bail!("the compiler does not list its flags") };
        ensure!(first.settings_of(source).as_ref() == Some(&expected), "under -E, it gets other flags");
        if let Some(draft) = drafts.path_of(position) {
            expected.extend(drafts.source_folders().map(|folder| format!("-iquote {}", folder.display())));
            expected.sort();
            ensure!(second.settings_of(draft) == Some(expected), "from another folder, it would get other flags");
        }
    }
    let links_alike = !call.links() || first.linker_words() == second.linker_words();
    ensure!(links_alike, "from another folder, it would be linked otherwise");
    Ok(())
}
