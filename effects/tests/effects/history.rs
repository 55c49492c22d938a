use framewright::{Backend, Effect, History, Pipeline, Rect, Renderer, Sampler, Stage, Texture};
use framewright_effects::Effects;
use framewright_shader::{Compiler, Source};

use crate::reference;
use crate::support::*;

on_both_back_ends!(
    the_first_frame_equals_the_input_also_after_a_resize_or_a_switch,
    a_viewport_with_history_leaves_the_rest_untouched,
);

/// Blends each frame into those before it.
struct Trail {
    pipeline: Pipeline,
    history: History,
    sum: Option<Texture>,
}

impl Trail {
    fn new() -> Self {
        let program = Compiler::new().fullscreen(&Source::new("trail.frag", include_str!("glsl/trail.frag"))).unwrap();
        Self { pipeline: Pipeline::new(&program), history: History::new(), sum: None }
    }
}

impl Effect for Trail {
    fn name(&self) -> &str {
        "trail"
    }

    fn prepare(&mut self, stage: &mut Stage<'_, '_>) {
        let (input, desc) = (stage.input(), stage.desc());
        let sum = stage.history("sum", &self.history, desc);
        let mut pass = stage.fullscreen("blend", &self.pipeline);
        pass.texture("source", input, Sampler::NEAREST).texture(
            "past",
            sum.previous.unwrap_or(input),
            Sampler::NEAREST,
        );
        self.sum = Some(pass.draw(sum.next));
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        stage.show("trail", self.sum.unwrap(), target)
    }

    fn reset(&mut self) {
        self.history = History::new();
    }
}

fn black(like: &Picture) -> Picture {
    like.map(|_| [0; 4])
}

fn faded(picture: &Picture) -> Picture {
    picture.map(|pixel| reference::round(pixel.map(|level| 0.8 * f64::from(level))))
}

fn the_first_frame_equals_the_input_also_after_a_resize_or_a_switch<B: Backend>(
    renderer: &mut Renderer<B>,
    effects: &Effects,
) {
    let mut chain = effects.chain();
    let trail = chain.push(Trail::new());
    for (case, width) in [("first", 20), ("resized", 31), ("resized back", 20), ("switched", 20)] {
        chain.set_enabled(trail, case != "switched");
        chain.set_enabled(trail, true);
        let scene = Picture::busy(width, 12);
        apply(renderer, &mut chain, &scene).assert_near(&scene, 0, case);
        apply(renderer, &mut chain, &black(&scene)).assert_near(&faded(&scene), 1, case);
    }
}

fn a_viewport_with_history_leaves_the_rest_untouched<B: Backend>(renderer: &mut Renderer<B>, effects: &Effects) {
    let (screen, scene) = (Picture::busy(40, 12), Picture::busy(20, 12));
    let mut chain = effects.chain();
    chain.push(Trail::new());
    chain.set_viewport(Some(Rect::new(20, 0, 20, 12)));
    for (input, inside) in [(scene.clone(), scene.clone()), (black(&scene), faded(&scene))] {
        let result = render(renderer, |graph| {
            let (input, screen) = (input.upload(graph), screen.upload(graph));
            chain.apply(graph, input, screen)
        });
        let half = |left: i64| Picture::new(20, 12, |x, y| result.at(left + i64::from(x), y.into()));
        half(0).assert_near(&scene, 0, "outside");
        half(20).assert_near(&inside, 1, "inside");
    }
}
