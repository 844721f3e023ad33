//! Runs JSCoP files at small sizes, with a hash for each value.
//!
//! It reads the JSON itself and takes only the enumeration of sets from the library. Whatever a
//! file leaves open (when a read runs, whether a may-write happens, the order of ties) is decided
//! by a hash of the seed and of original positions, so a file and its result get the same choices.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use scoptrim::{Scop, ScopSpec};
use serde_json::Value as Json;

const SIZES: [[i64; 3]; 7] = [[0, 0, 0], [1, 1, 1], [2, 1, 3], [3, 3, 3], [2, 5, 1], [6, 3, 4], [7, 7, 2]];
const SEEDS: u64 = 3;

pub type Point = Vec<i64>;
pub type Cell = (String, Point);
pub type Parameters<'a> = [(&'a str, i64)];

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// How the results of the two files differ, if they do.
pub fn difference(before: &str, after: &str) -> Option<String> {
    let (before, after) = (super::json(before), super::json(after));
    let sets = ScopSpec::new("", before["context"].as_str().unwrap()).build().unwrap();
    let mut sizes_run = 0;
    for sizes in SIZES {
        let parameters: Vec<_> = sets.parameters().iter().map(String::as_str).zip(sizes.into_iter().cycle()).collect();
        if sets.context().points(&parameters).unwrap().is_empty() {
            continue;
        }
        sizes_run += 1;
        let start = contents(&before, &sets, &parameters);
        let programs = [&before, &after].map(|file| statements(file, &sets, &parameters));
        for seed in 0..SEEDS {
            let [expected, found] =
                programs.each_ref().map(|program| Machine::run_from(start.clone(), program, seed, &HashSet::new()));
            if expected.effects != found.effects {
                return Some(format!("effects differ at {parameters:?}"));
            }
            for cell in expected.memory.keys().chain(found.memory.keys()) {
                if expected.load(cell) != found.load(cell) && is_live_out(&before, cell, &sets, &parameters) {
                    return Some(format!("{cell:?} differs at {parameters:?} with seed {seed}"));
                }
            }
        }
    }
    assert!(sizes_run > 0, "no size fits the context");
    None
}

/// How many stores `file` makes with all parameters at `size`, and the fewest that it needs: what is
/// left after taking out, in turns, those that nothing observes and those that change nothing.
pub fn stores_and_floor(file: &str, size: i64) -> (usize, usize) {
    let file = super::json(file);
    let sets = ScopSpec::new("", file["context"].as_str().unwrap()).build().unwrap();
    let parameters = Vec::from_iter(sets.parameters().iter().map(|name| (name.as_str(), size)));
    let program = statements(&file, &sets, &parameters);
    let (mut skipped, mut is_live) = (HashSet::new(), HashMap::new());
    let all = Machine::run(&program, 0, &skipped).log.len();
    loop {
        let run = Machine::run(&program, 0, &skipped);
        let mut observed = run.observed;
        for (cell, &store) in &run.last_store {
            if *is_live.entry(cell.clone()).or_insert_with(|| is_live_out(&file, cell, &sets, &parameters)) {
                observed.insert(store);
            }
        }
        for store in run.log.iter().rev() {
            if observed.contains(&store.identity) {
                observed.extend(&store.inputs);
            }
        }
        let dead = Vec::from_iter(run.log.iter().filter(|store| !observed.contains(&store.identity)));
        let useless =
            if dead.is_empty() { Vec::from_iter(run.log.iter().filter(|store| store.changes_nothing)) } else { dead };
        if useless.is_empty() {
            return (all, run.log.len());
        }
        skipped.extend(useless.iter().map(|store| store.identity));
    }
}

/// The cells whose integer values the file states.
fn contents(file: &Json, sets: &Scop, parameters: &Parameters) -> BTreeMap<Cell, u64> {
    let mut memory = BTreeMap::new();
    for entry in file["scoptrim"]["contents"].as_array().into_iter().flatten() {
        let (text, value) = (entry["elements"].as_str().unwrap(), entry["value"].as_str().unwrap());
        let array = tuple_name(text.split_once('{').unwrap().1);
        for point in sets.parse_set(text).unwrap().points(parameters).unwrap() {
            memory.insert((array.to_owned(), point), hash(value.parse::<i64>().unwrap()));
        }
    }
    memory
}

fn tuple_name(text: &str) -> &str {
    text.split('[').next().unwrap().trim()
}

pub fn is_live_out(file: &Json, (array, point): &Cell, sets: &Scop, parameters: &Parameters) -> bool {
    let Some(entries) = file["scoptrim"]["live_out"].as_array() else {
        return !(array.ends_with("__phi") && point.is_empty());
    };
    entries.iter().map(|entry| entry.as_str().unwrap()).any(|entry| match entry.split_once('{') {
        Some((_, body)) if tuple_name(body) == array => {
            let cell = sets.parse_set(&format!("{{ {array}{point:?} }}")).unwrap();
            !sets.parse_set(entry).unwrap().intersect(&cell).unwrap().points(parameters).unwrap().is_empty()
        }
        _ => entry == array,
    })
}

