//! As much of LLVM IR as we need. It reads only what `opt` has printed and we have edited, never a user's text.

mod edits;
mod globals;
mod initializers;
mod instruction;
mod loops;
pub mod metadata;
pub mod pointers;
pub mod rename;
pub mod tokens;
mod uses;
mod writer;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub use globals::{Globals, array_stem};
pub use instruction::Instruction;
pub use loops::{SimpleLoop, Structure};
pub use uses::Effect;
pub use writer::Writer;

/// A block's position in its function.
pub type BlockId = usize;
pub type Blocks = BTreeSet<BlockId>;

#[derive(Default)]
pub struct Block<'a> {
    /// Without a sigil. Empty for an entry block without a name.
    pub label: &'a str,
    pub instructions: Vec<Instruction<'a>>,
    pub successors: Vec<BlockId>,
    pub predecessors: Vec<BlockId>,
}

impl<'a> Block<'a> {
    pub fn phis(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.instructions.iter().take_while(|own| own.opcode() == "phi")
    }
}

pub struct Function<'a> {
    pub name: String,
    pub header: &'a str,
    pub globals: Rc<Globals<'a>>,
    pub blocks: Vec<Block<'a>>,
    labels: HashMap<&'a str, BlockId>,
    definitions: HashMap<&'a str, (BlockId, usize)>,
    users: HashMap<&'a str, Vec<(BlockId, usize)>>,
    structure: OnceCell<Structure>,
}

/// The name of the function whose definition starts on `line`.
pub fn defined_function(line: &str) -> Option<String> {
    let header = tokens::tokens(line.strip_prefix("define ")?);
    header.into_iter().find(|token| token.starts_with('@')).map(tokens::unquoted)
}

/// The functions that `module` defines.
pub fn functions(module: &str) -> Vec<Function<'_>> {
    let (mut lines, mut functions, globals) = (module.lines(), Vec::new(), Rc::new(Globals::of(module)));
    while let Some((name, header)) = lines.find_map(|line| Some((defined_function(line)?, line))) {
        functions.push(Function::new(
            name,
            header,
            globals.clone(),
            blocks(lines.by_ref().take_while(|line| *line != "}")),
        ));
    }
    functions
}

/// `module` with what `rewrite` makes of the lines of each function's body.
pub fn with_new_bodies(module: &str, rewrite: impl Fn(&[&str]) -> String) -> String {
    let (mut lines, mut text) = (module.lines(), String::new());
    while let Some(line) = lines.next() {
        text.extend([line, "\n"]);
        if line.starts_with("define ") {
            text += &rewrite(&Vec::from_iter(lines.by_ref().take_while(|line| *line != "}")));
            text += "}\n";
        }
    }
    text
}

fn blocks<'a>(body: impl Iterator<Item = &'a str>) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::default()];
    for line in body.filter(|line| line.trim_start().starts_with(|first| first != ';' && first != '#')) {
        let block = blocks.last_mut().expect("it starts with a block");
        let is_continuation = line.starts_with("    ") || line.starts_with("  ]");
        match (tokens::label(line), block.instructions.last_mut()) {
            (Some(label), None) => block.label = label,
            (Some(label), Some(_)) => blocks.push(Block { label, ..Block::default() }),
            (None, Some(last)) if is_continuation => last.tokens.extend(tokens::tokens(line)),
            (None, _) => block.instructions.push(Instruction::parse(line)),
        }
    }
    blocks
}

impl<'a> Function<'a> {
    fn new(name: String, header: &'a str, globals: Rc<Globals<'a>>, mut blocks: Vec<Block<'a>>) -> Self {
        let labels: HashMap<&str, BlockId> = blocks.iter().zip(0..).map(|(block, id)| (block.label, id)).collect();
        let (mut definitions, mut users, mut edges) = (HashMap::new(), HashMap::<_, Vec<_>>::new(), Vec::new());
        for (id, block) in blocks.iter().enumerate() {
            for (position, instruction) in block.instructions.iter().enumerate() {
                definitions.extend(instruction.result.map(|result| (result, (id, position))));
                instruction.locals().for_each(|used| users.entry(used).or_default().push((id, position)));
                edges.extend(instruction.targets().filter_map(|target| Some((id, *labels.get(target.get(1..)?)?))));
            }
        }
        for (from, to) in edges {
            blocks[from].successors.push(to);
            blocks[to].predecessors.push(from);
        }
        Self { name, header, globals, blocks, labels, definitions, users, structure: OnceCell::new() }
    }

