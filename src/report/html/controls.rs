//! The frames of the map and of the slices, which the page's script fills in.

use maud::{Markup, html};

use super::typeset;
use crate::model::Status;
use crate::report::Report;

const COLUMNS: [(&str, &str); 5] = [
    ("bits", "subfamily"),
    ("status", "status"),
    ("atoms", "atoms"),
    ("description", "P when"),
    ("evidence", "tested on"),
];

pub fn map(report: &Report) -> Markup {
    let tally = report.discovery.tally();
    html! {
        noscript { p { "The map and the slices need JavaScript. The rest of this page does not." } }
        #map-tiles aria-hidden="true" {}
        .controls {
            input #map-search type="search" aria-label="Filter" placeholder="Filter by digits (01*1) or by description";
            select #map-status aria-label="Status" {
                option value="" { "every status" }
                @for status in Status::ALL { option disabled[tally.of(status).is_zero()] { (status) } }
            }
            output #map-count .faint {}
        }
        #map-scroll {
            table #map-table {
                thead { tr { @for (key, name) in COLUMNS { th data-column=(key) { button type="button" { (name) } } } } }
                tbody #map-rows {}
            }
            button #map-more type="button" hidden { "Show more" }
        }
    }
}

pub fn slices(report: &Report) -> Markup {
    let variables = &report.discovery.variables;
    let key = |class: &str, path: &str, name: &str| html! { span { svg viewBox="0 0 16 16" { path class=(class) d=(path) {} } (name) } };
    html! {
        #slice-view {
            div {
                svg #slice-plot viewBox="0 0 560 560" role="img" aria-labelledby="slice-tally" {}
                .legend {
                    (key("p", "M1 1h14v14H1z", "P"))
                    (key("n", "M1 1h14v14H1z", "N"))
                    (key("outline", "M1 13h7V3h7", "described region"))
                    (key("boundary", "M0 16L16 0", "boundary"))
                    (key("miss", "M3 3l10 10M13 3L3 13", "miss"))
                }
                p #slice-pointer .faint {}
            }
            div {
                h3 { "Axes" }
                @for axis in ["across", "up"] {
                    .controls.axis {
                        span { (axis) }
                        select id={ "slice-" (axis) } aria-label=(axis) {
                            @for (index, name) in variables.iter().enumerate().skip(report.discovery.first_axis()) { option value=(index) { (name) } }
                        }
                        select id={ "slice-" (axis) "-residue" } aria-label={ "values " (axis) } {}
                    }
                }
                h3 #slice-counts-heading { "Other counts" }
                #slice-counts .controls {
                    @for name in variables {
                        label {
                            span.math { (typeset(name)) }
                            input type="number" name=(name) min=[report.discovery.subject.as_ref().map(|_| 0)];
                        }
                    }
                }
                h3 { "In this slice" }
                p #slice-tally aria-live="polite" {}
                #slice-description {}
                h3 #slice-lines-heading { "Boundaries" }
                ol #slice-lines {}
            }
        }
    }
}
