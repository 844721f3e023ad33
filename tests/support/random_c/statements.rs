//! The contents of a region: kinds of waste, their near misses, and ordinary statements.

use crate::support::random_c::expressions::Place;
use crate::support::random_c::loops::Loop;
use crate::support::random_c::{A, B, Generator, LOCAL_SCALAR, TEMPORARY, braced, indent};

impl Generator {
    /// Adds statements until the kernel has at least `statement_goal`, and always adds some.
    pub(super) fn statements(&mut self, statement_goal: usize) -> String {
        let mut code = String::new();
        while code.is_empty() || self.statement_count < statement_goal {
            if self.chance(8) {
                code += self.pick(&["/* a[0] = 0; } */\n", "// for (;;) {\n"]);
            }
            if self.chance(3) {
                code += &format!("S{}:\n", self.statement_count);
            }
            let shared_loops = usize::from(self.chance(22));
            let nest = self.deepen(&[], shared_loops);
            let pattern = self.pattern(&nest);
            code += &self.wrap(&nest, 0, pattern);
            if self.declares_iterators_first && self.chance(8) {
                code += &format!("{} = ($)(int)i;\n", self.any_place(&[]).text);
                self.statement_count += 1;
            }
        }
        code
    }

    fn pattern(&mut self, outer: &[Loop]) -> String {
        let two_loops_percent = if outer.is_empty() { 30 } else { 5 };
        let loops = if self.chance(two_loops_percent) { 2 } else { usize::from(self.chance(85)) };
        let nest = self.deepen(outer, loops);
        let depth = outer.len();
        match self.rng.u32(..100) {
            0..24 => self.fill_then_overwrite(&nest, depth),
            24..36 => self.store_twice(&nest, depth),
            36..46 => self.copy_out_and_back(&nest, depth, false),
            46..54 => self.copy_out_and_back(&nest, depth, true),
            54..68 => self.produce_then_consume(&nest, depth),
            68..74 => {
                let block = self.block_with_declaration(&nest);
                self.wrap(&nest, depth, block)
            }
            74 => self.while_loop(outer),
            _ => {
                let target = self.any_place(&nest);
                let update = self.update(&target, &nest);
                self.guard_and_wrap(&nest, depth, &target, update)
            }
        }
    }

    fn fill_then_overwrite(&mut self, nest: &[Loop], depth: usize) -> String {
        let (target, constant) = (self.any_place(nest), self.constant());
        let fill = self.store(nest, depth, &target, &constant) + &self.occasional_disturbance(nest, depth);
        let (nest, target) = self.same_or_nearby(nest, depth, &target);
        let update = self.update(&target, &nest);
        fill + &self.guard_and_wrap(&nest, depth, &target, update)
    }

    fn store_twice(&mut self, nest: &[Loop], depth: usize) -> String {
        let target = self.any_place(nest);
        // Only the shared loops appear in the value, since the second nest may have other ranges.
        let value = if self.chance(65) { self.constant() } else { self.value(&nest[..depth]) };
        let first = self.store(nest, depth, &target, &value) + &self.occasional_disturbance(nest, depth);
        let (nest, target) = self.same_or_nearby(nest, depth, &target);
        first + &self.store(&nest, depth, &target, &value)
    }

    fn copy_out_and_back(&mut self, nest: &[Loop], depth: usize, changes_original: bool) -> String {
        let (original, spare) = (self.any_place(nest), self.pick(&[TEMPORARY, TEMPORARY, B]));
        let copy = self.place(spare, nest);
        let saved = self.load(&original);
        let mut code = self.store(nest, depth, &copy, &saved);
        if changes_original {
            let part = self.deepen(&nest[..depth], nest.len() - depth);
            let changed = self.place(original.variable, &part);
            let update = self.update(&changed, &part);
            code += &self.guard_and_wrap(&part, depth, &changed, update);
        }
        code += &self.occasional_disturbance(nest, depth);
        let source = if self.chance(85) { copy } else { self.place(spare, nest) };
        let restored = self.load(&source);
        code + &self.store(nest, depth, &original, &restored)
    }

