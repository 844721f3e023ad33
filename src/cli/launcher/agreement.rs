//! Makes sure that both calls compile under the flags with which the sources were read.
//!
//! A wrapper script may choose flags by a call's mode, its output or the path of a source.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::call::Call;
use super::drafts::{Change, Drafts};
use super::linking::may_fail_on_new_warning;
use super::listing::{Listing, Settings, may_name};
use super::reading::check_no_side_file;
use crate::cli::compiler::{is_irrelevant, starts_with_one_of};

/// The starts of further flags that a compiler lists only with `-E`, or only without. None bears on the meaning.
const OF_ONE_MODE: &str = "-fworking-directory -fsplit-lto-unit -mnoexecstack -mrelax-all -mrelax-relocations -massembler- \
    -mincremental-linker-compatible -msse2avx";

/// A wrapper script takes these runs for real ones, so it may spoil the output.
pub fn check(call: &Call, changes: &[Change], drafts: &Drafts<'_>) -> Result<()> {
    let first = Listing::of(call.as_given())?;
    let second = Listing::of(drafts.second_call())?;
    check_no_side_file(call, &second)?;
    if !call.links() && may_fail_on_new_warning(&first.words()) {
        bail!("the compiler has -flto and -Werror, so that a new warning would fail only the link");
    }
    for &Change { position, ref reading, .. } in changes {
        let source = Path::new(&call.words[position]);
        let mut others = call.sources().filter(|&other| other != position).map(|other| call.words[other].as_str());
        if let Some(other) = others.find(|other| may_name(other, source)) {
            bail!("the flags of {} cannot be told from those of {other}", source.display());
        }
        let given = first.settings_of(source);
        ensure!(!given.is_empty(), "the compiler does not list its flags");
        ensure!(meanings(&given) == meanings(&reading.settings_of(source)), "under -E, it gets other flags");
        if let Some(draft) = drafts.path_of(position) {
            let of_draft = second.settings_of(draft).into_iter().map(|settings| without_folders(settings, drafts));
            ensure!(of_draft.eq(given), "from another folder, it would get other flags");
        }
    }
    let links_alike = !call.links() || first.later_words() == second.later_words();
    ensure!(links_alike, "from another folder, it would be linked otherwise");
    Ok(())
}

/// For each run, the settings that bear on what its source means.
fn meanings(runs: &[Settings]) -> Vec<Vec<&String>> {
    let matters = |flag: &&String| !is_irrelevant(flag) && !starts_with_one_of(OF_ONE_MODE, flag);
    runs.iter().map(|settings| settings.iter().filter(matters).collect()).collect()
}

/// Without the folders that the second call adds.
fn without_folders(mut settings: Settings, drafts: &Drafts<'_>) -> Settings {
    for folder in drafts.source_folders() {
        let added = format!("-iquote {}", folder.display());
        if let Some(position) = settings.iter().position(|own| *own == added) {
            settings.remove(position);
        }
    }
    settings
}
