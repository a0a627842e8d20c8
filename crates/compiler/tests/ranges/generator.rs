//! Seeded random states, and programs with loops that are ranges or nearly so.

const LARGE_VALUES: [i64; 6] = [i64::MIN, -(1 << 62), 1 << 32, 1 << 61, 1 << 62, i64::MAX];

/// The state of a SplitMix64 generator.
pub struct Generator(pub u64);

impl Generator {
    fn draw_index(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % count as u64) as usize
    }

    fn choose_item<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.draw_index(items.len())]
    }

    fn draw_large_value(&mut self) -> i64 {
        self.choose_item(&LARGE_VALUES).saturating_add(self.draw_index(21) as i64 - 10)
    }

    /// Most fields are valid indexes of the arrays, and a few are near an overflow.
    pub fn draw_state(&mut self) -> [i64; 3] {
        [(); 3].map(|()| match self.draw_index(16) {
            0 => self.draw_large_value(),
            1..=4 => self.draw_index(49) as i64 - 24,
            _ => self.draw_index(13) as i64,
        })
    }

    /// Returns a program in the notation of `parse_rules`.
    pub fn draw_program(&mut self) -> String {
        self.expand_template("(for x BOUNDS (set u LINEAR) (set v PIECEWISE) BODY)")
    }

    /// Replaces each upper-case symbol of `template` by a random production.
    fn expand_template(&mut self, template: &str) -> String {
        let is_symbol_character = |character: char| character.is_ascii_uppercase();
        let Some(start) = template.find(is_symbol_character) else { return template.into() };
        let rest = template[start..].trim_start_matches(is_symbol_character);
        let expansion = match &template[start..template.len() - rest.len()] {
            "LARGE" => self.draw_large_value().to_string(),
            symbol => {
                let production = self.choose_item(list_productions(symbol));
                self.expand_template(production)
            }
        };
        format!("{}{expansion}{}", &template[..start], self.expand_template(rest))
    }
}

/// The grammar, in which a repeated production is more probable.
#[rustfmt::skip]
fn list_productions(symbol: &str) -> &'static [&'static str] {
    match symbol {
        "BOUNDS" => &[
            "1 (+ FIELD 1) 1", "0 FIELD 1", "INVARIANT (+ FIELD 9) STEP", "FIELD SMALL -STEP",
            "(+ FIELD 9) INVARIANT -STEP", "SMALL 12 STEP", "(- FIELD 9) FIELD STEP",
        ],
        "STEP" => &["1", "1", "2", "3"],
        "FIELD" => &["a", "b", "c"],
        "SMALL" => &["-3", "-1", "0", "1", "2", "4", "9"],
        "FACTOR" => &["-2", "-1", "2", "3", "SMALL", "FIELD", "FIELD", "LARGE"],
        "INVARIANT" => &["FIELD", "FIELD", "FIELD", "SMALL", "SMALL", "(SIGN FIELD FIELD)"],
        "SIGN" => &["+", "-"],
        "ORDER" => &["<", "<", "<=", "<=", "==", "!="],
        "EXTREMUM" => &["min", "max"],
        "ARRAY" => &["prefix", "digits", "signed"],
        "LINEAR" => &[
            "x", "(SIGN INVARIANT x)", "(SIGN INVARIANT x)", "(SIGN x INVARIANT)",
            "(SIGN INVARIANT (* FACTOR x))", "(* LINEAR FACTOR)",
        ],
        "OPERAND" => &["INVARIANT", "INVARIANT", "LINEAR"],
        "PIECEWISE" => &[
            "OPERAND", "OPERAND", "(EXTREMUM OPERAND LINEAR)", "(EXTREMUM PIECEWISE OPERAND)",
            "(select CONDITION OPERAND OPERAND)", "(* (ORDER x FIELD) LINEAR)",
        ],
        "CONDITION" => &[
            "(ORDER LINEAR OPERAND)", "(ORDER OPERAND LINEAR)", "(ORDER PIECEWISE OPERAND)",
            "LINEAR",
        ],
        "TERM" => &["u", "u", "u", "v", "v", "x", "INVARIANT"],
        "NONLINEAR" => &[
            "(ARRAY TERM)", "(ARRAY TERM)", "(* TERM TERM)", "(/ TERM FACTOR)", "(% TERM 3)",
            "(^ TERM TERM)", "(sqrt TERM)", "(** TERM 2)", "(<< TERM 2)", "(>> TERM FIELD)",
        ],
        "PARTIAL" => &[
            "(check BOUNDED SMALL FIELD)", "(check BOUNDED SMALL 9)", "(check FIELD SMALL TERM)",
            "(index BOUNDED 9)", "(index TERM FIELD)", "(sqrt BOUNDED)", "(/ FIELD TERM)",
        ],
        "BOUNDED" => &["TERM", "(ARRAY x)", "(SIGN (ARRAY x) SMALL)", "(* SMALL (ARRAY x))"],
        "GAIN" => &[
            "INVARIANT", "TERM", "LINEAR", "NONLINEAR", "(- (prefix u) (prefix FIELD))",
            "(SIGN GAIN GAIN)", "(* FACTOR GAIN)", "(EXTREMUM TERM TERM)",
        ],
        "MOVE" => &[
            "(move u v c GAIN)", "(move u v c GAIN)", "(move v u FIELD GAIN CONDITION)",
            "(move u b c GAIN FIELD)", "(move (SIGN u v) v TERM GAIN)", "(move a TERM u GAIN)",
        ],
        "JUMP" => &["(break)", "(break)", "(continue)", "(continue)", "(fault)"],
        "BODY" => &[
            "MOVE", "MOVE", "MOVE", "(if CONDITION MOVE)", "(if CONDITION MOVE)",
            "(if CONDITION MOVE MOVE)", "(if CONDITION JUMP) BODY", "(if CONDITION JUMP) BODY",
            "MOVE (if CONDITION JUMP)", "(if CONDITION (set v OPERAND)) BODY",
            "(set unused PARTIAL) BODY", "(set unused PARTIAL) BODY", "IRREGULAR",
        ],
        "IRREGULAR" => &[
            "MOVE MOVE", "(if NONLINEAR MOVE)", "(set v NONLINEAR) MOVE", "(move u v c 0 TERM)",
            "(set total (+ total x)) (move u total c 0)", "(if CONDITION (set b x)) MOVE",
            "(for y 0 v 1 (move u (SIGN y TERM) c (SIGN y GAIN)))",
        ],
        _ => panic!("the grammar has no symbol {symbol}"),
    }
}
