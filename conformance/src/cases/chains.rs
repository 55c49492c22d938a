//! Chains of effects.

use framewright::{Backend, Chain, Effect, ErrorKind, History, Pipeline, Rect, Result, Sampler, Stage, Texture};

use super::picture::{BLUE, RED, single, unorm};
use super::rig::{Rig, rgba};
use super::shaders::{fullscreen, glsl, probe};

/// Mixes in its input of the frame before, and may invert the result.
struct Echo {
    pipeline: Pipeline,
    weight: f32,
    inverts: bool,
    history: History,
}

impl Effect for Echo {
    fn name(&self) -> &str {
        "echo"
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let input = stage.input();
        let sides = stage.history("echo", &self.history, input.desc());
        _ = stage.copy("remember", input, sides.next);
        let mut pass = stage.fullscreen("echo", &self.pipeline);
        pass.set("weight", self.weight).set("inverts", self.inverts).texture("source", input, Sampler::NEAREST);
        pass.texture("other", sides.previous.unwrap_or(input), Sampler::NEAREST).draw(target)
    }
}

pub fn sixty_four_cameras_each_run_their_own_chain<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (pipeline, copy) = (fullscreen(glsl!("effect.frag")), probe("sampler2D"));
    // The low bits of a camera's number say how many quarters it echoes, and each high one adds an inversion.
    let (quarters, inversions) = (|camera: u32| camera % 4, |camera: u32| (camera / 4).count_ones());
    let chain = |camera: u32| {
        let mut chain = Chain::new(&copy);
        chain.set_viewport(Some(Rect::new(camera % 8 * 2, camera / 8 * 2, 2, 2)));
        let echo = |weight, inverts| Echo { pipeline: pipeline.clone(), weight, inverts, history: History::new() };
        chain.push(echo(quarters(camera) as f32 / 4.0, false));
        for bit in 2..6 {
            let id = chain.push(echo(0.0, true));
            chain.set_enabled(id, camera >> bit & 1 != 0);
        }
        chain
    };
    let mut chains: Vec<_> = (0..64).map(chain).collect();
    for (red, red_before) in [(200, 200), (40, 200), (120, 40)] {
        let picture = rig.render(|graph| {
            let screen = graph.texture("screen", rgba(16, 16));
            (0..).zip(&mut chains).fold(screen, |screen, (camera, chain)| {
                let color = single(unorm([red, 4 * camera, 99, 255]));
                chain.apply_to_scene(graph, screen, |graph, target| graph.clear("scene", target, color))
            })
        })?;
        picture.expect("the wall", |x, y| {
            let camera = y / 2 * 8 + x / 2;
            let echoed = (red * (4 - quarters(camera)) + red_before * quarters(camera)) / 4;
            let shown = |level| if inversions(camera) % 2 == 0 { level } else { 255 - level };
            unorm([shown(echoed), shown(4 * camera), shown(99), 255])
        });
    }
    Ok(())
}

pub fn two_views_cannot_share_a_history<B: Backend>(rig: &mut Rig<B>) -> Result<()> {
    let (pipeline, copy) = (fullscreen(glsl!("effect.frag")), probe("sampler2D"));
    let mut chains = [(); 2].map(|()| {
        let mut chain = Chain::new(&copy);
        chain.push(Echo { pipeline: pipeline.clone(), weight: 0.5, inverts: false, history: History::new() });
        chain
    });
    let mut draw_with = |rig: &mut Rig<B>, chain_of_view: [usize; 2]| {
        rig.render_all(|graph| {
            [(RED, chain_of_view[0]), (BLUE, chain_of_view[1])].map(|(color, chain)| {
                let eye = graph.texture("eye", rgba(2, 2));
                chains[chain].apply_to_scene(graph, eye, |graph, target| graph.clear("scene", target, single(color)))
            })
        })
    };
    for _ in 0..2 {
        let error = draw_with(rig, [0, 0]).err().expect("one history for two views is refused");
        assert_eq!(error.kind(), ErrorKind::Conflict);
        assert!(error.to_string().contains("for each view"), "{error}");

        let eyes = draw_with(rig, [0, 1])?;
        eyes[0].expect("the left eye", |_, _| RED);
        eyes[1].expect("the right eye", |_, _| BLUE);
    }
    Ok(())
}
