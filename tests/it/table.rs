//! `table`, as a user runs it.

use std::fs;

use polars::prelude::{CsvWriter, ParquetReader, SerReader, SerWriter};

use crate::desk::{Desk, Output};

/// The exit code, standard output and standard error of `table`.
fn table(desk: &Desk, arguments: &str) -> (i32, String, String) {
    let Output { code, out, err } = desk.run(&format!("table {arguments}"));
    (code.unwrap(), out, err)
}

#[test]
fn counts_match_the_reference() {
    let (code, out, err) = table(&Desk::new(), "beans --max-size 120 --counts --jobs 1");
    assert_eq!((code, out.as_str()), (0, include_str!("../data/beans-counts.csv")));
    assert!(err.contains("misère"), "{err}");
}

#[test]
fn freeing_dead_nodes_keeps_a_table_within_a_tight_limit() {
    // Without a limit this table takes about 150 MB.
    let (code, out, err) = table(&Desk::new(), "beans --max-size 120 --counts --jobs 2 --memory-limit 90M");
    assert_eq!((code, out.as_str()), (0, include_str!("../data/beans-counts.csv")), "{err}");
}

#[test]
fn counts_go_past_64_bits() {
    let (code, out, _) = table(&Desk::new(), "0.3 --normal --max-size 500 --counts");
    // Every move takes one bean, so the P-positions are those of even size: here, all partitions of 500.
    assert_eq!((code, out.lines().last()), (0, Some("500,2300165032574323995027,2300165032574323995027")));
}

#[test]
fn both_formats_hold_the_rows_that_are_counted() {
    let desk = Desk::new();
    let cases = ["beans --max-size 30", "beans --family 2.6.50 --max-size 20", "beans --max-size 0"];
    let others =
        ["circular-nim:4,2 --max-size 9", "nim:3 --family 1.3 --max-size 6", "graph:C4 --start 1 --max-size 5"];
    for case in cases.into_iter().chain(others) {
        let (code, counts, err) = table(&desk, &format!("{case} --counts --out t.CSV"));
        assert_eq!(code, 0, "{err}");
        assert_eq!(table(&desk, &format!("{case} --out t.parquet")).0, 0);
        let rows = fs::read_to_string(desk.path("t.CSV")).unwrap();
        let sum = |column| {
            counts.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse::<usize>().unwrap()).sum()
        };
        let p_rows = rows.lines().filter(|row| row.ends_with('P')).count();
        assert_eq!((rows.lines().count() - 1, p_rows), (sum(1), sum(2)), "{case}");
        let mut frame = ParquetReader::new(fs::File::open(desk.path("t.parquet")).unwrap()).finish().unwrap();
        let mut as_text = Vec::new();
        CsvWriter::new(&mut as_text).finish(&mut frame).unwrap();
        assert!(as_text == rows.as_bytes(), "{case}");
    }
}

#[test]
fn refusals_name_their_cause_and_leave_old_files_alone() {
    let desk = Desk::new();
    fs::write(desk.path("old.csv"), "kept").unwrap();
    for (arguments, expected, cause) in [
        ("beans --max-size 100 --out old.csv", 2, "1642992568 rows"),
        ("beans --max-size 9 --out t.xlsx", 2, ".csv or .parquet"),
        ("beans --max-size 9 --out missing/t.csv", 2, "missing/t.csv"),
        ("beans --max-size 2000 --counts", 2, "limit of 1024"),
        ("beans --max-size 9", 2, "--counts"),
        ("beans --family 32 --max-size 900 --out old.csv --time-limit 1s", 3, "time limit"),
        ("beans --max-size 400 --counts --memory-limit 50M", 3, "memory limit"),
    ] {
        let (code, out, err) = table(&desk, arguments);
        assert!(code == expected && out.is_empty() && err.contains(cause), "{arguments}: {code} {err}");
    }
    assert_eq!(fs::read_to_string(desk.path("old.csv")).unwrap(), "kept");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}
