//! Diffs that `patch` accepts.

pub fn unified_diff(name: &str, before: &[u8], after: &[u8]) -> Vec<u8> {
    let (diff, name, mut text) = (similar::TextDiff::from_lines(before, after), name_for_patch(name), Vec::new());
    diff.unified_diff().header(&name, &name).to_writer(&mut text).expect("a vector takes all bytes");
    text
}

/// `patch` ends a name at a space unless a tab follows, and reads quotes as C does.
fn name_for_patch(name: &str) -> String {
    let needs_escape = |character: char| character.is_ascii_control() || character == '"' || character == '\\';
    if name.contains(needs_escape) || name.trim() != name {
        let spell = |own: char| if needs_escape(own) { format!("\\{:03o}", u32::from(own)) } else { own.to_string() };
        format!("\"{}\"", String::from_iter(name.chars().map(spell)))
    } else if name.contains(' ') {
        format!("{name}\t")
    } else {
        name.to_owned()
    }
}
