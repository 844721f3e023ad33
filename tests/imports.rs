//! No modules import each other in a circle: neither those of the crate, nor those of `c` or of `llvm`.
//!
//! A name counts for the module that defines it, however it is re-exported. Unit tests may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The segments of a path, from the root of the crate.
type ItemPath = Vec<String>;
/// For each module, those that it uses, each with a file that does so.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// What one file names.
#[derive(Default)]
struct Module {
    /// What each name of a `use` stands for.
    imports: BTreeMap<String, ItemPath>,
    /// The paths that its own code needs, which a mere re-export is not.
    uses: Vec<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        modules
    }

    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let own = match name {
                "tests" | "main" => continue,
                "mod" | "lib" => parent.to_vec(),
                _ => [parent, &[name.to_owned()]].concat(),
            };
            if path.is_dir() {
                self.add_folder(&path, &own);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let module = Module::parse(&fs::read_to_string(&path).unwrap(), &own);
                self.0.insert(own, module);
            }
        }
    }

    /// The module that defines what `path` names.
    fn home(&self, path: &[String]) -> ItemPath {
        let length = (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length])).unwrap();
        let (module, rest) = path.split_at(length);
        match rest.first().and_then(|name| self.0[module].imports.get(name)) {
            Some(source) if source != path => self.home(source),
            _ => module.to_vec(),
        }
    }

    /// Among the children of `parent`, and its own code.
    fn graph(&self, parent: &[String]) -> Graph {
        let child =
            |path: &[String]| Some(path.strip_prefix(parent)?.first().map_or("mod.rs", String::as_str).to_owned());
        let mut graph = Graph::new();
        for (path, module) in &self.0 {
            let Some(user) = child(path) else { continue };
            for used in module.uses.iter().filter_map(|used| child(&self.home(used))).filter(|used| *used != user) {
                graph.entry(user.clone()).or_default().insert(used, path.join("::"));
            }
        }
        graph
    }
}

impl Module {
    fn parse(text: &str, own: &[String]) -> Self {
        let code = Vec::from_iter(text.lines().map(|line| line.split("//").next().unwrap())).join("\n");
        let tokens = tokens(&code);
        let (mut module, mut rest) = (Self::default(), tokens.as_slice());
        loop {
            rest = match rest {
                [] => return module,
                ["pub", "use", tree @ ..] | ["pub", "(", _, ")", "use", tree @ ..] => module.import(tree, own, false),
                ["use", tree @ ..] if tree.get(1) == Some(&"::") => module.import(tree, own, true),
                [_, "::", ..] => {
                    let mut paths = Vec::new();
                    let after = read_tree(rest, &[], &mut paths);
                    module.uses.extend(paths.iter().map(|path| absolute(path, own)));
                    after
                }
                [_, after @ ..] => after,
            };
        }
    }

    fn import<'t>(&mut self, tree: &'t [&'t str], own: &[String], is_used: bool) -> &'t [&'t str] {
        let mut paths = Vec::new();
        let rest = read_tree(tree, &[], &mut paths);
        for path in paths.iter().map(|path| absolute(path, own)) {
            if is_used {
                self.uses.push(path.clone());
            }
            if let Some(name) = path.last() {
                self.imports.insert(name.clone(), path);
            }
        }
        rest
    }
}

/// Words, `::`, and single signs.
fn tokens(code: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|own: char| !own.is_alphanumeric() && own != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) });
        found.push(token);
        rest = after.trim_start();
    }
    found
}

/// Adds the paths of a tree such as `a::{b, c::d}`, and returns the tokens after it.
fn read_tree<'t>(tokens: &'t [&'t str], prefix: &[&'t str], paths: &mut Vec<Vec<&'t str>>) -> &'t [&'t str] {
    match tokens {
        ["{", items @ ..] => {
            let mut rest = items;
            loop {
                rest = match rest {
                    ["}", after @ ..] => return after,
                    [",", after @ ..] => after,
                    [] => return rest,
                    _ => read_tree(rest, prefix, paths),
                };
            }
        }
        [name, "::", rest @ ..] => read_tree(rest, &[prefix, &[name]].concat(), paths),
        [name, "as", _, rest @ ..] | [name, rest @ ..] => {
            paths.push([prefix, &[name]].concat());
            rest
        }
        [] => tokens,
    }
}

/// A path into another crate comes out as an item of `own`, which adds no edge.
fn absolute(path: &[&str], own: &[String]) -> ItemPath {
    let mut result = own.to_vec();
    for &segment in path {
        match segment {
            "crate" => result.clear(),
            "super" => result.truncate(result.len().saturating_sub(1)),
            "self" => {}
            name => result.push(name.to_owned()),
        }
    }
    result
}

/// The edges that lie on a circle.
fn circular_edges(graph: &Graph) -> Vec<String> {
    let reaches = |start: &String, goal: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            if seen.insert(module) {
                pending.extend(graph.get(module).into_iter().flat_map(BTreeMap::keys));
            }
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (user, edges) in graph {
        for (used, file) in edges.iter().filter(|(used, _)| reaches(used, user)) {
            found.push(format!("{user} uses {used}, in {file}"));
        }
    }
    found
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let modules = Crate::read();
    for parent in [vec![], vec!["c".to_owned()], vec!["llvm".to_owned()]] {
        let graph = modules.graph(&parent);
        assert!(graph.len() > 5, "the imports of {parent:?} were not found");
        let edges = circular_edges(&graph);
        assert!(edges.is_empty(), "a circle among the modules of {parent:?}:\n{}", edges.join("\n"));
    }
}

#[test]
fn the_table_of_limits_imports_nothing_of_ours() {
    assert_eq!(Crate::read().graph(&[]).get("limits"), None);
}

#[test]
fn a_circle_through_a_re_export_is_found() {
    let circle = |second: &str| {
        let files = [("", "pub use a::A; pub use b::B;"), ("a", "use crate::{B, sets::Set};"), ("b", second)];
        let modules = files.map(|(name, text)| {
            let path = Vec::from_iter(name.split_terminator("::").map(str::to_owned));
            (path.clone(), Module::parse(text, &path))
        });
        circular_edges(&Crate(modules.into()).graph(&[]))
    };
    assert_eq!(circle("fn f(_: crate::A) {}"), ["a uses b, in a", "b uses a, in b"]);
    assert!(circle("/// See [`crate::A`].").is_empty());
}
