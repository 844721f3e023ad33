//! Structs and unions: written whole, and then member by member.

use super::Generator;

impl Generator {
    /// Sets a local or global struct whole, overwrites all or some of its members, and passes it on.
    pub(super) fn record_statements(&mut self) -> String {
        let is_local = self.chance(55);
        let record = if is_local { self.fresh("record") } else { "output@".to_owned() };
        let mut code = if is_local && self.chance(45) {
            format!("record@ {record} = {};\n", self.pick(&["{0}", "input@", "{.x = 7, .v = {1}}"]))
        } else {
            let whole = self.pick(&[
                format!("{record} = input@;\n"),
                format!("{record} = (record@){{1, 7, 0, {{0, 1, 7}}}};\n"),
                format!("memset(&{record}, 0, sizeof {record});\n"),
                format!("memcpy(&{record}, &input@, sizeof(record@));\n"),
            ]);
            if is_local { format!("record@ {record};\n{whole}") } else { whole }
        };
        let vector = self.pick(&[
            format!("for (int x = 0; x < 3; x++)\n  {record}.v[x] = VALUE;\n"),
            format!("for (int x = 1; x < 3; x++)\n  {record}.v[x] = VALUE;\n"),
            format!("memset({record}.v, 0, sizeof {record}.v);\n"),
            format!("memcpy({record}.v, b, sizeof {record}.v);\n"),
        ]);
        let members = [
            format!("{record}.tag = {};\n", self.constant()),
            format!("{record}.x = {};\n", self.pick(&["0", "7", "input@.x", "b[1]"])),
            format!("{record}.count = {};\n", self.pick(&["0", "input@.count", self.sizes[0]])),
            vector.replace("VALUE", self.pick(&["0", "x", "b[x]", "input@.v[x]"])),
        ];
        for member in members {
            code += &self.maybe(80, &member);
        }
        if is_local {
            code += &self.pick(&[
                format!("output@ = {record};\n"),
                format!("memcpy(&output@, &{record}, sizeof output@);\n"),
                format!("result += {record}.x + {record}.v[0] + {record}.tag;\n"),
                format!("result += look_at_record@(&{record});\n"),
            ]);
        }
        code
    }

    /// Clears a struct whose bytes are sent as they are, padding and all, and sets its members.
    pub(super) fn packet_statements(&mut self) -> String {
        let mut code = format!("memset(&packet@, {}, sizeof packet@);\n", self.pick(&["0", "0", "0xff"]));
        for member in ["tag", "length", "port"] {
            let store = format!("packet@.{member} = {};\n", self.pick(&["0", "7", self.sizes[0]]));
            code += &self.maybe(85, &store);
        }
        code
    }

    /// Stores to a union through members of different widths, and reads through another.
    pub(super) fn union_statements(&mut self) -> String {
        const MEMBERS: [(&str, usize); 3] = [("words", 2), ("halves", 4), ("bytes", 8)];
        let is_local = self.chance(50);
        let name = if is_local { self.fresh("bits") } else { "pun@".to_owned() };
        let mut code = if is_local { format!("bits@ {name} = {{{{0}}}};\n") } else { String::new() };
        for _ in 0..2 {
            let (member, length) = self.pick(&MEMBERS);
            let count = self.pick(&[length, length, length - 1, 2]);
            let value = self.pick(&["0", "1", "x + 1", self.sizes[1]]);
            code += &format!("for (int x = 0; x < {count}; x++)\n  {name}.{member}[x] = {value};\n");
        }
        let (member, length) = self.pick(&MEMBERS);
        code + &format!("result += {name}.{member}[{}] % 251;\n", self.rng.usize(..length))
    }
}
