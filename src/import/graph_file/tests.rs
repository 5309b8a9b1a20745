use nimstrata_core::game::Kind;
use nimstrata_notation::formula::samples::mutations;

use super::*;

fn read(text: &str) -> Setup {
    parse(text, "g").unwrap_or_else(|error| panic!("{text:?}: {error}")).remove(0)
}

/// The edges as `a-b:5`, with the vertices as the file calls them.
fn edges(text: &str) -> String {
    let Setup { game, weights, vertex_names, .. } = read(text);
    let Kind::Graph(graph) = game.kind else { panic!("{text:?} is no graph") };
    let name = |vertex: usize| vertex_names.get(vertex).cloned().unwrap_or(vertex.to_string());
    let weight = |edge: usize| weights.as_ref().map_or(String::new(), |weights| format!(":{}", weights[edge]));
    graph
        .edges
        .iter()
        .enumerate()
        .map(|(at, &(from, to))| format!("{}-{}{}", name(from), name(to), weight(at)))
        .join(" ")
}

const WEIGHTED: [&str; 35] = [
    "0 1 5\n1 2 1\n",
    "My graph, 3 vertices\n\nFrom;To;Weight\n0;1;5.0\n;;\n1;2;1\n",
    "My small graph\n0 1 5\n1 2 1\n",
    "# comment\n0\t1\t5 # heavy\n1\t2",
    "0\t\t1\t\t5\n1\t\t2\t\t1\n",
    "weight,source,target\n5,0,1\n1,1,2\n",
    "0-1:5\n1 -- 2\n",
    "Edge list\n=========\nn = 3\n0\t1\t5\t#heavy\n1\t2\t1\t#light\n",
    "from vertex,to vertex,edge weight\n0,1,5\n1,2,1\n",
    "weight,target,source,\n5,1,0,0\n1,2,1,1\n",
    "Graph 1, order 3.\n0 5 0\n5 0 1\n0 1 0\n",
    "[0, 1, 5],\n[1, 2, 1]\n",
    "\"0\",\"1\",\"5\",\n\"1\",\"2\",\"1\",\n",
    "```csv\n0, 1, 5\n1, 2, 1\n```\n",
    "| from | to | weight |\n|---|---|---|\n| 0 | 1 | 5 |\n| 1 | 2 | 1 |\n",
    "Source,Target,Type,Id,Label,Weight\n0,1,Undirected,0,,5.0\n1,2,Undirected,1,\"a, b\",1.0\n",
    "label,u,v,w,colour\n#9,0,1,5,#ff0000\nx,1,2,1,#00ff00\n",
    "0 1 {'weight': 5}\n1 2 {}\n",
    "0,1,{'colour': '#f00', 'weight': np.int64(5)}\n1,2,{'weight': 1.0}\n",
    ",source,target,weight\n0,0,1,5\n1,1,2,1\n",
    ",0,1,2\n0,0,1,5\n1,1,2,1\n",
    "   source  target  weight\n0       0       1       5\n1       1       2       1",
    "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,5\n\"2\",1,2,1\n",
    "\"from\" \"to\" \"weight\"\n\"7\" 0 1 5\n\"9\" 1 2 1\n",
    "\"1\" 0 1 5\n\"2\" 1 2 1\n",
    "     [,1] [,2] [,3]\n[1,]    0    1    5\n[2,]    1    2    1\n",
    "# weight source target\n5.0e+00 0.0e+00 1.0e+00\n1.0e+00 1.0e+00 2.0e+00\n",
    "3 2\n0 1 5\n1 2 1\n",
    "0 5 0\n5 0 1\n0 1 0\n",
    ",0,1,2\n0,0.0,5.0,0.0\n1,5.0,0.0,1.0\n2,0.0,1.0,0.0\n",
    "#x.py\n# GMT Sat\n# \n0 1\n1 {'weight': 5}\n1 1\n2 {'weight': 1}\n2 0\n",
    "*vertices 3\n1 0 0.0 0.0 ellipse\n2 1\n3 2\n*edges\n1 2 5\n2 3 1\n",
    "graph [ node [ id 7 label \"0\" ] node [ id 8 label \"1\" graphics [ id 3 ] ] node [ id 9 label \"2\" ]\n\
     edge [ source 7 target 8 weight 5 ] edge [ source 8 target 9 value 1.0 ] ]",
    r#"{"nodes": [{"id": 0}, {"id": 1}, {"id": 2}],
        "links": [{"weight": 5, "source": 0, "target": 1}, {"source": 1, "target": 2}]}"#,
    r#"<graphml><key id="d0" for="edge" attr.name="weight"><default>1</default></key><graph edgedefault="undirected">
       <node id="0"/><node id="1"/><node id="2"/><edge source="0" target="1"><data key="d0">5</data></edge>
       <edge source="1" target="2"/></graph></graphml>"#,
];