    fn produce_then_consume(&mut self, nest: &[Loop], depth: usize) -> String {
        let variable = self.pick(&[TEMPORARY, TEMPORARY, TEMPORARY, LOCAL_SCALAR]);
        let (temporary, value) = (self.place(variable, nest), self.value(nest));
        let producer = self.store(nest, depth, &temporary, &value);
        if self.chance(25) {
            return producer;
        }
        let (nest, temporary) = self.same_or_nearby(nest, depth, &temporary);
        let operand = self.load(&temporary);
        let (target, value) = (self.any_place(&nest), self.computed_from(&operand, &nest));
        producer + &self.store(&nest, depth, &target, &value)
    }

    fn block_with_declaration(&mut self, nest: &[Loop]) -> String {
        // A shadowing `s` is in scope in its own initializer, which therefore must not mention `s`.
        let (name, initial) = if self.chance(25) { ("s", self.place(B, nest).text) } else { ("v", self.value(nest)) };
        let target = self.place(A, nest);
        let mut body = format!("$ {name} = {initial};\n");
        if self.chance(40) {
            body += &format!("{name} = {};\n", self.place(B, nest).text);
        }
        body += &self.assignment(&target, &format!("{name} + 1"));
        self.statement_count += 1;
        format!("{{\n{}}}\n", indent(&body))
    }

    fn while_loop(&mut self, outer: &[Loop]) -> String {
        let (size, value) = (self.size().text, self.value(outer));
        self.statement_count += 1;
        let repeat = braced(&format!("while (w < {size})"), &format!("a[w] = {value};\nw++;\n"));
        format!("{{\n  int w = 0;\n{}}}\n", indent(&repeat))
    }

    /// A statement between the two halves of a pattern, which may or may not spoil it.
    fn occasional_disturbance(&mut self, nest: &[Loop], depth: usize) -> String {
        if self.chance(78) {
            return String::new();
        }
        let loops = self.rng.usize(0..=1);
        let nest = self.deepen(&nest[..depth], loops);
        let (target, value) = (self.any_place(&nest), self.value(&nest));
        self.store(&nest, depth, &target, &value)
    }

    fn same_or_nearby(&mut self, nest: &[Loop], depth: usize, place: &Place) -> (Vec<Loop>, Place) {
        if self.chance(40) {
            return (nest.to_vec(), place.clone());
        }
        let nest = self.deepen(&nest[..depth], nest.len() - depth);
        let place = self.place(place.variable, &nest);
        (nest, place)
    }

    fn store(&mut self, nest: &[Loop], depth: usize, target: &Place, value: &str) -> String {
        let assignment = self.assignment(target, value);
        self.guard_and_wrap(nest, depth, target, assignment)
    }

    fn guard_and_wrap(&mut self, nest: &[Loop], depth: usize, target: &Place, mut statement: String) -> String {
        if self.chance(16) {
            statement = format!("if ({})\n{}", self.condition(nest), indent(&statement));
            if self.chance(40) {
                let other = if self.chance(70) { target.clone() } else { self.any_place(nest) };
                statement += &format!("else\n{}", indent(&self.update(&other, nest)));
            }
        }
        self.wrap(nest, depth, statement)
    }

    fn assignment(&mut self, target: &Place, value: &str) -> String {
        self.statement_count += 1;
        // Clang warns of a scalar assigned to itself.
        let increment = if target.text == value && !value.ends_with(']') { " + 1" } else { "" };
        format!("{} = {value}{increment};\n", target.text)
    }

    fn update(&mut self, target: &Place, nest: &[Loop]) -> String {
        let place = &target.text;
        let expression = match self.rng.u32(..100) {
            0..14 if self.element == "int" => format!("{place} {} {} % 7", self.pick(&["+=", "-="]), self.read(nest)),
            0..14 => format!("{place} {} {}", self.pick(&["+=", "+=", "-=", "*="]), self.read(nest)),
            14..18 => self.pick(&[format!("{place}++"), format!("--{place}")]),
            // Nothing points to `s`, so the two unsequenced stores never meet.
            18..23 if place != "s" => {
                let operand = self.read(nest);
                format!("{place} = s = {}", self.computed_from(&operand, nest))
            }
            _ => {
                let value = self.value(nest);
                return self.assignment(target, &value);
            }
        };
        self.statement_count += 1;
        format!("{expression};\n")
    }
}
