//! A frontend for a small format of its own. Each line copies some elements, at the same index:
//!
//! ```text
//! TARGET = SOURCE for { NAME[i] : CONDITION }
//! ```
//!
//! `cargo run --example frontend`

use scoptrim::{
    AccessSpec, Claim, Error, Frontend, Frontends, Input, Region, Request, Scop, ScopSpec, Simplified, Simplifier,
    StatementSpec, verify,
};

const PROGRAM: &str = "\
out = zero for { Fill[i] : 0 <= i < 100 }
out = in for { Copy[i] : 10 <= i < 100 }
";

struct CopyLists;

impl Frontend for CopyLists {
    fn name(&self) -> &str {
        "copy list"
    }

    fn endings(&self) -> &[&str] {
        &["copies"]
    }

    fn claim(&self, input: &Input) -> Claim {
        if input.path.extension().is_some_and(|ending| ending == "copies") { Claim::Name } else { Claim::None }
    }

    fn simplify(&self, input: &Input, request: &Request, simplifier: &Simplifier) -> Result<Simplified, Error> {
        let original = read(&String::from_utf8_lossy(&input.bytes))?;
        let mut scop = original.clone();
        let outcome = simplifier.run(&mut scop);
        let text = write(&scop)?;
        // The checker gets the written text, so that it finds the writer's faults too.
        let verdict = if request.verifies { Some(verify(&original, &read(&text)?)?) } else { None };

        let mut simplified = Simplified::new(input, vec![Region::new(original, scop, outcome)]);
        simplified.output = text.into_bytes();
        simplified.verdict = verdict;
        Ok(simplified)
    }
}

fn read(text: &str) -> Result<Scop, Error> {
    let mut spec = ScopSpec::new("copies", "{ : }");
    for (position, line) in text.lines().enumerate() {
        let [target, source, name, domain] = parts(line).ok_or_else(|| Error::new(format!("not a copy: {line}")))?;
        spec = spec.statement(
            StatementSpec::new(domain, format!("{{ {name}[i] -> [{position}, i] }}"))
                .access(AccessSpec::read(format!("{{ {name}[i] -> {source}[i] }}")))
                .access(AccessSpec::write(format!("{{ {name}[i] -> {target}[i] }}"))),
        );
    }
    spec.build()
}

/// The target, source, name and domain of a line.
fn parts(line: &str) -> Option<[&str; 4]> {
    let (target, rest) = line.split_once(" = ")?;
    let (source, domain) = rest.split_once(" for ")?;
    let (name, _) = domain.strip_prefix("{ ")?.split_once('[')?;
    Some([target, source, name, domain])
}

fn write(scop: &Scop) -> Result<String, Error> {
    let mut text = String::new();
    for statement in scop.statements() {
        if let [read, write] = Vec::from_iter(statement.accesses())[..] {
            let (target, source) = (scop.array_name(write.id()), scop.array_name(read.id()));
            text += &format!("{target} = {source} for {}\n", write.instances()?);
        }
    }
    Ok(text)
}

fn main() -> Result<(), Error> {
    let frontends = Frontends::default().with(CopyLists);
    let input = Input::new("pad.copies", PROGRAM);
    let mut request = Request::default();
    request.verifies = true;
    let simplified = frontends.of(&input).simplify(&input, &request, &Simplifier::default())?;
    print!("{}{}", String::from_utf8_lossy(&simplified.output), simplified.text_report());
    Ok(())
}