#[test]
fn a_weighted_graph_is_the_same_however_it_is_written() {
    for text in WEIGHTED {
        assert_eq!(edges(text), "0-1:5 1-2:1", "{text:?}");
    }
}

#[test]
fn what_is_not_an_end_or_a_weight_stays_out_of_the_graph() {
    for (text, note) in [
        ("source,target,id\n0,1,0\n1,2,1\n2,0,2", "`id`"),
        ("id,source,target\n1,0,1\n2,1,2\n3,2,0", "`id`"),
        ("id,a,b\n1,0,1\n2,1,2\n3,2,0", "`id`"),
        (",a,b,label\n5,0,1,\n6,1,2,\n7,2,0,", "`label`"),
        ("name,from,to\n#1,0,1\n#2,1,2\nx,2,0", "`name`"),
        ("left,right,year\n0,1,1999\n1,2,2000\n2,0,2001", "`year`"),
        ("0 1 {'year': 3}\n1 2 {}\n2 0 {}", "`year`"),
        ("3 3\n0 1\n1 2\n2 0", "size of the graph"),
        ("3\n3\n0 1\n1 2\n2 0", "size of the graph"),
        ("Graph 7\n0 1\n1 2\n2 0", "title"),
        ("0 1\n#0 3\n1 2\n2 0", "line 2 is left out as a comment"),
    ] {
        assert_eq!(edges(text), "0-1 1-2 2-0", "{text:?}");
        assert!(read(text).notes.iter().any(|each| each.contains(note)), "{text:?}: {:?}", read(text).notes);
    }
}

#[test]
fn vertices_may_have_names() {
    for (text, listed) in [
        ("a b\nb c\nc a", "a-b b-c c-a"),
        ("u v\nv w\nw u", "u-v v-w w-u"),
        ("v1 v2\nv2 v3", "v1-v2 v2-v3"),
        ("A triangle of names\na-b\nb -- c\nc - a", "a-b b-c c-a"),
        ("from,to\nNew York,Zürich\nfrom,to\nx,y", "New York-Zürich x-y"),
        ("\"V1\" \"V2\"\n\"1\" \"a\" \"b c\"\n\"2\" \"b c\" \"d\"", "a-b c b c-d"),
        ("(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}", "(0, 0)-(1, 0) (0, 0)-(0, 1)"),
        (";a;b\na;0;2\nb;2;0", "a-b:2"),
        ("#x.py\n# GMT Sat\n# \na b c\nb\nc", "a-b a-c"),
        (
            r#"<gexf><graph><node id="0" label="a"/><node id="1" label="b"/><edge source="1" target="0" weight="2.0"/></graph></gexf>"#,
            "b-a:2",
        ),
    ] {
        assert_eq!(edges(text), listed);
    }
    let setup = read("a b\nb c");
    let vertex = |typed| nimstrata_notation::game::vertex_called(typed, &setup.game, &setup.vertex_names);
    assert_eq!([vertex("c"), vertex("1")], [Ok(2), Ok(1)]);
    assert_eq!(vertex("d").unwrap_err().help(), Some("use a, b or c"));
}

