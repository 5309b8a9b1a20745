//! A formula as one SMT-LIB definition, with its named forms and conditions bound by `let`.
//!
//! A `define-fun` for each shared condition would be as short, but solvers expand those in quadratic time.

use easy_ext::ext;
use hashbrown::HashMap;
use itertools::Itertools;
use nimstrata_core::formula::Formula;

use crate::formula::{Clause, Outlined, Relation, Side, Statement};

/// The words of SMT-LIB and of the theories that solvers load under the logic `ALL`, and those that exports define.
const RESERVED: &str = "_ abs as assert distinct div echo exists exit forall implies ite lambda match par pop push rem reset \
    xor Int Bool BINARY DECIMAL HEXADECIMAL NUMERAL STRING select store eqrange concat to_real to_int is_int exp sin cos \
    tan csc sec cot sqrt pi euler bag tuple sep pto wand fp char const is update RNE RNA RTP RTN RTZ \
    is_p is_p_proved is_described in_domain can_move can_reach_p";

/// The names that `variables` have in SMT-LIB.
pub fn smt2_names(variables: &[String]) -> Vec<String> {
    super::avoiding(&RESERVED.split(' ').collect_vec(), variables)
}

#[ext(ToSmt2)]
pub impl Formula {
    /// `(define-fun name ((variable Int) …) Bool …)` and a line break. Its length is linear in the number of nodes.
    fn to_smt2(&self, name: &str, variables: &[String]) -> String {
        let variables = smt2_names(variables);
        let outline = self.outline(&variables);
        // The bindings of one `let` cannot use each other, so each goes just after the last that it uses.
        let mut layers =
            vec![outline.forms.iter().map(|(name, form)| format!("({name} {})", side(form))).collect_vec()];
        let mut layer_of = HashMap::new();
        for (name, condition) in &outline.conditions {
            let layer = 1 + last_layer(condition, &layer_of);
            layer_of.insert(name.as_str(), layer);
            layers.resize(layers.len().max(layer + 1), Vec::new());
            layers[layer].push(format!("({name} {})", clause(condition)));
        }
        layers.retain(|layer| !layer.is_empty());
        let parameters = variables.iter().map(|variable| format!("({variable} Int)")).join(" ");
        let lets = layers.iter().map(|layer| format!("\n  (let ({})", layer.join("\n        "))).join("");
        let (body, closing) = (clause(&outline.body), ")".repeat(layers.len()));
        format!("(define-fun {name} ({parameters}) Bool{lets}\n  {body}{closing})\n")
    }
}

fn last_layer(clause: &Clause, layer_of: &HashMap<&str, usize>) -> usize {
    match clause {
        Clause::Named(name) => layer_of[name.as_str()],
        _ => clause.parts().into_iter().map(|part| last_layer(part, layer_of)).max().unwrap_or(0),
    }
}

fn clause(written: &Clause) -> String {
    let parts = || written.parts().into_iter().map(clause).join(" ");
    match written {
        Clause::Constant(value) => value.to_string(),
        Clause::Named(name) => name.clone(),
        Clause::Statement(written) => statement(written),
        Clause::Not(_) => format!("(not {})", parts()),
        Clause::All(_) => format!("(and {})", parts()),
        Clause::Any(_) => format!("(or {})", parts()),
        Clause::Cases { arms, otherwise } => {
            let opened =
                arms.iter().map(|(guard, value)| format!("(ite {} {} ", clause(guard), clause(value))).join("");
            format!("{opened}{}{}", clause(otherwise), ")".repeat(arms.len()))
        }
    }
}

fn statement(written: &Statement) -> String {
    let (relation, left, right) = match written {
        Statement::Comparison { left, relation, right } => (*relation, side(left), side(right)),
        Statement::Parity { side: sum, odd } => {
            (Relation::Equals, format!("(mod {} 2)", side(sum)), u8::from(*odd).to_string())
        }
        Statement::Congruence { side: sum, residue, modulus, holds } => {
            let relation = if *holds { Relation::Equals } else { Relation::Differs };
            (relation, format!("(mod {} {modulus})", side(sum)), residue.to_string())
        }
    };
    match relation {
        Relation::Differs => format!("(not (= {left} {right}))"),
        _ => format!("({} {left} {right})", relation.sign()),
    }
}

fn side(sum: &Side) -> String {
    let number = |value: i128| if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() };
    let terms = sum.terms.iter().map(|(factor, name)| match factor {
        1 => name.clone(),
        -1 => format!("(- {name})"),
        _ => format!("(* {} {name})", number(*factor)),
    });
    let constant = (sum.constant != 0 || sum.terms.is_empty()).then(|| number(sum.constant));
    terms.chain(constant).exactly_one().unwrap_or_else(|mut terms| format!("(+ {})", terms.join(" ")))
}
