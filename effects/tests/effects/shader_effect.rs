use framewright::{Backend, Effect, ErrorKind, PersistentTexture, Renderer};
use framewright_effects::{Effects, ShaderEffect};
use framewright_shader::Source;

use crate::support::*;

on_both_back_ends!(a_further_sampler_needs_a_texture, discarded_texels_do_not_show_old_memory);

fn stamp(effects: &Effects) -> ShaderEffect {
    effects.shader(&Source::new("folder/stamp.frag", include_str!("glsl/stamp.frag"))).unwrap()
}

fn plain_texture() -> PersistentTexture {
    PersistentTexture::with_texels(Picture::busy(1, 1).desc(), [10, 20, 30, 40])
}

fn a_further_sampler_needs_a_texture<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (mut chain, source) = (effects.chain(), Picture::busy(9, 7));
    assert_eq!(stamp(effects).missing_textures(), ["stamp"]);
    chain.push(stamp(effects));
    let mut frame = renderer.frame();
    let (input, target) = (source.upload(&mut frame), frame.texture("target", source.desc()));
    let _ = chain.apply(&mut frame, input, target);
    assert!(frame.submit(&mut ()).unwrap_err().to_string().contains("no texture for its sampler \"stamp\""));

    assert!(chain.set_texture("stamp", &plain_texture()) && !chain.set_texture("picture", &plain_texture()));
    apply(renderer, &mut chain, &source).assert_near(&source, 0, "defaults");
    chain.set("stamp.shares", &[0.0, 2.0]).unwrap();
    apply(renderer, &mut chain, &source).assert_near(&source.map(|_| [20, 40, 60, 80]), 0, "set");
}

fn discarded_texels_do_not_show_old_memory<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (mut chain, source) = (effects.chain(), Picture::busy(9, 7));
    chain.push(formula(effects, "copy", "texel"));
    chain.push(stamp(effects));
    chain.set_texture("stamp", &plain_texture());
    chain.set("stamp.first_column", &[4.0]).unwrap();
    let expected = Picture::new(9, 7, |x, y| if x < 4 { [0; 4] } else { source.at(x.into(), y.into()) });
    for poison in [false, true] {
        renderer.options().debugging.poison = poison;
        apply(renderer, &mut chain, &source).assert_near(&expected, 0, &format!("poison {poison}"));
    }
}

#[test]
fn initialisers_are_defaults_and_a_bad_value_changes_nothing() {
    let mut effect = stamp(&Effects::new().unwrap());
    let mistakes: [(&str, &[f64]); 4] =
        [("shares", &[1.0]), ("shares", &[0.5, f64::NAN]), ("first_column", &[1.5]), ("first_column", &[3e9])];
    for (name, values) in mistakes {
        assert_eq!(effect.set(name, values).unwrap_err().kind(), ErrorKind::Invalid);
    }
    let values: Vec<_> = effect.parameters().into_iter().map(|parameter| (parameter.name, parameter.value)).collect();
    assert_eq!(values, [("shares".to_owned(), vec![1.0, 0.0]), ("first_column".to_owned(), vec![0.0])]);
}

#[test]
fn a_shader_that_cannot_be_an_effect_is_refused_with_the_reason() {
    let effects = Effects::new().unwrap();
    for (text, reason) in [
        ("void main() {}", "one output, not 0"),
        ("out vec4 a, b; void main() { a = b = vec4(1); }", "one output, not 2"),
        ("out ivec4 a; void main() { a = ivec4(1); }", "float vector"),
        ("uniform sampler3D s; out vec4 a; void main() { a = texture(s, vec3(0)); }", "sampler2D"),
        ("uniform Block { vec4 v; }; out vec4 a; void main() { a = v; }", "\"Block\" is a block"),
    ] {
        let message = effects.shader(&Source::new("odd.frag", text)).unwrap_err().to_string();
        assert!(message.starts_with("odd.frag") && message.contains(reason), "{message}");
    }
}

#[test]
fn an_unknown_effect_gets_the_nearest_name() {
    let Err(error) = Effects::new().unwrap().create("gauss") else { panic!("no effect is called that") };
    assert!(error.to_string().contains("did you mean \"gaussian-blur\""));
}
