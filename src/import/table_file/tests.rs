use nimstrata_notation::formula::samples::mutations;

use super::*;

const CLEAN: &str = "a,b,outcome\n0,3,P\n-2,5,N\n7,1,N\n";

fn read_bytes(bytes: &[u8], label: Option<&str>, budget: &Budget) -> Result<TableFile, TableError> {
    let lines = Lines::new(Box::new(std::io::Cursor::new(bytes.to_vec())), Path::new("table"));
    delimited::read(lines, label, budget)?.interpret(label, budget)
}

fn read(text: &str, label: Option<&str>) -> Result<TableFile, InputError> {
    read_bytes(text.as_bytes(), label, &Budget::unlimited()).map_err(|error| match error {
        TableError::Input(error) => error,
        other => panic!("{other}"),
    })
}

/// One of the files in `tests/data/tables`, which pandas and pyarrow wrote from the rows of `CLEAN`.
fn saved(name: &str) -> Result<TableFile, TableError> {
    TableFile::read(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tables").join(name),
        None,
        &Budget::unlimited(),
    )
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
        "a\tb\tnote\toutcome\n0\t3\trun 1\tP\n-2\t5\trun 2\tN\n7\t1\trun 3\tN\n",
        "a, b, note, outcome\n0, 3, run 1, P\n-2, 5, \"1, 0\", N\n7, 1, run 3, N\n",
        "a\tb\tnote\tw\n0\t3\t1,0,1,4\tP\n-2\t5\t2,1,1,4\tN\n7\t1\t3,0,1,4\tN\n",
        "name,a,b,w\n#9,0,3,P\n# a comment, \"with 1 quote\nfirst,-2,5,N\n#10,7,1,N\n",
        "name,a,b,w\n#1,0,3,P\n#2,-2,5,N\n#3,7,1,N\n",
        "id,a,b,w\n4,0,3,P\n#9,-2,5,N\n6,7,1,N\n",
        "#,a,b,w\n1,0,3,P\n2,-2,5,N\n3,7,1,N\n",
        "\"a\" \"b\" \"w\"\n\"4\" 0 3 \"P\"\n\"2\" -2 5 \"N\"\n\"9\" 7 1 \"N\"\n",
        "   a  b outcome\n0  0  3       P\n1 -2  5       N\n2  7  1       N",
        "# a,b,label\n0.0e+00,3.0e+00,1.0e+00\n-2.0e+00,5.0e+00,0.0e+00\n7.0e+00,1.0e+00,0.0e+00\n",
        "# made today\n# a,b,label\n0 3 1\n-2 5 0\n7 1 0\n",
    ] {
        let table = read(saved, None).unwrap_or_else(|error| panic!("{saved:?}: {error}"));
        assert_eq!((&table.variables, &table.points), (&clean.variables, &clean.points), "{saved:?}");
    }
}

#[test]
fn columns_get_names_that_formulas_can_use() {
    let names = |text| read(text, None).unwrap().variables;
    assert_eq!(names("4,5,P\n6,7,N\n"), ["x1", "x2"]);
    assert_eq!(names(",0,1,2\n0,4,5,1\n1,6,7,0\n"), ["n0", "n1"]);
    assert_eq!(names("größe,α β,堆,w\n2,3,4,P\n"), ["größe", "α_β", "堆"]);
    assert_eq!(names("n,p,w\n4,5,P\n"), ["n", "p"]);
    assert_eq!(names("index,w\n4,P\n"), ["index"]);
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
        ("a,b,w\n2,3,P\n#DIV/0!,4,N\n", "line 3 has `#DIV/0!` in column `a`"),
        ("a,w\n2,P\n#N/A,#N/A\n", "line 3 has `#N/A`"),
        ("a,b,w\nNA,NA,P\n2,3,N\n", "line 2 has `NA` in column `a`"),
        ("a,b,w\n1,NA,P\n2,NA,N\n3,4,N\n", "line 2 has `NA` in column `b`"),
        ("a,b,outcome\n1,3,P,5\n2,4,N,6\n3,4,N,6\n", "line 2 has 4 cells"),
        ("a,w,note\n2,P,\"\n3,N,\"\n4,N,x\n", "line 2 opens a quotation that takes in the next row"),
        ("a,w\n1.152921504606847e+18,P\n", "may have been rounded"),
        ("a,w\n1.23457E+11,P\n", "may have been rounded"),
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
fn a_row_that_is_left_out_gets_a_note() {
    let table = read("Run,7\na,b,w\n1,2,P\n#3,4,N\n# prose\n5,6,N\nthe end\n", None).unwrap();
    let notes = [
        "line 1 is left out as a title: `Run 7`",
        "line 4 is left out as a comment: `#3 4 N`",
        "line 7 is left out as a footer: `the end`",
    ];
    assert_eq!((table.lines, table.notes), (vec![3, 6], notes.map(String::from).into()));
}

#[test]
fn a_long_file_is_read_in_blocks_within_the_budget() {
    let rows: String = (0..40_000).map(|row| format!("{row},{},é,P\r\n", row % 7)).collect();
    let text = format!("\u{FEFF},a,note,w\r\n{rows}0,9,é,N");
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_be_bytes).collect()] {
        assert_eq!(read_bytes(&bytes, None, &Budget::unlimited()).unwrap().lines, [2, 3, 4, 5, 6, 7, 8, 40_002]);
    }
    let out_of_time = Budget::unlimited().with_time(Duration::ZERO);
    assert!(matches!(read_bytes(text.as_bytes(), None, &out_of_time), Err(TableError::Stopped(_))));
}

#[test]
fn saved_files_read_like_the_clean_text() {
    let clean = read(CLEAN, None).unwrap();
    for name in ["packed.csv.gz", "narrow.parquet", "decimal.parquet", "index.parquet", "levels.parquet", "partitioned"]
    {
        let table = saved(name).unwrap_or_else(|error| panic!("{name}: {error}"));
        let rows = |table: &TableFile| {
            let rows = (0..table.points.len()).map(|row| (table.points.point(row).to_vec(), table.points.is_p(row)));
            (table.variables.clone(), rows.collect::<std::collections::BTreeSet<_>>())
        };
        assert_eq!(rows(&table), rows(&clean), "{name}");
    }
    assert_eq!(saved("narrow.parquet").unwrap().notes, ["column `when` is left out: it is not of a plain type"]);
    assert!(
        saved("rounded.parquet").unwrap_err().to_string().contains("row 3 has `33554432` in column `a`, which may")
    );
}

#[test]
fn damaged_parquet_is_read_or_refused() {
    let whole = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tables/decimal.parquet")).unwrap();
    let path = tempfile::Builder::new().suffix(".parquet").tempfile().unwrap().into_temp_path();
    let mut rng = fastrand::Rng::with_seed(1);
    let is_refused = |_: &i32| {
        let (mut bytes, start) = (whole.clone(), rng.usize(..whole.len()));
        bytes[start..].iter_mut().take(rng.usize(1..8)).for_each(|byte| *byte = rng.u8(..));
        std::fs::write(&path, bytes).unwrap();
        TableFile::read_here(&path, None, &Budget::unlimited()).is_err()
    };
    assert!((100..500).contains(&(0..500).filter(is_refused).count()));
    // The footer is a version, and then a list of 2^31 - 1 columns.
    std::fs::write(&path, b"PAR1\x15\x02\x19\xFC\xFF\xFF\xFF\xFF\x07\x09\0\0\0PAR1").unwrap();
    let error = TableFile::read(&path, None, &Budget::unlimited()).unwrap_err();
    assert!(error.to_string().contains("footer is damaged"), "{error}");
}
