use nimstrata_notation::formula::samples::mutations;

use super::*;
use crate::import::text;

const CLEAN: &str = "a,b,outcome\n0,3,P\n-2,5,N\n7,1,N\n";

fn read(text: &str, label: Option<&str>) -> Result<TableFile, InputError> {
    delimited::parse(&text::normalize(text), label)?.interpret(label)
}

fn refusal(text: &str) -> String {
    read(text, None).unwrap_err().to_string()
}

#[test]
fn a_table_as_people_save_it_reads_like_a_clean_one() {
    let clean = read(CLEAN, None).unwrap();
    assert_eq!((clean.points.point(1), clean.points.is_p(0), clean.points.is_p(1)), (&[-2, 5][..], true, false));
    for saved in [
        "\u{FEFF}a,b,outcome\r\n0,3,P\r\n-2,5,N\r\n7,1,N",
        "sep=;\na;b;Outcome\n0,0;3,0;p\n−2,0;5,0;n\n7,0;1,0;n\n",
        "My data, 2026\n\nRun,7\n,,\na\tb\tw\n0\t3.0\tTRUE\n\n-2\t5\tFalse\n7\t1\tfalse\n\nend of table\n",
        "Title,,\n,,\n\"a\", b ,label,\n\"0\", 3 ,1,\n-2,5,0,\n7,1,0.0,\n7,1,0,\n",
        "# comment\n  a   b  won\n  0   3  P\n -2   5  N\n  7   1  N\n",
        ",outcome,a,note,b\n0,P,0,\"two\nlines\",3\n1,N,-2,x,5\n2,N,7,,1\n",
        "| a | b | x |\n|---|---|---|\n| 0 | 3 | P |\n| -2 | 5 | N |\n| 7 | 1 | N |\n",
        "a,b,x\n0.000,3.000,P\na,b,x\n-2.000,5.000,N\n7.000,1.000,N\n",
    ] {
        let table = read(saved, None).unwrap_or_else(|error| panic!("{saved:?}: {error}"));
        assert_eq!((&table.variables, &table.points), (&clean.variables, &clean.points), "{saved:?}");
    }
}

#[test]
fn columns_get_names_that_formulas_can_use() {
    let names = |text| read(text, None).unwrap().variables;
    assert_eq!(names("4,5,P\n6,7,N\n"), ["x1", "x2"]);
    assert_eq!(names("2,6,outcome\n4,5,P\n"), ["n2", "n6"]);
    assert_eq!(names("heap one,mod,a,a,\\{$,p\n2,3,4,5,6,P\n"), ["heap_one", "mod_", "a", "a_", "x5"]);
}

#[test]
fn conflicts_name_both_lines() {
    let message = refusal("title\n\na,b,outcome\n1,2,P\n\n\n3,4,N\n1,2,N\n");
    assert!(message.contains("a = 1, b = 2 is P on line 4 but N on line 8"), "{message}");
}

#[test]
fn faults_and_ambiguity_name_their_cause() {
    for (text, cause) in [
        ("a,b,w\n5,7,X\n2,3,P\n3,4,N\n", "line 2 has `X` in column `w`"),
        ("5,7,X\n2,3,P\n3,4,N\n", "line 1 has `X` in column 3"),
        ("a,b,w\n2,3,P\n2.5,4,N\n4,4,N\n", "line 3 has `2.5` in column `a`"),
        ("a,b,w\n2,,P\n2,4,N\n", "line 2 has nothing in column `b`"),
        ("a,b,w\n2,3,P\n2,4,N,5\n", "line 3 has 4 cells"),
        ("a;w\n999;P\n1.000;N\n", "ambiguous"),
        ("a;b;w\n1,234;2;P\n2,345;3;N\n7;4;N\n", "line 2 has `1,234` in column `a`, which is ambiguous"),
        ("a,b,c\n0,5,1\n1,6,0\n", "ambiguous whether the labels are in column `a` or column `c`"),
        ("a,w\n99999999999999999999,P\n", "fits in 64 bits"),
        ("a,w,note\n2,P,\"open\n3,N,x\n", "line 2 opens a quotation"),
        ("a,w\n2,P\noops\n3,N\n", "line 3 is among the data"),
        ("a,b\n2,3\n", "no column holds labels"),
        ("a,outcome\n", "no rows"),
        ("", "no rows"),
    ] {
        assert!(refusal(text).contains(cause), "{text:?}: {}", refusal(text));
    }
}

#[test]
fn the_label_column_can_be_chosen() {
    let text = "a,b,c\n0,5,1\n1,6,0\n";
    assert_eq!(read(text, Some("C")).unwrap().variables, ["a", "b"]);
    assert_eq!(read(text, Some("1")).unwrap().variables, ["b", "c"]);
    assert_eq!(read(CLEAN, Some("outcom")).unwrap_err().help(), Some("did you mean `outcome`?"));
}

#[test]
fn damaged_text_is_read_or_refused() {
    let read_well =
        mutations(&[CLEAN, "t\n\"a\";b;w\n1,0;2;true\n"], 3000).filter(|text| read(text, None).is_ok()).count();
    assert!((1..3000).contains(&read_well));
}

#[test]
fn parquet_reads_like_csv_and_damage_is_refused() {
    use polars::prelude::{ParquetWriter, df};
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut frame = df!("a" => [0, -2, 7], "b" => [3.0, 5.0, 1.0], "won" => [true, false, false]).unwrap();
    ParquetWriter::new(std::fs::File::create(&path).unwrap()).finish(&mut frame).unwrap();
    assert_eq!(TableFile::read(&path, None).unwrap().points, read(CLEAN, None).unwrap().points);
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert!(TableFile::read(&path, None).unwrap_err().to_string().contains("Parquet"));
}

/// pyarrow wrote the rows of `CLEAN` with an int8, a uint16 and a dictionary column, and beside them a timestamp.
#[test]
fn parquet_with_small_integers_and_categories_is_read() {
    let table =
        TableFile::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/narrow.parquet"), None).unwrap();
    assert_eq!(table.points, read(CLEAN, None).unwrap().points);
    assert_eq!(table.notes, ["column `when` is left out: it is not of a plain type"]);
}
