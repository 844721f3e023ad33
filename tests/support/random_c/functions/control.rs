//! What stands between and around the stores: branches, jumps, exits, calls and changes of size.

use super::Generator;
use crate::support::random_c::{braced, indent};

impl Generator {
    pub(super) fn control(&mut self) -> String {
        match self.rng.u32(..100) {
            0..16 => braced(&format!("if ({})", self.test()), &self.exit()),
            16..28 => braced(&format!("if ({})", self.test()), &(self.store() + &self.store())),
            28..40 => braced(&format!("if ({})", self.test()), &self.store()) + &braced("else", &self.store()),
            40..49 => self.jump_over_a_store(),
            49..58 => self.switch(),
            58..68 => self.repetition(),
            68..75 => self.resize(),
            _ => self.call(),
        }
    }

    /// Statements that leave the function.
    pub(super) fn exit(&mut self) -> String {
        let leave = self.pick(&["return -1;\n", "return result;\n", "goto done;\n"]);
        format!("{}{leave}", self.releases)
    }

    fn jump_over_a_store(&mut self) -> String {
        let label = self.fresh("skip");
        format!("if ({})\n  goto {label};\n{}{label}:;\n", self.test(), self.store())
    }

    fn switch(&mut self) -> String {
        let selector = if self.chance(50) {
            self.with_sizes("N % 3")
        } else {
            format!("({0} > 1) + ({0} > 6)", self.load("0", 1))
        };
        let ending = self.pick(&["  break;\n", "  break;\n", "/* fall through */\n"]);
        let mut cases = format!("{}{ending}", braced("case 0:", &self.store()));
        cases += &braced(self.pick(&["case 1:", "default:"]), &(self.single_stores() + "break;\n"));
        format!("switch ({selector}) {{\n{}}}\n", indent(&cases))
    }

    /// A loop around a store, which may be in a branch on data.
    fn repetition(&mut self) -> String {
        let trip = self.fresh("trip");
        let mut body = self.store();
        if self.chance(50) {
            body = braced(&format!("if (b[{trip}] > 2)"), &(body + &self.sweep()));
        }
        braced(&format!("for (int {trip} = 0; {trip} < {}; {trip}++)", self.pick(&["2", self.sizes[1]])), &body)
    }

    /// Changes the first size, or the place that it was loaded from.
    fn resize(&mut self) -> String {
        let [n, m] = self.sizes;
        let choices = [format!("{n} = {m};\n"), format!("if ({n} > 0)\n  {n} -= 1;\n"), "shrink@(shape);\n".to_owned()];
        self.pick(&choices)
    }

    /// A call of which nothing is known. It can reach its argument, the globals, and what `keep` was given.
    fn call(&mut self) -> String {
        match self.rng.u32(..6) {
            0 | 1 => format!("result += look@({});\n", self.source().name),
            2 => "result += peek@();\n".to_owned(),
            _ => {
                let target = self.target().name;
                let later = self.pick(&["result += peek@();\n", "result += peek@();\n", "poke@();\n"]);
                format!("keep@({target});\n{}{later}", self.store())
            }
        }
    }
}
