use framewright::program::Bundle;
use framewright_shader::nodes::Composer;

use super::composer;

#[test]
fn a_pattern_lists_every_subset_of_its_optional_nodes() {
    let names = Composer::combinations("A<B?,C@S as D> + E<F ?>").unwrap();
    assert_eq!(names, ["A<C@S as D> + E", "A<B, C@S as D> + E", "A<C@S as D> + E<F>", "A<B, C@S as D> + E<F>"]);
}

#[test]
fn a_bundle_gives_back_what_was_built() {
    let (shaders, names) = (composer(&[]), ["Count<add-1@After>", "Paint<Busy, Gain>", "SimpleTrans<Skin> + Surface"]);
    let programs = names.map(|name| shaders.program(&name.replace(", ", ",")).unwrap());
    let bundle = Bundle::from_bytes(&shaders.bundle().to_bytes()).unwrap();
    assert_eq!(Vec::from_iter(bundle.names()), names);
    for (name, built) in names.iter().zip(programs) {
        let loaded = bundle.get(&name.replace(", ", " , ")).unwrap();
        assert_eq!((loaded.stages(), loaded.interface()), (built.stages(), built.interface()));
    }
    assert!(bundle.get("Paint<Gain, Busy>").unwrap_err().to_string().contains("Paint<Busy, Gain>"));
}

#[test]
fn a_damaged_bundle_is_refused_but_one_with_other_line_ends_is_not() {
    let shaders = composer(&[]);
    shaders.program("Paint").unwrap();
    let text = String::from_utf8(shaders.bundle().to_bytes()).unwrap();
    Bundle::from_bytes(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap();
    for (damaged, why) in [
        (&text[..text.len() / 2], "damaged"),
        (&text.replace("119734787", "119734788"), "damaged"),
        (&text.replacen(" 1 ", " 2 ", 1), "version 2"),
        ("", "not a bundle"),
    ] {
        assert!(Bundle::from_bytes(damaged.as_bytes()).unwrap_err().to_string().contains(why));
    }
}

#[test]
fn a_bundle_of_the_first_version_still_opens() {
    let bundle = Bundle::from_bytes(include_bytes!("version-1.shaders")).unwrap();
    let program = crate::support::valid(Ok(bundle.get("Paint<Busy>").unwrap().clone()));
    assert_eq!(crate::support::default_floats(&program, "Busy.amount"), [0.5]);
    assert_eq!(program.interface().automatics[0].value, "time");
    assert_eq!(program.interface().described[0].size, Some([64, 32]));
}
