//! Draws a graph with its vertices on a circle: once with the names of its weights, and once for each move of a game.

use std::f64::consts::TAU;

use itertools::Itertools;
use maud::{Markup, html};
use nimstrata_core::game::{Graph, Kind};

use crate::report::Report;

const SIDE: f64 = 220.0;
/// A longer game is only listed.
const MOST_BOARDS: usize = 24;

type Point = [f64; 2];

/// The edges of the run's family, and where to draw their ends.
struct Drawing {
    edges: Vec<(usize, usize)>,
    places: Vec<Point>,
}

pub fn labelled(report: &Report) -> Option<Markup> {
    let board = Drawing::new(report)?.board(&report.discovery.variables[1..], None, None);
    Some(html! { .boards { figure { (board) } } })
}

pub fn play(report: &Report) -> Option<Markup> {
    let (drawing, line) = (Drawing::new(report)?, report.exhibits.play.as_ref()?);
    let figure = |(turn, position): (usize, &Vec<u64>)| {
        let before = turn.checked_sub(1).map(|turn| &line[turn]);
        let played = before.and_then(|before| (1..position.len()).position(|entry| before[entry] != position[entry]));
        let weights = position[1..].iter().map(u64::to_string).collect_vec();
        let caption = match turn {
            0 => "The start is N".to_owned(),
            _ if turn % 2 == 1 => format!("{turn}. The first player leaves P"),
            _ => format!("{turn}. The second player leaves N"),
        };
        html! { figure { (drawing.board(&weights, Some(position[0] as usize), played)) figcaption { (caption) } } }
    };
    Some(html! { #play .boards { @for board in line.iter().enumerate().take(MOST_BOARDS) { (figure(board)) } } })
}

impl Drawing {
    fn new(report: &Report) -> Option<Self> {
        let (game, family) = report.discovery.subject.as_ref()?;
        let Kind::Graph(graph) = &game.kind else { return None };
        let mut places = vec![[0.0; 2]; graph.vertices];
        for (slot, vertex) in walk(graph).into_iter().enumerate() {
            let angle = TAU * (slot as f64 - 0.5) / graph.vertices as f64;
            places[vertex] = [SIDE * (0.5 + 0.41 * angle.sin()), SIDE * (0.5 - 0.41 * angle.cos())].map(f64::round);
        }
        Some(Self { edges: family.members().iter().map(|&edge| graph.edges[edge as usize - 1]).collect(), places })
    }

    fn board(&self, labels: &[String], token: Option<usize>, played: Option<usize>) -> Markup {
        let chords = self.edges.iter().map(|&edge| self.chord(edge)).collect_vec();
        let radius = (SIDE / self.places.len() as f64).clamp(4.0, 12.0).round();
        html! {
            svg viewBox={ "0 0 " (SIDE) " " (SIDE) } role="img" aria-label="The graph" {
                @for (edge, (path, _)) in chords.iter().enumerate() {
                    path.edge.played[played == Some(edge)].spent[labels[edge] == "0" && played != Some(edge)] d=(path) {}
                }
                @for ((_, [x, y]), label) in chords.iter().zip(labels) { text.weight x=(x) y=(y) { (label) } }
                @for (vertex, [x, y]) in self.places.iter().enumerate() {
                    circle.vertex.token[token == Some(vertex)] cx=(x) cy=(y) r=(radius) {}
                    text x=(x) y=(y) { (vertex) }
                }
            }
        }
    }

    /// The path of an edge and the place of its label.
    fn chord(&self, (a, b): (usize, usize)) -> (String, Point) {
        let ([x1, y1], [x2, y2]) = (self.places[a.min(b)], self.places[a.max(b)]);
        // Long chords cross near their middles, so their labels sit nearer one end.
        let along = if (x2 - x1).hypot(y2 - y1) > 0.75 * SIDE { 0.3 } else { 0.5 };
        (format!("M{x1},{y1}L{x2},{y2}"), [x1 + along * (x2 - x1), y1 + along * (y2 - y1)].map(f64::round))
    }
}

/// The vertices in depth-first order, which keeps the edges of paths and cycles on the rim.
fn walk(graph: &Graph) -> Vec<usize> {
    let mut order = Vec::new();
    let mut stack = (0..graph.vertices).rev().collect_vec();
    while let Some(vertex) = stack.pop() {
        if !order.contains(&vertex) {
            order.push(vertex);
            let across = |&(a, b): &(usize, usize)| (a == vertex || b == vertex).then(|| a + b - vertex);
            stack.extend(graph.edges.iter().filter_map(across).sorted().rev());
        }
    }
    order
}
