//! A frame past a limit is refused, with the limit in the message.

use framewright::limits::*;
use framewright::*;

use crate::log::Log;
use crate::support::*;

#[track_caller]
fn is_refused_at(limit: usize, declare: impl FnOnce(&mut Frame<'_, Log>, Texture)) {
    let error = try_frame(declare).err().expect("the frame is refused");
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(&limit.to_string()), "{error}");
}

#[test]
fn too_many_passes_or_resources_are_refused() {
    is_refused_at(MAX_PASSES, |frame, _| (0..=MAX_PASSES).for_each(|_| _ = frame.compute("many")));
    is_refused_at(MAX_RESOURCES, |frame, _| (0..MAX_RESOURCES).for_each(|_| _ = frame.buffer("many", 4)));
}

#[test]
fn too_many_layers_or_uses_of_them_are_refused() {
    let layered = PICTURE.array(250);
    is_refused_at(MAX_SUBRESOURCES, |frame, _| {
        (0..MAX_SUBRESOURCES / 250).for_each(|_| _ = frame.texture("many", layered))
    });
    is_refused_at(MAX_SUBRESOURCE_USES, |frame, _| {
        let layers = frame.texture("layers", layered);
        let layers = frame.clear("clear", layers, [0.0; 4]);
        (0..MAX_SUBRESOURCE_USES / 250).for_each(|_| _ = frame.compute("many").sample(layers));
    });
}

#[test]
fn a_picture_larger_than_the_device_allows_is_refused() {
    let most = crate::log::renderer().facts().limits.texture_size;
    for side in [most + 1, u32::MAX] {
        is_refused_at(most as usize, |frame, _| {
            _ = draw(frame, "huge", TextureDesc::new(side, side, PICTURE.format), &[])
        });
    }
}

struct DrawsTwice;

impl Effect for DrawsTwice {
    fn name(&self) -> &str {
        "twice"
    }

    fn prepare(&mut self, _: &mut Stage<'_, '_>) {}

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let once = stage.draw_input(target);
        stage.draw_input(once)
    }
}

#[test]
fn a_chain_that_doubles_its_passes_with_each_effect_is_cut_short() {
    let mut chain = Chain::new(&Pipeline::new(&program()));
    (0..MAX_EFFECTS).for_each(|_| _ = chain.push(DrawsTwice));
    is_refused_at(MAX_PASSES, |frame, screen| {
        let source = draw(frame, "source", PICTURE, &[]);
        _ = chain.apply(frame, source, screen);
    });
}

/// Comparing all of both names would take hours.
#[test]
fn a_huge_name_still_gets_its_suggestion() {
    let [wanted, near, far] = ["a", "ab", "c"].map(|piece| piece.repeat(1 << 20));
    let error = Error::unknown_name("effect", &wanted, [&*far, &*near]).to_string();
    assert!(error.ends_with("abab\"?"));
}
