//! Which passes a chain declares.

use framewright::*;

use crate::support::*;

/// Draws from its input, or has it drawn again at half the size.
struct Named {
    name: &'static str,
    redraws: bool,
}

impl Effect for Named {
    fn name(&self) -> &str {
        self.name
    }

    fn prepare(&mut self, _: &mut Stage<'_, '_>) {}

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let input = if self.redraws {
            let desc = stage.desc().scaled(0.5);
            let small = stage.texture("small", desc);
            stage.draw_input(small)
        } else {
            stage.input()
        };
        draw_into(stage, self.name, target, &[input])
    }
}

fn run(chain: &mut Chain) -> (String, Vec<[u32; 2]>) {
    let mut scene_sizes = Vec::new();
    let renderer = one_frame(|frame, screen| {
        _ = chain.apply_to_scene(frame, screen, |frame, target| {
            scene_sizes.push(target.size());
            draw_into(frame, "scene", target, &[])
        });
    });
    (passes_run(&renderer).join(" "), scene_sizes)
}

#[test]
fn the_chains_order_decides_and_effects_that_are_off_cost_nothing() {
    let mut chain = Chain::new(&Pipeline::new(&program()));
    let [a, b, c] = ["a", "b", "c"].map(|name| chain.push(Named { name, redraws: false }));
    assert_eq!(run(&mut chain).0, "scene a b c");
    chain.set_enabled(b, false);
    chain.move_to(c, 0);
    assert_eq!(run(&mut chain).0, "scene c a");
    chain.remove(a);
    chain.set_enabled(c, false);
    assert_eq!(run(&mut chain).0, "scene");
}

#[test]
fn an_effect_can_have_the_scene_drawn_at_its_own_size() {
    let mut chain = Chain::new(&Pipeline::new(&program()));
    chain.push(Named { name: "small", redraws: true });
    assert_eq!(run(&mut chain), ("scene small".to_owned(), vec![[32, 32]]));
}

#[test]
fn the_longest_chain_runs_and_a_longer_one_is_refused() {
    let mut chain = Chain::new(&Pipeline::new(&program()));
    (0..limits::MAX_EFFECTS).for_each(|_| _ = chain.push(Named { name: "x", redraws: false }));
    assert_eq!(run(&mut chain).0.matches('x').count(), limits::MAX_EFFECTS);
    chain.push(Named { name: "x", redraws: false });
    let outcome = try_frame(|frame, screen| _ = chain.apply_to_scene(frame, screen, |_, target| target));
    assert_eq!(outcome.err().map(|error| error.kind()), Some(ErrorKind::Limit));
}

#[test]
fn a_frame_lists_the_textures_that_it_has_written_and_any_can_be_read() {
    one_frame(|frame, screen| {
        let [first, _unwritten] = ["first", "unwritten"].map(|name| frame.texture(name, screen.desc()));
        let _ = draw_into(frame, "draw", first, &[]);
        let (names, textures): (Vec<_>, Vec<_>) = frame.written_textures().unzip();
        assert_eq!(names, ["first"]);
        let _ = draw_into(frame, "show", screen, &textures);
    });
}
