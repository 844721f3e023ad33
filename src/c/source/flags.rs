//! The words of a compiler's call: which belong together, and which only ask for files besides its output.

/// Flags with a path, in the same word or the next.
pub const PATH_FLAGS: [&str; 7] =
    ["-isystem", "-iquote", "-idirafter", "-isysroot", "-imacros", "--sysroot=", "--sysroot"];
/// The other known flags whose value may be the next word.
const WITH_VALUE: &str = "-o -x -MF -MT -MQ -MJ -D -U -I -include -l -L --param -target -arch -meabi -mthread-model \
    -mllvm -Xassembler -Xlinker -aux-info --serialize-diagnostics";
/// The starts of those that write a further file, and of those that are valid only with one of them. They do not
/// change what a source means.
const WITH_SIDE_FILE: &str = "-MD -MMD -MP -MF -MT -MQ -MJ -Wp,-M --coverage -ftest-coverage -fprofile-exclude-files \
    -fprofile-filter-files -fstack-usage -save-temps --save-temps -ftime-trace -fdump- -fopt-info -fcallgraph-info \
    -fsave-optimization-record -aux-info --serialize-diagnostics";

/// Whether the word after `flag` is its value, whatever that starts with.
pub fn takes_next_word(flag: &str) -> bool {
    !flag.ends_with('=') && WITH_VALUE.split_whitespace().chain(PATH_FLAGS).any(|known| known == flag)
}

pub fn writes_side_file(flag: &str) -> bool {
    // A list for the preprocessor may go on with a macro.
    let has_more = flag.starts_with("-Wp,") && flag.matches(",-").count() > 1;
    // gcc lists `--coverage` with one dash.
    flag == "-coverage" || !has_more && WITH_SIDE_FILE.split_whitespace().any(|start| flag.starts_with(start))
}

pub fn without_side_files<'a>(mut words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        // Every `-X` flag hands the next word to another program.
        let value = if takes_next_word(word) || word.starts_with("-X") { words.next() } else { None };
        if !writes_side_file(word) {
            kept.extend([word].into_iter().chain(value).map(str::to_owned));
        }
    }
    kept
}
