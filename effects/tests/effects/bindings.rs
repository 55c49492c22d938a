//! What can feed a shader effect's uniforms and samplers.

use framewright::{Backend, Clock, Effect, ErrorKind, Renderer};
use framewright_effects::{Binding, Effects, ShaderEffect};
use framewright_shader::Source;

use crate::support::*;

on_both_back_ends!(
    a_uniform_follows_an_automatic_value_until_it_is_a_parameter_again,
    a_sampler_takes_an_input_a_texture_or_the_previous_picture,
    seeds_and_sizes_reach_a_uniform_of_any_type,
);

const SIZE: u32 = 4;

fn effect(effects: &Effects, declarations: &str, color: &str) -> ShaderEffect {
    let text = format!("{declarations} in vec2 uv; out vec4 color; void main() {{ color = {color}; }}");
    effects.shader(&Source::new("probe.frag", text)).unwrap()
}

fn plain(color: [u8; 4]) -> Picture {
    Picture::new(SIZE, SIZE, |_, _| color)
}

fn automatic(name: &str) -> Binding {
    Binding::Automatic(name.parse().unwrap())
}

fn a_uniform_follows_an_automatic_value_until_it_is_a_parameter_again<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let mut probe = effect(effects, "uniform float level = 0.2;", "vec4(level)");
    probe.bind("level", automatic("time_0_1 10")).unwrap();
    assert!(probe.parameters().is_empty() && matches!(probe.binding("level"), Some(Binding::Automatic(_))));
    let mut chain = effects.chain();
    let id = chain.push(probe);
    for (time, level) in [(4.0, 102), (16.0, 153), (-2.0, 204)] {
        chain.set_clock(Clock::new(time, 0.0));
        assert_eq!(apply(renderer, &mut chain, &plain([0; 4])), plain([level; 4]), "at {time}");
    }
    chain.effect_as::<ShaderEffect>(id).unwrap().bind("level", Binding::Parameter).unwrap();
    assert_eq!(apply(renderer, &mut chain, &plain([0; 4])), plain([51; 4]));
    chain.set("probe.level", &[1.0]).unwrap();
    assert_eq!(apply(renderer, &mut chain, &plain([0; 4])), plain([255; 4]));
}

fn a_sampler_takes_an_input_a_texture_or_the_previous_picture<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let samplers = "uniform sampler2D first; uniform sampler2D second;";
    let probe = effect(effects, samplers, "vec4(texture(first, uv).r, texture(second, uv).r, 0.0, 1.0)");
    let mut draw = |bindings: Vec<(&str, Binding)>| {
        let mut probe = probe.clone();
        bindings.into_iter().for_each(|(name, binding)| probe.bind(name, binding).unwrap());
        let mut chain = effects.chain();
        chain.push(probe);
        let drawn = render(renderer, |graph| {
            let [previous, second, depth] = [10, 20, 30].map(|level| plain([level; 4]).upload(graph));
            chain.set_input("second", second);
            chain.set_input("depth", depth);
            let target = graph.texture("target", previous.desc());
            chain.apply(graph, previous, target)
        });
        drawn.pixels[0]
    };
    assert_eq!(draw(vec![]), [10, 20, 0, 255]);
    assert_eq!(draw(vec![("second", Binding::Input("depth".into()))]), [10, 30, 0, 255]);
    let texture = Binding::Texture(plain([40; 4]).texture());
    assert_eq!(draw(vec![("first", texture), ("second", Binding::Previous)]), [40, 10, 0, 255]);
}

fn seeds_and_sizes_reach_a_uniform_of_any_type<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let uniforms = "uniform uint word; uniform float share; uniform vec2 chain; uniform ivec2 target;";
    let mut probe = effect(effects, uniforms, "vec4(float(word & 255u), 255.0 * share, chain.x, target.x) / 255.0");
    let values =
        [("word", "random_seed"), ("share", "random_seed"), ("chain", "chain_size"), ("target", "viewport_size")];
    values.iter().for_each(|(name, value)| probe.bind(name, automatic(value)).unwrap());

    // The first output of SplitMix64 from seed 0 is 0xe220a8397b1dcdaf.
    let share = (0xe220_a839_7b1d_cdaf_u64 >> 11) as f64 / (1_u64 << 53) as f64;
    let expected = plain([(share * f64::from(u32::MAX)) as u32 as u8, (255.0 * share).round() as u8, 4, 4]);
    let alone = render(renderer, |graph| {
        let source = plain([0; 4]).upload(graph);
        let target = graph.texture("target", source.desc());
        probe.apply(graph, source, target)
    });
    assert_eq!(alone, expected);
    let mut chain = effects.chain();
    chain.push(probe);
    assert_eq!(apply(renderer, &mut chain, &plain([0; 4])), expected);
}

#[test]
fn a_binding_that_does_not_fit_is_refused_by_name() {
    let declarations = "uniform sampler2D picture; uniform sampler3D table; uniform float gain;";
    let mut probe = effect(&Effects::new().unwrap(), declarations, "texture(table, gain * texture(picture, uv).rgb)");
    for (name, binding, kind, words) in [
        ("gian", automatic("time"), ErrorKind::UnknownName, "did you mean \"gain\"?"),
        ("picture", Binding::Parameter, ErrorKind::UnknownName, "unknown uniform \"picture\""),
        ("gain", Binding::Previous, ErrorKind::UnknownName, "unknown sampler \"gain\""),
        ("table", Binding::Previous, ErrorKind::Shader, "\"table\" gets the picture and must be a sampler2D"),
    ] {
        let error = probe.bind(name, binding).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}
