//! The flags under which a compiler writes files besides its output. They do not change what a source means.

/// The starts of those that are one word, and of those that are valid only with one of them.
const ALONE: &str = "-MD -MMD -MP -Wp,-M --coverage -ftest-coverage -fprofile-exclude-files -fprofile-filter-files \
    -fstack-usage -save-temps --save-temps -ftime-trace -fdump- -fopt-info -fcallgraph-info -fsave-optimization-record";
/// Those with a value, which may be the next word.
const WITH_VALUE: [&str; 6] = ["-MF", "-MT", "-MQ", "-MJ", "-aux-info", "--serialize-diagnostics"];

pub fn writes_side_file(flag: &str) -> bool {
    // A list for the preprocessor may go on with a macro.
    let has_more = flag.starts_with("-Wp,") && flag.matches(",-").count() > 1;
    // gcc lists `--coverage` with one dash.
    flag == "-coverage" || !has_more && ALONE.split_whitespace().chain(WITH_VALUE).any(|start| flag.starts_with(start))
}

pub fn without_side_files<'a>(mut words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        if WITH_VALUE.contains(&word) {
            words.next();
        } else if word.starts_with("-X") || word == "-mllvm" {
            // The next word is for another program.
            kept.extend([word].into_iter().chain(words.next()).map(str::to_owned));
        } else if !writes_side_file(word) {
            kept.push(word.to_owned());
        }
    }
    kept
}
