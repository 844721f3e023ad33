//! A small loop optimizer: it builds a SCoP, adds a pass of its own, simplifies, and reschedules.
//!
//! `cargo run --example loop_optimizer`

use scoptrim::{AccessSpec, Pass, Removal, Scop, ScopSpec, SetError, Simplifier, StatementSpec, optimized_schedule};

/// Knows what scoptrim cannot: the caller never looks at the odd rows of `Out`.
struct SkipOddRows;

impl Pass for SkipOddRows {
    fn name(&self) -> &str {
        "skip-odd-rows"
    }

    fn propose(&self, scop: &Scop) -> Result<Vec<Removal>, SetError> {
        let unseen = scop.parse_set("{ Out[i, j] : i % 2 = 1 }").expect("the set is well formed");
        let writes = scop.accesses().filter(|access| access.is_write() && scop.array_name(access.id()) == "Out");
        writes
            .map(|write| {
                let instances = write.relation().intersect_range(&unseen)?.domain()?;
                Ok(Removal::of_write(write.id(), instances, "the caller skips odd rows"))
            })
            .collect()
    }
}

/// `for i, j: name: target[i][j] = f(source[i][j])`
fn stage(name: &str, position: usize, source: &str, target: &str) -> StatementSpec {
    let domain = format!("[n] -> {{ {name}[i, j] : 0 <= i, j < n }}");
    StatementSpec::new(domain, format!("{{ {name}[i, j] -> [{position}, i, j] }}"))
        .access(AccessSpec::read(format!("{{ {name}[i, j] -> {source}[i, j] }}")))
        .access(AccessSpec::write(format!("{{ {name}[i, j] -> {target}[i, j] }}")))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scop = ScopSpec::new("pipeline", "[n] -> { : n > 0 }")
        .statement(stage("Clear", 0, "Zero", "Tmp"))
        .statement(stage("Scale", 1, "In", "Tmp"))
        .statement(stage("Store", 2, "Tmp", "Out"))
        .live_out(["Out"])
        .build()?;

    let outcome = Simplifier::default().with_pass(SkipOddRows).run(&mut scop);
    for edit in outcome.edits.iter().filter(|edit| edit.access.is_some_and(|id| scop.access(id).is_write())) {
        println!("{} removed {}", edit.pass, edit.instances);
    }

    println!("new schedule:");
    for (statement, schedule) in optimized_schedule(&scop)? {
        println!("  {schedule} on {}", scop.statement(statement).domain());
    }
    Ok(())
}