pub struct Access {
    pub origin: u64,
    pub is_write: bool,
    pub is_certain: bool,
    pub step: u64,
    pub value: Option<String>,
    pub array: String,
    pub targets: HashMap<Point, Vec<Point>>,
}

pub struct Statement {
    pub origin: u64,
    pub reads_may_run_early: bool,
    pub has_effects: bool,
    pub iterators: Vec<String>,
    pub instances: Vec<(Point, Point)>,
    pub accesses: Vec<Access>,
}

pub fn statements(file: &Json, sets: &Scop, parameters: &Parameters) -> Vec<Statement> {
    let origin = |item: &Json, position| item["scoptrim"]["origin"].as_u64().unwrap_or(position);
    let statement = |(statement, position): (&Json, u64)| {
        let domain_text = statement["domain"].as_str().unwrap();
        let domain = sets.parse_set(domain_text).unwrap();
        let on_domain =
            |text: &Json| sets.parse_map(text.as_str().unwrap()).unwrap().intersect_domain(&domain).unwrap();
        let is_region = statement["name"].as_str().unwrap().contains("__TO__");
        let order = statement["scoptrim"]["order"].as_str().unwrap_or(if is_region { "unknown" } else { "listed" });
        let access = |(access, position): (&Json, u64)| {
            let mut targets: HashMap<Point, Vec<Point>> = HashMap::new();
            for (instance, element) in on_domain(&access["relation"]).pairs(parameters).unwrap() {
                targets.entry(instance).or_default().push(element);
            }
            let (_, body) = access["relation"].as_str().unwrap().split_once('{').unwrap();
            Access {
                origin: origin(access, position),
                is_write: access["kind"] == "write",
                is_certain: !access["scoptrim"]["may"].as_bool().unwrap_or(is_region),
                step: access["scoptrim"]["step"].as_u64().unwrap_or(if order == "unknown" { 0 } else { position }),
                value: access["scoptrim"]["value"].as_str().map(str::to_owned),
                array: tuple_name(body.split("->").nth(1).unwrap()).replace('-', "_"),
                targets,
            }
        };
        let tuple = domain_text.split_once('{').unwrap().1.split(['[', ']']).nth(1).unwrap();
        Statement {
            origin: origin(statement, position),
            reads_may_run_early: order == "listed",
            has_effects: statement["scoptrim"]["effects"] == true,
            iterators: tuple.split(',').map(|entry| entry.split('=').next().unwrap().trim().to_owned()).collect(),
            instances: on_domain(&statement["schedule"]).pairs(parameters).unwrap(),
            accesses: statement["accesses"].as_array().into_iter().flatten().zip(0..).map(access).collect(),
        }
    };
    file["statements"].as_array().unwrap().iter().zip(0..).map(statement).collect()
}

#[derive(Default)]
struct Machine {
    seed: u64,
    memory: BTreeMap<Cell, u64>,
    /// What each instance with effects saw, in any order.
    effects: BTreeMap<u64, u64>,
    log: Vec<Store>,
    last_store: HashMap<Cell, u64>,
    /// The stores that statements with effects make or read.
    observed: HashSet<u64>,
    events: Vec<Event>,
}

/// An access that happened.
pub struct Event {
    /// The origins of its statement and of itself.
    pub access: (u64, u64),
    pub instance: Point,
    pub cell: Cell,
    pub is_write: bool,
}

/// The accesses of one run, in order.
pub fn events(program: &[Statement], seed: u64) -> Vec<Event> {
    Machine::run(program, seed, &HashSet::new()).events
}

struct Store {
    identity: u64,
    /// The stores whose values its instance had read.
    inputs: Vec<u64>,
    changes_nothing: bool,
}

/// What the reads of one instance have loaded so far, by origin.
type Loads<'a> = BTreeMap<u64, (&'a Access, u64)>;

impl Machine {
    fn run(program: &[Statement], seed: u64, skipped: &HashSet<u64>) -> Self {
        Self::run_from(BTreeMap::new(), program, seed, skipped)
    }

    fn run_from(memory: BTreeMap<Cell, u64>, program: &[Statement], seed: u64, skipped: &HashSet<u64>) -> Self {
        let mut instances = Vec::new();
        for statement in program {
            for (point, time) in &statement.instances {
                let padded: Point = time.iter().copied().chain(std::iter::repeat(0)).take(16).collect();
                instances.push((padded, hash((seed, statement.origin, point)), statement, point));
            }
        }
        instances.sort_by(|first, second| (&first.0, first.1).cmp(&(&second.0, second.1)));
        let mut machine = Self { seed, memory, ..Self::default() };
        for (_, identity, statement, point) in instances {
            machine.run_instance(statement, point, identity, skipped);
        }
        machine
    }

