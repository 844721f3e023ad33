//! What a call's flags mean for its link.

use std::path::Path;

/// The starts of warnings that builds often make errors of, and that no link gives.
const EARLY_WARNINGS: [&str; 4] = ["format-security", "implicit", "incompatible-pointer-types", "return-type"];

fn defers_code_to_link(flags: &[impl AsRef<str>]) -> bool {
    let last = flags.iter().map(AsRef::as_ref).rfind(|flag| flag.starts_with("-flto") || *flag == "-fno-lto");
    last.is_some_and(|flag| flag != "-fno-lto")
}

/// Whether a link under these flags makes code, and stops at a warning about it.
pub fn may_fail_on_new_warning(flags: &[impl AsRef<str>]) -> bool {
    let is_early = |warning: &str| EARLY_WARNINGS.iter().any(|start| warning.starts_with(start));
    let is_fatal = |flag: &str| flag == "-Werror" || flag.strip_prefix("-Werror=").is_some_and(|own| !is_early(own));
    defers_code_to_link(flags) && flags.iter().any(|flag| is_fatal(flag.as_ref()))
}

/// Whether this word for the linker names the output, or a file with more options.
pub fn may_name_output(word: &str) -> bool {
    word.split(',').any(|part| part.starts_with('@') || part.starts_with("-o") || part.starts_with("--output"))
}

/// The first of the `words` for the linker that may make it read a file with the name of `file`, in any folder.
pub fn input_named<'a>(file: &Path, words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = file.file_name()?.to_str()?;
    let library = name.strip_prefix("lib").and_then(|rest| Some(rest.rsplit_once('.')?.0));
    let parts = words.flat_map(|word| word.split([',', '=']).map(move |part| (word, part)));
    let mut previous = "";
    for (word, part) in parts.filter(|(_, part)| !["-Wl", "-Xlinker"].contains(part)) {
        let is_found = match if ["-l", "--library"].contains(&previous) { Some(part) } else { part.strip_prefix("-l") }
        {
            Some(searched) => Some(searched) == library || searched.strip_prefix(':') == Some(name),
            None => {
                Path::new(part).ends_with(name) && !["-soname", "--soname", "-rpath", "--rpath"].contains(&previous)
            }
        };
        if is_found {
            return Some(word);
        }
        previous = part;
    }
    None
}
