//! Depth and stencil, each in a role of its own.

use framewright::{
    Backend, Compare, ErrorKind, Format, Graph, Load, RasterState, ResolveMode, Result, Sampler, Stencil, StencilOp,
    Texture, TextureDesc, Usage,
};

use super::picture::{BLUE, RED, single};
use super::rig::{Rig, drawn_from, rgba};
use super::shaders::{fetch, glsl, quad, solid};

const BOTH: TextureDesc = TextureDesc::new(4, 2, Format::Depth32FloatStencil8);
const SHOWN: TextureDesc = TextureDesc::new(4, 2, Format::R32Float);

fn marks_with(value: u8) -> RasterState {
    RasterState::default().stencil(Stencil::new(Compare::Always, value, StencilOp::Replace))
}

/// Red where the stencil is `value`, and blue elsewhere.
fn where_stencil_is(graph: &mut Graph<'_>, stencil: Texture, value: u8) -> Texture {
    let state = RasterState::default().stencil(Stencil::new(Compare::Equal, value, StencilOp::Keep));
    let target = graph.texture("marked", rgba(4, 2));
    let mut pass = graph.fullscreen("test", &solid(state));
    pass.set("color", RED).depth_test(stencil).color(target, Load::Clear(single(BLUE)))
}

/// The stencil is 7 in the left half, and 2 in the right.
fn marked_halves(graph: &mut Graph<'_>, format: Format) -> Texture {
    let stencil = graph.texture("stencil", BOTH.format(format));
    let mut pass = graph.fullscreen("mark", &quad(glsl!("depth.frag"), marks_with(7)));
    pass.set("bounds", [0.0, 0.0, 0.5, 1.0]).depth_stencil(stencil, Load::Clear(0.5), Load::Clear(2))
}

pub fn a_pass_samples_depth_while_it_writes_stencil<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let pictures = rig.render_all(|graph| {
        let depth = graph.texture("depth", BOTH);
        let ramp = quad(glsl!("depth.frag"), RasterState::default().depth(Compare::Less));
        let depth = graph.fullscreen("ramp", &ramp).set("depths", [0.0, 1.0]).depth(depth, Load::Clear(1.0));
        let seen = graph.texture("seen", SHOWN);
        let mut pass = graph.fullscreen("light", &quad(glsl!("near.frag"), marks_with(9)));
        let seen = pass.texture("source", depth, Sampler::NEAREST).color(seen, Load::Clear([2.0; 4]));
        let depth = pass.stencil(depth, Load::Keep);
        [seen, where_stencil_is(graph, depth, 9), drawn_from(graph, &fetch(Format::R32Float), depth, SHOWN)]
    })?;
    let ramp = |x: u32| [(f64::from(x) + 0.5) / 4.0; 4];
    pictures[0].expect_near("what it sampled", 1e-5, |x, _| if x < 2 { ramp(x) } else { [2.0; 4] });
    pictures[1].expect("what it marked", |x, _| if x < 2 { RED } else { BLUE });
    pictures[2].expect_near("the depth afterwards", 1e-5, |x, _| ramp(x));
    Ok(())
}

pub fn stencil_alone_is_written_and_tested_or_is_refused<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let picture = rig.render(|graph| {
        let stencil = marked_halves(graph, Format::Stencil8);
        where_stencil_is(graph, stencil, 7)
    });
    if rig.renderer.facts().format(Format::Stencil8).usage.contains(Usage::ATTACHMENT) {
        picture?.expect("the test", |x, _| if x < 2 { RED } else { BLUE });
    } else {
        assert_eq!(picture.err().map(|error| error.kind()), Some(ErrorKind::UnsupportedFormat));
    }
    Ok(())
}

pub fn the_stencil_beside_a_depth_is_sampled_through_a_view<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let picture = rig.render(|graph| {
        let stencil = marked_halves(graph, BOTH.format).view_as(Format::Stencil8);
        drawn_from(graph, &fetch(Format::Stencil8), stencil, SHOWN.format(Format::R32Uint))
    })?;
    picture.expect("the stencil", |x, _| [if x < 2 { 7.0 } else { 2.0 }; 4]);
    Ok(())
}

pub fn depth_and_stencil_resolve_in_each_mode_or_are_refused<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    const DEPTHS: [f32; 4] = [0.5, 0.75, 0.125, 0.25];
    const STENCILS: [u8; 4] = [5, 2, 9, 3];
    let modes = [
        (ResolveMode::First, 0.5, ResolveMode::First, 5),
        (ResolveMode::Min, 0.125, ResolveMode::Min, 2),
        (ResolveMode::Max, 0.75, ResolveMode::Max, 9),
        (ResolveMode::Average, 0.40625, ResolveMode::First, 5),
    ];
    let offered = rig.renderer.facts().depth_resolves.clone();
    assert!(offered.depth.contains(&ResolveMode::First) && offered.stencil.contains(&ResolveMode::First));
    for (depth_mode, depth, stencil_mode, stencil) in modes {
        let pictures = rig.render_all(|graph| {
            let samples = graph.texture("samples", BOTH.samples(4));
            let mut samples = graph.raster("clear").depth(samples, Load::Clear(1.0));
            for index in 0..4 {
                let state = marks_with(STENCILS[index]).depth(Compare::Less);
                let mut pass = graph.fullscreen("sample", &quad(glsl!("sample_depth.frag"), state));
                samples = pass.set("sampleIndex", index as i32).set("depth", DEPTHS[index]).depth(samples, Load::Keep);
            }
            let resolved = graph.texture("resolved", BOTH);
            let mut pass = graph.raster("resolve");
            let samples = pass.depth(samples, Load::Keep);
            let resolved = pass.resolve_depth(samples, resolved, depth_mode, stencil_mode);
            [drawn_from(graph, &fetch(Format::R32Float), resolved, SHOWN), where_stencil_is(graph, resolved, stencil)]
        });
        let has_modes = offered.depth.contains(&depth_mode) && offered.stencil.contains(&stencil_mode);
        if !has_modes || (depth_mode != stencil_mode && !offered.can_differ) {
            assert_eq!(pictures.err().map(|error| error.kind()), Some(ErrorKind::Unsupported), "{depth_mode:?}");
            continue;
        }
        let pictures = pictures?;
        pictures[0].expect_near(&format!("depth by {depth_mode:?}"), 1e-6, |_, _| [depth; 4]);
        pictures[1].expect(&format!("stencil by {stencil_mode:?}"), |_, _| RED);
    }
    Ok(())
}

pub fn a_plain_resolve_takes_a_depth_from_each_texel<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let desc = BOTH.format(Format::Depth32Float);
    let picture = rig.render(|graph| {
        let (samples, resolved) = (graph.texture("samples", desc.samples(4)), graph.texture("resolved", desc));
        let mut pass =
            graph.fullscreen("half", &quad(glsl!("depth.frag"), RasterState::default().depth(Compare::Less)));
        let samples = pass.set("bounds", [0.0, 0.0, 0.5, 1.0]).depth(samples, Load::Clear(0.75));
        let resolved = pass.resolve(samples, resolved);
        drawn_from(graph, &fetch(Format::R32Float), resolved, SHOWN)
    })?;
    picture.expect("the depth", |x, _| [if x < 2 { 0.5 } else { 0.75 }; 4]);
    Ok(())
}