    fn load(&self, cell: &Cell) -> u64 {
        self.memory.get(cell).copied().unwrap_or_else(|| hash(cell))
    }

    fn run_instance(&mut self, statement: &Statement, point: &Point, identity: u64, skipped: &HashSet<u64>) {
        let mut accesses: Vec<_> =
            statement.accesses.iter().filter(|access| access.targets.contains_key(point)).collect();
        accesses.sort_by_key(|access| {
            let runs_early =
                hash((self.seed, statement.origin, access.origin)) % 2 == 0 || is_named_earlier(statement, access);
            let is_early = statement.reads_may_run_early && !access.is_write && runs_early;
            (!is_early, access.step, hash((identity, access.origin)))
        });
        let (mut loads, mut inputs) = (Loads::new(), Vec::new());
        for access in accesses {
            let targets = &access.targets[point];
            let cell = |index: u64| (access.array.clone(), targets[index as usize % targets.len()].clone());
            let everything = hash((identity, Vec::from_iter(loads.iter().map(|(origin, (_, value))| (origin, value)))));
            let event = |cell: &Cell| Event {
                access: (statement.origin, access.origin),
                instance: point.clone(),
                cell: cell.clone(),
                is_write: access.is_write,
            };
            if !access.is_write {
                // A read with several targets may take its address from any read before it.
                let chosen = if targets.len() > 1 && access.value.is_some() { everything } else { identity };
                let cell = cell(hash((chosen, access.origin)));
                self.events.push(event(&cell));
                loads.insert(access.origin, (access, self.load(&cell)));
                inputs.extend(self.last_store.get(&cell).copied());
                continue;
            }
            let (choice, store) = (hash((everything, access.origin)), hash((identity, access.origin)));
            if (access.is_certain && targets.len() == 1 || choice % 3 != 0) && !skipped.contains(&store) {
                let value = match &access.value {
                    Some(text) => evaluate(text, statement, point, identity, &loads),
                    None => choice,
                };
                let cell = cell(choice / 3);
                let changes_nothing = self.load(&cell) == value && !statement.has_effects;
                self.log.push(Store { identity: store, inputs: inputs.clone(), changes_nothing });
                self.observed.extend(statement.has_effects.then_some(store));
                self.events.push(event(&cell));
                self.last_store.insert(cell.clone(), store);
                self.memory.insert(cell, value);
            }
        }
        if statement.has_effects {
            self.observed.extend(inputs);
            self.effects.insert(identity, hash(Vec::from_iter(loads.values().map(|(_, value)| value))));
        }
    }
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    value.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty())
}

fn is_named_earlier(statement: &Statement, read: &Access) -> bool {
    let earlier = statement.accesses.iter().filter(|write| write.is_write && write.step < read.step);
    earlier
        .flat_map(|write| words(write.value.as_deref().unwrap_or("")))
        .any(|word| Some(word) == read.value.as_deref())
}

fn evaluate(text: &str, statement: &Statement, point: &Point, identity: u64, loads: &Loads) -> u64 {
    let meaning = |word: &str| {
        let load = loads.values().find(|(read, _)| read.value.as_deref() == Some(word));
        let iterator = statement.iterators.iter().position(|iterator| iterator == word);
        match (load, iterator) {
            (Some((_, value)), _) => *value,
            (_, Some(position)) => hash(point[position]),
            _ if word.starts_with('?') => hash((identity, word)),
            // A plain integer is what an iterator is at that value.
            _ if let Ok(number) = word.parse::<i64>()
                && number.to_string() == word =>
            {
                hash(number)
            }
            _ => hash(word),
        }
    };
    term(&mut text.trim(), &meaning)
}

/// The value of the term that `text` starts with. It moves `text` past that.
fn term(text: &mut &str, meaning: &impl Fn(&str) -> u64) -> u64 {
    let (word, rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
    *text = rest;
    let Some(rest) = rest.strip_prefix('(') else { return meaning(word.trim()) };
    *text = rest.trim_start();
    let mut operands = Vec::new();
    while !text.starts_with(')') {
        operands.push(term(text, meaning));
        *text = text.trim_start_matches([',', ' ']);
    }
    *text = &text[1..];
    let zero = hash(0_i64);
    match (word.trim(), &operands[..]) {
        ("mul.i32", _) if operands.contains(&zero) => zero,
        ("add.i32", &[other, neutral] | &[neutral, other]) if neutral == zero => other,
        (name, _) => hash((name, operands)),
    }
}
