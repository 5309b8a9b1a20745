//! What the GAME argument may be: a built-in game, or a file.

use std::path::Path;

use nimstrata_core::error::{Explain, InputError};
use nimstrata_core::game::Convention;
use nimstrata_notation::game::{Setup, built_in};
use nimstrata_notation::text::{is_blank, one_line};

use super::{game_file, graph_file, text};

/// The game that `spec` names, with the weights and the token's vertex that an edge list or a game file gives.
pub fn load_game(spec: &str, convention: Option<Convention>) -> Result<Setup, InputError> {
    load_game_from(Path::new(""), spec, convention)
}

/// Like [`load_game`], for a `spec` written in a file of `folder`, which relative paths then start from.
pub fn load_game_from(folder: &Path, spec: &str, convention: Option<Convention>) -> Result<Setup, InputError> {
    let spec = spec.trim_matches(is_blank);
    let graph = spec.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case("graph"));
    let typed_path = graph.map_or(spec, |(_, graph)| graph.trim());
    let path = folder.join(typed_path);
    let is_file = !typed_path.is_empty() && (path.exists() && !path.is_dir() || looks_like_a_path(typed_path));
    let mut setup = match built_in(spec) {
        Err(_) if is_file => from_file(&path)?,
        built_in => built_in?,
    };
    setup.game.convention = convention.unwrap_or(setup.game.convention);
    Ok(setup)
}

/// Every graph in a file: one edge list, or a line for each graph with its name, its graph6 or its edges.
pub fn graphs_in(path: &Path, convention: Option<Convention>) -> Result<Vec<Setup>, InputError> {
    let setups = graph_file::parse(&text::read(path)?, &stem(path));
    let mut setups = setups.map_err(|error| error.in_file(path.display()))?;
    for setup in &mut setups {
        setup.game.convention = convention.unwrap_or(setup.game.convention);
    }
    Ok(setups)
}

/// No name, code or graph6 has a slash, or a point before a letter.
fn looks_like_a_path(text: &str) -> bool {
    let has_extension = |(_, ending): (_, &str)| ending.len() > 1 && ending.starts_with(char::is_alphabetic);
    text.contains('/') || text.rsplit_once('.').is_some_and(has_extension)
}

fn stem(path: &Path) -> String {
    one_line(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn from_file(path: &Path) -> Result<Setup, InputError> {
    let text = text::read(path)?;
    let is_key =
        |key: &str| !matches!(key, "" | "sep") && key.trim().chars().all(|sign| sign.is_alphabetic() || sign == '_');
    let has_a_key = text.lines().any(|line| line.split_once('=').is_some_and(|(key, _)| is_key(key)));
    let setups = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("toml") => game_file::parse(&text, &stem(path)).map(|setup| vec![setup]),
        _ => graph_file::parse(&text, &stem(path))
            .or_else(|error| if has_a_key { Ok(vec![game_file::parse(&text, &stem(path))?]) } else { Err(error) }),
    };
    match <[Setup; 1]>::try_from(setups.map_err(|error| error.in_file(path.display()))?) {
        Ok([only]) => Ok(only),
        Err(many) => {
            Err(InputError::new(format!("{} holds {} graphs, where one is needed", path.display(), many.len()))
                .with_help("name one of them, or give the file to `nimstrata batch`"))
        }
    }
}