#[test]
fn vertices_keep_their_numbers_and_the_token_starts_on_the_first() {
    for (text, listed) in [
        ("1 2\n2 3\n", "1-2 2-3"),
        ("c a path\np edge 3 2\ne 1 2\ne 2 3\n", "1-2 2-3"),
        ("p sp 3 4\na 1 2 5\na 2 1 5\na 2 3 1\na 3 2 1\n", "1-2:5 2-3:1"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n%\n3 3 2\n2 1\n3 2\n", "2-1 3-2"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5e0\n2 1 5\n", "1-2:5"),
        ("%%MatrixMarket matrix array integer symmetric\n3 3\n0\n5\n0\n0\n1\n0\n", "2-1:5 3-2:1"),
        ("Graph 1, order 3.\n  1 : 2 3;\n  2 : 1;\n  3 : 1;\n", "1-2 1-3"),
    ] {
        assert_eq!((edges(text).as_str(), read(text).start), (listed, Some(1)));
    }
}

#[test]
fn faults_and_ambiguity_name_their_cause() {
    for (text, cause) in [
        ("4 3\n0 1\n1 2\n2 3", "line 1 may count 4 vertices and 3 edges, or be an edge from 4 to 3"),
        ("0,1,2\n1,,5\n2,0,1", "empty cell"),
        ("0\t1\t2\n\t2\t5\n2\t0\t1", "empty cell"),
        ("0,1,2\n#REF!,2,5\n2,0,1", "`#REF!`"),
        ("#REF!,2,5\n2,0,1", "`#REF!`"),
        ("0\t1\t#DIV/0!\n1\t2\t3", "`#DIV/0!`"),
        ("NA NA\n0 1", "`NA`"),
        ("zero 1\n1 2", "`zero`"),
        ("0 l\n1 2\n", "`l`"),
        ("0 1 -5\n", "`-5`"),
        ("0 -1\n1 2\n", "`-1`"),
        ("0 1 2.5\n", "`2.5`"),
        ("0;1;1.000\n1;2;7", "ambiguous"),
        ("My graph\na b\nb c", "may be a title"),
        ("a New York {}\na b {}", "3 cells"),
        ("source,target\n0,1,5\n1,2,7", "more columns than the header"),
        ("source,target,weight,Weight\n0,1,2,3", "two columns"),
        ("Source,Target,Type\n0,1,Directed", "directed"),
        ("Target,Weight\n1,3\n2,4", "no columns for two vertices"),
        ("from,to,label\n0,1,\"two\nlines\"", "quotation"),
        ("a -> b\nb -> c", "directed"),
        ("0 1\n1 0\n", "twice"),
        ("1 1\n", "loop"),
        ("0 1 2 3\n", "4 cells"),
        ("0 5000\n", "limit"),
        ("\n", "no graph"),
        ("source,target\n", "no graph"),
        ("p edge 3 3\ne 1 2\ne 2 3\n", "counts 3 edges, but the file lists 2"),
        ("p edge 3 1\ne 1 4\n", "`4` is not one of the file's vertices"),
        ("p edge 99999999999 0\n", "limit"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n2 1 6\n", "directed"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 0\n", "square"),
        ("*Vertices 2\n*Arcs\n1 2\n", "directed"),
        ("graph G {\n0 -- 1;\n}", "DOT"),
        ("&BP_", "digraph6"),
    ] {
        let error = parse(text, "g").map(|_| edges(text)).expect_err(text);
        assert!(error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_file_holds_a_graph_on_each_line() {
    let setups = parse("Some small graphs\n>>graph6<<BW\nBw\n\nK2,2\n0-1,1-2\n>>sparse6<<:BcN\nB?\n", "g").unwrap();
    let names = setups.iter().map(|setup| setup.game.name()).join(" ");
    assert_eq!(names, "graph:BW graph:Bw graph:K2,2 graph:0-1,1-2 graph::BcN graph:B?");
    assert_eq!([":BcN", ":Fa@x^", ":CcM"].map(edges), ["0-1 0-2 1-2", "0-1 0-2 1-2 5-6", "0-1 0-2 1-2 2-3"]);
}

#[test]
fn damaged_files_are_read_or_refused() {
    let others =
        ["a b\nb c", "DQc\n:BcN\n", "p edge 2 1\ne 1 2", "%%MatrixMarket matrix array real general\n1 1\n0", "0: 1 2"];
    let read_well = mutations(&[&WEIGHTED[..], &others].concat(), 4000).filter(|text| parse(text, "g").is_ok()).count();
    assert!((1..4000).contains(&read_well));
}
