//! Programs that were put together by hand, and wrongly.

use framewright::program::{Interface, StageCode};
use framewright::{ErrorKind, Pipeline, Program, Stages};

use crate::common::{SMALL, Validated, fullscreen};

#[test]
fn code_that_does_not_fit_its_program_never_reaches_the_driver() {
    let (mut renderer, good) = (Validated::new(), fullscreen(include_str!("invert.frag")));
    let [vertex, fragment] = good.program().stages() else { panic!("a raster program has two stages") };
    let words = &fragment.spirv;
    let with_fragment = |words: &[u32]| vec![vertex.clone(), StageCode::new(Stages::FRAGMENT, words.into())];
    for (stages, cause) in [
        (Vec::new(), "must be a compute shader"),
        (vec![fragment.clone(); 2], "must be a compute shader"),
        (with_fragment(&[]), "no SPIR-V"),
        (with_fragment(&words[1..]), "no SPIR-V"),
        (with_fragment(&words[..6]), "no SPIR-V"),
        (with_fragment(&[words, &[0][..]].concat()), "no SPIR-V"),
        (with_fragment(&vertex.spirv), "no entry point"),
        (with_fragment(words), "a binding that its interface lacks"),
    ] {
        let pipeline = Pipeline::new(&Program::new("by hand", stages, Interface::default()));
        let mut frame = renderer.frame();
        let target = frame.texture("target", SMALL);
        let _ = frame.fullscreen("bad", &pipeline).side_effect().draw(target);
        let error = frame.submit(&mut ()).unwrap_err();
        assert!(error.kind() == ErrorKind::Shader && error.to_string().contains(cause), "{error}");
    }
}