    pub fn structure(&self) -> &Structure {
        self.structure.get_or_init(|| Structure::of(self))
    }

    pub fn terminator(&self, block: BlockId) -> &Instruction<'a> {
        self.blocks[block].instructions.last().expect("a block ends in a terminator")
    }

    /// The instructions that control can reach, each with its block.
    pub fn placed_instructions(&self) -> impl Iterator<Item = (BlockId, &Instruction<'a>)> {
        let reachable = (0..).zip(&self.blocks).filter(|(id, _)| self.structure().is_reachable(*id));
        reachable.flat_map(|(id, block)| block.instructions.iter().map(move |own| (id, own)))
    }

    /// Whether `value` is computed in a loop, from what that carries.
    pub fn varies(&self, value: &str) -> bool {
        self.definition(value).is_some_and(|(block, _)| self.structure().is_in_loop(block))
            && !self.is_fixed(value, &|block| self.structure().is_in_loop(block))
    }

    pub fn has_attribute(&self, attribute: &str) -> bool {
        self.globals.spells_attribute(&tokens::tokens(self.header), attribute)
    }

    /// The block with this label, with or without its sigil.
    pub fn block(&self, label: &str) -> Option<BlockId> {
        self.labels.get(label.strip_prefix('%').unwrap_or(label)).copied()
    }

    /// The instruction that gives `value`. An argument has none.
    pub fn definition(&self, value: &str) -> Option<(BlockId, &Instruction<'a>)> {
        self.definitions.get(value).map(|&(block, position)| (block, &self.blocks[block].instructions[position]))
    }

    pub fn users(&self, value: &str) -> impl Iterator<Item = (BlockId, &Instruction<'a>)> {
        let places = self.users.get(value).into_iter().flatten();
        places.map(|&(block, position)| (block, &self.blocks[block].instructions[position]))
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction<'a>> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    /// The blocks that control reaches from `entry` before it gets to `exit`.
    pub fn region(&self, entry: BlockId, exit: Option<BlockId>) -> Blocks {
        let mut blocks = self.reach(entry, |block| &block.successors, |block| Some(block) != exit);
        blocks.insert(entry);
        blocks
    }

    /// The blocks on cycles through `block` that stay `within` these.
    pub fn cycle_through(&self, block: BlockId, within: &Blocks) -> Blocks {
        if !within.contains(&block) {
            return Blocks::new();
        }
        let is_open = |block| within.contains(&block);
        &self.reach(block, |block| &block.successors, is_open)
            & &self.reach(block, |block| &block.predecessors, is_open)
    }

    /// The loops of `region` around `block`, outermost first, each as its header and blocks.
    pub fn loops_around(&self, block: BlockId, region: &Blocks) -> Vec<(BlockId, Blocks)> {
        let (mut loops, mut within) = (Vec::new(), region.clone());
        loop {
            let body = self.cycle_through(block, &within);
            let is_entered = |id: &&BlockId| self.blocks[**id].predecessors.iter().any(|from| !body.contains(from));
            let Some(&header) = body.iter().find(is_entered) else { return loops };
            within = body.iter().copied().filter(|&id| id != header).collect();
            loops.push((header, body));
        }
    }

    /// Where one or more steps lead from `start`, through open blocks.
    fn reach(
        &self,
        start: BlockId,
        next: impl for<'b> Fn(&'b Block<'a>) -> &'b Vec<BlockId>,
        is_open: impl Fn(BlockId) -> bool,
    ) -> Blocks {
        let (mut reached, mut pending) = (Blocks::new(), vec![start]);
        while let Some(block) = pending.pop() {
            pending.extend(next(&self.blocks[block]).iter().filter(|&&block| is_open(block) && reached.insert(block)));
        }
        reached
    }
}
