//! The flags under which a compiler writes files besides its output. They do not change what a source means.

/// The starts of those that are one word.
const ALONE: &str = "-MD -MMD -MP -Wp,-MD, -Wp,-MMD, --coverage -ftest-coverage -fstack-usage -save-temps -ftime-trace \
    -fdump- -fcallgraph-info -fsave-optimization-record";
/// Those with a value, which may be the next word.
const WITH_VALUE: [&str; 4] = ["-MF", "-MT", "-MQ", "-MJ"];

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
        } else if !writes_side_file(word) {
            kept.push(word.to_owned());
        }
    }
    kept
}
