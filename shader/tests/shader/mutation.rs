use crate::support::*;

const INSERTIONS: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ";",
    ",",
    "=",
    "\0",
    "é",
    "\\\n",
    "/*",
    "\n#if ",
    "\n#endif\n",
    "\n#define ",
    "##",
    " uniform ",
    " in ",
    " out ",
    " flat ",
    " const ",
    " struct ",
    " layout(",
    " buffer ",
    " sampler1D ",
    " gl_TexCoord",
    " gl_FragData",
    " main",
    "[0]",
    "[99999]",
    "[]",
    "4294967295",
    "",
];

fn mutate(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for _ in 0..random.usize(1..=2) {
        let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        match random.u8(..4) {
            0 => pieces[here] = pieces[there],
            1 => pieces.insert(here, INSERTIONS[random.usize(..INSERTIONS.len())]),
            2 => pieces.swap(here, there),
            _ => drop(pieces.drain(here..(here + random.usize(1..8)).min(pieces.len()))),
        }
    }
    pieces.concat()
}

/// `FRAMEWRIGHT_MUTATIONS` asks for a longer run.
#[test]
fn a_damaged_shader_gives_valid_code_or_an_error_in_the_users_text() {
    let rounds = std::env::var("FRAMEWRIGHT_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut texts = [&MODERN[..], &LEGACY, &[COMPUTE]][random.usize(..3)].to_vec();
        let victim = random.usize(..texts.len());
        let damaged = mutate(texts[victim], &mut random);
        texts[victim] = &damaged;
        let result = match texts[..] {
            [vertex, fragment] => try_raster([vertex, fragment]),
            _ => try_compute(&damaged),
        };
        let Err(error) = result else {
            let checked = std::panic::catch_unwind(|| valid(result));
            assert!(checked.is_ok(), "seed {seed}:\n{damaged}");
            accepted += 1;
            continue;
        };
        let position = error.position().unwrap_or_else(|| panic!("seed {seed}: {error}"));
        let text = texts[usize::from(position.file == "a.frag")];
        assert_eq!(text.split('\n').nth(position.line as usize - 1), Some(&*position.source_line), "seed {seed}");
        assert!(!error.to_string().contains("fw_"), "seed {seed}: {error}");
    }
    assert!(accepted > 0 && accepted < rounds, "the mutations must reach both outcomes");
}
