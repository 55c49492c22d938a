//! Programs whose interface does not say what their code does.

use framewright::program::{BindingKind, Dimension, Interface, Scalar, Stages};
use framewright::{Backend, ErrorKind, Pipeline, Program, Result, Sampler};

use super::picture::{RED, single, unorm};
use super::rig::{Rig, painted, rgba};
use super::shaders::{fullscreen, glsl, probe};

fn sampled(dimension: Dimension, scalar: Scalar) -> BindingKind {
    BindingKind::Sampled { dimension, scalar, compares: false }
}

pub fn code_that_disagrees_with_its_interface_is_refused<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    type Change = fn(&mut Interface);
    let lies: [(&str, Change, &str); 5] = [
        ("sampler3D", |it| it.bindings[0].kind = sampled(Dimension::Flat, Scalar::Float), "a Volume sampler"),
        ("usampler2D", |it| it.bindings[0].kind = sampled(Dimension::Flat, Scalar::Float), "of Uint values"),
        ("sampler2D", |it| it.bindings[0].stages = Stages::VERTEX, "which the interface gives to"),
        ("sampler2D", |it| (it.uniforms, it.defaults) = Default::default(), "bytes of loose uniforms"),
        ("sampler2D", |it| it.outputs[0].location = 1, "output"),
    ];
    for (sampler, lie, cause) in lies {
        let honest = probe(sampler);
        let mut interface = honest.program().interface().clone();
        lie(&mut interface);
        let pipeline = Pipeline::new(&Program::new("liar", honest.program().stages().to_vec(), interface));
        let refusal = rig.submit(|graph| {
            let [source, target] = ["source", "target"].map(|name| graph.texture(name, rgba(2, 2)));
            let source = graph.clear("clear", source, single(RED));
            [graph.fullscreen("draw", &pipeline).texture("source", source, Sampler::NEAREST).draw(target)]
        });
        let error = refusal.expect_err(cause);
        assert_eq!(error.kind(), ErrorKind::Shader, "{error}");
        assert!(error.to_string().contains("pass \"draw\""), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    Ok(())
}

pub fn glsl_written_for_vulkan_gets_its_constants_arrays_and_samplers<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let pipeline = fullscreen(glsl!("foreign.frag").entry("shade").constant(3, 0.4));
    let picture = rig.render(|graph| {
        let [first, second, lone] = [10, 20, 30].map(|red| painted(graph, rgba(1, 1), |_, _| unorm([red, 0, 0, 0])));
        let target = graph.texture("target", rgba(2, 2));
        let mut pass = graph.fullscreen("foreign", &pipeline);
        pass.texture("pair[0]", first, Sampler::NEAREST).texture("pair[1]", second, Sampler::NEAREST);
        pass.separate_texture("lone", lone).sampler("nearest", Sampler::NEAREST);
        pass.set("pushed.tint", [0.2, 0.0, 0.4, 0.2]).draw(target)
    })?;
    picture.expect("the sum", |_, _| unorm([61, 20, 132, 153]));
    Ok(())
}
