use std::fs;

use framewright_shader::ErrorKind;
use framewright_shader::nodes::Composer;

use super::{BUSY, COUNT, GAIN, PAINT, composer};
use crate::support::MAX_BYTES;

#[track_caller]
fn assert_refused(files: &[(&str, &str)], name: &str, place: &str, words: &[&str]) {
    let error = composer(files).load(name).expect_err(name);
    let found = error.position().map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default();
    assert_eq!(found, place, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
    assert!(!error.to_string().contains("fw_"), "{error}");
}

#[track_caller]
fn assert_gain_refused(from: &str, to: &str, place: &str, words: &[&str]) {
    assert!(GAIN.contains(from));
    assert_refused(&[("Gain.glsl", &GAIN.replace(from, to))], "Paint<Gain>", place, words);
}

#[track_caller]
fn assert_paint_refused(from: &str, to: &str, place: &str, words: &[&str]) {
    assert!(PAINT.contains(from));
    assert_refused(&[("Paint.frag", &PAINT.replace(from, to))], "Paint<Gain>", place, words);
}

#[test]
fn an_unknown_name_gets_what_would_have_fitted() {
    assert_refused(&[], "Paint<Gian>", "Paint.frag:18", &["did you mean \"Gain\"", "takes Busy, Gain"]);
    assert_refused(&[], "Paint<Paint>", "Paint.frag:18", &["a skeleton, not a node"]);
    assert_refused(&[], "paint<Gain>", "", &["did you mean \"Paint\""]);
    assert_refused(&[], "Gain", "", &[".glsl file"]);
    assert_refused(&[], "Paint<Gain@Garde>", "Paint.frag:18", &["unknown socket", "it fits Grade"]);
    assert_refused(&[("Paint.vert", PAINT)], "Paint", "", &["Paint.vert, Paint.frag"]);
    for name in ["", "<Gain>", "Paint<Gain", "Paint<Gain,>", "Paint<Gain<Gain>>", "Paint<Gain Gain>", "Paint<Gain?>"] {
        assert_refused(&[], name, "", &["cannot make sense"]);
    }
}

#[test]
fn huge_names_are_not_compared_for_a_suggestion() {
    let [socket, other] = ["a", "b"].map(|letter| letter.repeat(MAX_BYTES / 4));
    let paint = PAINT.replace("DefaultCode = Grade", &format!("DefaultCode = {other}")).replace("Grade", &socket);
    assert_refused(&[("Paint.frag", &paint)], "Paint", "Paint.frag:30", &["unknown socket"]);
}

#[test]
fn a_node_must_fit_exactly_one_socket() {
    assert_refused(&[], "Paint<add-1>", "add-1.glsl:2", &["fits no socket", "Paint.frag:18", "lacks the input NUMBER"]);
    assert_refused(&[], "Count<add-1>", "add-1.glsl:2", &["several", "add-1@Before (Count.comp:7", "add-1@After"]);
    assert_refused(&[], "SimpleTrans<Skin@Project>", "Skin.glsl:2", &["does not fit", "it fits Deform"]);
    assert_refused(&[], "VideoPlanes<Gain, Bt601Full>", "Gain.glsl:2", &["lacks the input COLOR0"]);
    assert_refused(&[], "Paint<Gain, Busy as Gain>", "Busy.glsl:2", &["cannot both go by"]);
    let unfed = COUNT.replace("first : NUMBER", "first : OTHER");
    assert_refused(&[("Count.comp", &unfed)], "Count", "Count.comp:9", &["no node writes NUMBER"]);
}

#[test]
fn only_a_narrower_vector_is_converted() {
    for ty in ["vec2", "ivec4", "float", "mat4"] {
        assert_gain_refused("vec4 color", &format!("{ty} color"), "Gain.glsl:3", &["mismatch", "fit vec3 or vec4"]);
    }
    assert_paint_refused("vec4 graded :", "vec3 graded :", "Paint.frag:26", &["mismatch", "Gain.glsl:4"]);
    assert_gain_refused("vec4 run(vec4 color);", "vec4 run(vec3 color);", "Gain.glsl:9", &["vec3", "Gain.glsl:3"]);
    assert_gain_refused("vec4 run(vec4 color);", "void run(vec4 color);", "Gain.glsl:9", &["void", "Gain.glsl:4"]);
    assert_gain_refused("vec4 run(vec4 color);", "vec4 run();", "Gain.glsl:9", &["0 \"in\" parameter"]);
    assert_gain_refused("uniform", "in vec3 uv; uniform", "Gain.glsl:8", &["in vec2", "Paint.frag:5"]);
}

#[test]
fn a_malformed_section_is_shown() {
    assert_gain_refused("color);\n///}}", "color);", "Gain.glsl:7", &["never closed", "line 10"]);
    assert_gain_refused("}\n///}}\n*/", "}\n*/", "Gain.glsl:2", &["never closed"]);
    assert_gain_refused("();\n}\n///}}", "();\n}", "Gain.glsl:11", &["never closed", "end of the file"]);
    assert_gain_refused("///{{SourceCode", "", "Gain.glsl:19", &["closes no section"]);
    assert_gain_refused("SourceCode", "SourceCod", "Gain.glsl:11", &["did you mean \"SourceCode\""]);
    assert_gain_refused("color : COLOR0;", "color COLOR0;", "Gain.glsl:3", &["expected \":\""]);
    assert_gain_refused("vec4 run(vec4 color);", "", "Gain.glsl:2", &["no entry function"]);
    assert_paint_refused("DefaultCode = Grade", "DefaultCode = Grad", "Paint.frag:30", &["did you mean \"Grade\""]);
    assert_paint_refused("TIME", "TIEM", "Paint.frag:10", &["did you mean \"time\""]);
    assert_paint_refused("float clock :", "float clok :", "Paint.frag:10", &["did you mean \"clock\""]);
    assert_paint_refused("float clock :", "vec2 clock :", "Paint.frag:10", &["is a float", "Paint.frag:4"]);
    for (from, to) in [("\"64\"", "\"0\""), ("\"64\"", "\"99999999999\""), ("width", "widht"), ("\"32\"", "\"32")] {
        assert_refused(&[("Busy.glsl", &BUSY.replace(from, to))], "Paint<Busy>", "Busy.glsl:8", &[]);
    }
}

#[test]
fn an_error_in_glsl_points_into_the_file_that_has_it() {
    assert_gain_refused("return amount;", "return amuont;", "Gain.glsl:13", &["amuont", "undeclared"]);
    assert_gain_refused("* helper()", "* helper(1)", "Gain.glsl:17", &["no matching"]);
    assert_gain_refused("return amount;\n}", "return amount;", "Gain.glsl:12", &["never closed"]);
    assert_gain_refused("vec4 run(vec4 color) {", "vec4 walk(vec4 color) {", "Gain.glsl:9", &["definition"]);
    assert_paint_refused("color = graded;", "color = grade;", "Paint.frag:34", &["undeclared"]);
    assert_paint_refused("vec3 picked :", "vec3 pickd :", "Paint.frag:21", &["undeclared"]);
    assert_paint_refused("color = graded;", "color = graded * helper();", "Paint.frag:34", &["helper"]);
}

#[test]
fn a_cycle_of_calls_or_of_includes_is_shown() {
    let recursive = GAIN.replace("return amount;", "return run(vec4(amount)).x;");
    let error = composer(&[("Gain.glsl", &recursive)]).load("Paint<Gain>").unwrap_err();
    assert!(error.to_string().contains("Recursion") && error.position().unwrap().file == "Gain.glsl", "{error}");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Loop.glsl"), GAIN.replace("uniform", "#include \"back.h\"\nuniform")).unwrap();
    fs::write(folder.path().join("back.h"), "#include \"Loop.glsl\"").unwrap();
    let error = composer(&[]).folder(&folder).unwrap().load("Paint<Loop>").unwrap_err();
    assert!(error.kind() == ErrorKind::IncludeCycle && error.to_string().contains("back.h -> "), "{error}");
}

#[test]
fn input_at_a_limit_works_and_past_it_is_refused() {
    const MAX_NODES: usize = 64;
    let of = |count: usize| format!("Paint<{}>", vec!["Gain"; count].join(","));
    composer(&[]).load(&of(MAX_NODES)).unwrap();
    let huge = GAIN.to_owned() + &" ".repeat(MAX_BYTES);
    let crowded = GAIN.to_owned() + &"///{{SourceCode\n///}}\n".repeat(2000);
    let refusals = [
        composer(&[]).load(&of(MAX_NODES + 1)).err(),
        composer(&[]).load(&of(100_000)).err(),
        composer(&[("Gain.glsl", &huge)]).load("Paint<Gain>").err(),
        composer(&[("Gain.glsl", &crowded)]).load("Paint<Gain>").err(),
        Composer::combinations(&of(40).replace(',', "?,")).err(),
    ];
    assert_eq!(refusals.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::Limit); 5]);
}

#[test]
fn a_damaged_file_never_panics_and_its_error_lies_in_a_real_file() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        let mut texts = [PAINT, BUSY].map(str::to_owned);
        let text = &mut texts[random.usize(..2)];
        let start = random.usize(..text.len());
        let end = (start + random.usize(..12)).min(text.len());
        let filler = random.choice(["", "\n", "{", "}", ";", "/*", "*/", "\n///}}\n", "(", "[", "é", "\""]);
        text.replace_range(start..end, filler.unwrap());
        if let Err(error) = composer(&[("Paint.frag", &texts[0]), ("Busy.glsl", &texts[1])]).load("Paint<Busy>") {
            let file = error.position().map(|at| &*at.file);
            assert!(matches!(file, Some("Paint.frag" | "Busy.glsl")), "{error}");
        }
    }
}
