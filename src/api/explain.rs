//! Draws an error with its place.

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, Report};
use nimstrata_core::error::{Explain, InputError, Place};

/// The most characters of a line that are shown on each side of a fault.
const CONTEXT_CHARS: usize = 60;

/// An error as the command prints it: the message, the line at fault with the place marked, and what would work.
pub fn explain(error: &InputError) -> String {
    let mut text = format!("error: {error}");
    let excerpt = error.place().map(Excerpt::around);
    match (error.file(), &excerpt) {
        (Some(file), Some(excerpt)) => text += &format!("\n  in {file}, line {}", excerpt.line_number),
        (Some(file), None) => text += &format!("\n  in {file}"),
        (None, _) => {}
    }
    if let Some(excerpt) = excerpt {
        text += &excerpt.underlined();
    }
    if let Some(help) = error.help() {
        text += &format!("\nhelp: {help}");
    }
    text
}

/// The part of one line that surrounds a fault.
struct Excerpt {
    line_number: usize,
    before: String,
    fault: String,
    after: String,
}

impl Excerpt {
    fn around(place: &Place) -> Self {
        let text = place.text.as_str();
        let boundary = |index: usize| (0..=index.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(place.span.start);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let end = boundary(place.span.end).clamp(start, line_end);
        let shown = |letters: &mut dyn Iterator<Item = char>| -> String {
            letters.take(CONTEXT_CHARS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
        };
        let backwards = shown(&mut text[..start].chars().rev().take_while(|&letter| letter != '\n'));
        Self {
            line_number: text[..start].matches('\n').count() + 1,
            before: backwards.chars().rev().collect(),
            fault: shown(&mut text[start..end].chars()),
            after: shown(&mut text[end..line_end].chars()),
        }
    }

    /// The line and a row of carets, each indented on a line of its own.
    fn underlined(&self) -> String {
        let label = LabeledSpan::underline(self.before.len()..self.before.len() + self.fault.len());
        // The spare space gives a fault at the end of the line something to point at.
        let line = format!("{}{}{} ", self.before, self.fault, self.after);
        let report = Report::new(MietteDiagnostic::new("").with_label(label)).with_source_code(line);
        let mut theme = GraphicalTheme::none();
        (theme.characters.underline, theme.characters.uarrow) = ('^', '^');
        let mut frame = String::new();
        let _ = GraphicalReportHandler::new_themed(theme).render_report(&mut frame, report.as_ref());
        // Only the inside of miette's frame is kept: the line number in its gutter counts within the excerpt.
        let rows = frame.lines().filter_map(|row| row.strip_prefix(" 1 | ").or(row.strip_prefix("   : ")));
        rows.map(|row| format!("\n  {}", row.trim_end())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_points_at_its_place() {
        let error = InputError::new("no such heap").at("a\r\nn2 ≥ n7 + 2\r\nb", 10..12).in_file("x.region");
        let drawn = explain(&error.with_help("use n2"));
        assert_eq!(drawn, "error: no such heap\n  in x.region, line 2\n  n2 ≥ n7 + 2\n       ^^\nhelp: use n2");
    }

    #[test]
    fn a_place_past_the_end_is_drawn_at_the_end() {
        assert_eq!(explain(&InputError::new("more").at("n2 >", 9..12)), "error: more\n  n2 >\n      ^");
    }
}
