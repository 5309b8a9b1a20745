//! Games in the dialect of PDDL that the synthesis tools SynMS and SynDT read. docs/rule-language.md has its meaning.

mod action;
mod notes;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use nimstrata_core::error::{Explain, InputError};
use nimstrata_notation::game::Setup;

use self::syntax::Expression;
use self::terms::Scope;
use super::written::{Draft, MAX_VARIABLES};

const SECTIONS: [&str; 6] = [":objects", ":tercondition", ":constraint", ":action", ":requirements", "domain"];

/// Whether `text` starts as a PDDL file does.
pub fn is_pddl(text: &str) -> bool {
    matches!(syntax::tokens(text).next_tuple(), Some(("(", word)) if word.eq_ignore_ascii_case("define"))
}

/// Reads the game in `text`. It is called `name`, since many games share the name of their domain.
pub fn parse(text: &str, name: &str) -> Result<Setup, InputError> {
    let file = Expression::parse(text)?;
    let (define, rest) = file.application("`(define …)`")?;
    if define.keyword() != "define" {
        return Err(define.error("a PDDL file starts with `(define`"));
    }
    let mut sections: Vec<(String, &Expression)> = Vec::new();
    for section in rest {
        let head = section.application("a section")?.0;
        let keyword = head.keyword();
        if !SECTIONS.contains(&keyword.as_str()) {
            return Err(head.unknown("a section of a game", &SECTIONS));
        } else if keyword != ":action" && sections.iter().any(|(known, _)| *known == keyword) {
            return Err(head.error(format!("`{keyword}` is given twice")));
        }
        sections.push((keyword, section));
    }
    let all =
        |keyword: &'static str| sections.iter().filter(move |(known, _)| known == keyword).map(|&(_, section)| section);
    let needed = |keyword| all(keyword).next().ok_or_else(|| define.error(format!("the game has no `{keyword}`")));

    let (mut scope, objects) = (Scope::default(), needed(":objects")?);
    scope.declare(objects.application("the objects")?.1, MAX_VARIABLES)?;
    if scope.names.is_empty() {
        return Err(objects.error("the game has no variables").with_help("list them, as in `(:objects ?a ?b)`"));
    }
    let condition = |keyword, otherwise| {
        let mut scope = scope.clone();
        let root = match all(keyword).next() {
            Some(section) => scope.condition(section.operands::<1>()?[0])?,
            None => scope.builder.constant(otherwise),
        };
        Ok::<_, InputError>(scope.builder.finish(root))
    };
    let mut draft =
        Draft::new(text, scope.names.clone(), condition(":constraint", true)?, condition(":tercondition", false)?);
    needed(":action")?;
    all(":action").try_for_each(|each| action::read(each, &scope, &mut draft))?;

    let (game, lowered) = draft.checked(name)?;
    let renamed = scope.spellings.iter().zip(&scope.names).filter(|(spelling, name)| spelling[1..] != **name);
    let renamed = renamed.map(|(spelling, name)| format!("`{spelling}` is called `{name}` in formulas"));
    Ok(Setup { notes: renamed.chain(notes::untidiness(&draft.rules, &lowered)).collect(), ..game.into() })
}
