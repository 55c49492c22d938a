//! Several instances, and instances over several frames.

use framewright::{Backend, Clock, Effect, Format, Rect, Renderer, Sampler, Stage, Stages, Texture};
use framewright_compositor::model::{
    Compositor, Material, MaterialPass, Pass, PixelFormat, ProgramDef, ProgramRef, Target, Technique, TextureDef,
    TextureUnit,
};

use crate::support::*;

on_both_back_ends!(
    every_on_and_off_set_of_three_matches_its_formula,
    the_chains_order_decides_and_not_that_of_switching_on,
    two_cameras_keep_their_own_parameters_of_one_compositor,
    motion_blur_follows_its_formula_and_starts_anew_after_a_change,
    history_in_half_a_viewport_leaves_the_other_half,
    compositors_built_in_rust_give_the_bytes_of_their_scripts,
    compositors_and_other_effects_follow_each_other,
    chain_scope_reaches_later_members_only,
    global_scope_reaches_other_chains,
    pooled_textures_hold_what_an_earlier_compositor_drew,
    linear_half_reaches_an_srgb_target_as_188,
    only_history_is_kept_and_what_nothing_reads_is_culled,
    adding_resizing_and_removing_leaks_nothing,
);

const THREE: [(&str, Formula); 3] =
    [("Darken", |level| level * 0.4), ("Invert", |level| 1.0 - level), ("Lift", |level| level + 0.2)];

fn every_on_and_off_set_of_three_matches_its_formula<B: Backend>(renderer: &mut Renderer<B>) {
    let (mut chain, scene) = (chain_of(&library(""), &THREE.map(|(name, _)| name)), Picture::busy(0));
    let ids: Vec<_> = chain.effects().map(|(id, _)| id).collect();
    for set in 0..8 {
        let is_on = |index: &usize| set >> index & 1 == 1;
        (0..3).for_each(|index| chain.set_enabled(ids[index], is_on(&index)));
        let expected = (0..3).filter(is_on).fold(scene.clone(), |picture, index| picture.graded(THREE[index].1));
        apply(renderer, &mut chain, &scene).assert_is(&expected, &format!("{set:03b}"));
    }
}

fn the_chains_order_decides_and_not_that_of_switching_on<B: Backend>(renderer: &mut Renderer<B>) {
    let (mut chain, scene) = (chain_of(&library(""), &["Darken", "Invert"]), Picture::busy(0));
    let ids: Vec<_> = chain.effects().map(|(id, _)| id).collect();
    for order in [[0, 1], [1, 0]] {
        ids.iter().for_each(|&id| chain.set_enabled(id, false));
        chain.set_enabled(ids[order[0]], true);
        apply(renderer, &mut chain, &scene).assert_is(&scene.graded(THREE[order[0]].1), "one");
        chain.set_enabled(ids[order[1]], true);
        apply(renderer, &mut chain, &scene).assert_is(&scene.graded(|level| 1.0 - level * 0.4), "both");
    }
    chain.move_to(ids[1], 0);
    apply(renderer, &mut chain, &scene).assert_is(&scene.graded(|level| (1.0 - level) * 0.4), "moved");
}

fn two_cameras_keep_their_own_parameters_of_one_compositor<B: Backend>(renderer: &mut Renderer<B>) {
    let (library, scene) = (library(""), Picture::busy(0));
    let mut cameras = [0.25, 0.75].map(|gain| {
        let mut chain = chain_of(&library, &["Copy"]);
        chain.set("Copy.gain", &[gain; 3]).unwrap();
        chain
    });
    let both = try_render(renderer, |graph| {
        let (source, mut target) =
            (scene.upload(graph), graph.texture("target", Picture::sized(32, 8, |_, _| RED).desc()));
        target = graph.clear("clear", target, [0.0; 4]);
        for (chain, x) in cameras.iter_mut().zip([0, 16]) {
            chain.set_viewport(Some(Rect { x, y: 0, width: 16, height: 8 }));
            target = chain.apply(graph, source, target);
        }
        target
    });
    let solo = [0.25, 0.75].map(|gain| scene.graded(|level| level * gain));
    both.unwrap().assert_is(&Picture::sized(32, 8, |x, y| solo[x as usize / 16].at(x % 16, y)), "side by side");
}

fn motion_blur_follows_its_formula_and_starts_anew_after_a_change<B: Backend>(renderer: &mut Renderer<B>) {
    let mut chain = chain_of(&library(""), &["Motion Blur"]);
    let mut sum = Picture::busy(0);
    for frame in 0..3 {
        let shown = apply(renderer, &mut chain, &Picture::busy(frame));
        shown.assert_is(&Picture::busy(frame).mixed(&sum, 0.8), &format!("frame {frame}"));
        sum = shown;
    }
    let id = chain.effects().next().unwrap().0;
    [false, true].into_iter().for_each(|is_on| chain.set_enabled(id, is_on));
    assert_eq!(apply(renderer, &mut chain, &Picture::busy(1)), Picture::busy(1), "switched on again");
    let resized = Picture::sized(8, 4, |x, y| Picture::busy(2).at(x, y));
    assert_eq!(apply(renderer, &mut chain, &resized), resized);
}

fn history_in_half_a_viewport_leaves_the_other_half<B: Backend>(renderer: &mut Renderer<B>) {
    let (mut chain, behind) = (chain_of(&library(""), &["Motion Blur"]), Picture::busy(0));
    chain.set_viewport(Some(Rect { x: 8, y: 0, width: 8, height: 8 }));
    for (scene, expected) in [(RED, RED), (BLUE, [204, 0, 51, 255])] {
        let shown = try_render(renderer, |graph| {
            let (source, target) = (Picture::flat(scene).upload(graph), behind.upload(graph));
            chain.apply(graph, source, target)
        });
        shown.unwrap().assert_is(&Picture::new(|x, y| if x < 8 { behind.at(x, y) } else { expected }), "halves");
    }
}

fn compositors_built_in_rust_give_the_bytes_of_their_scripts<B: Backend>(renderer: &mut Renderer<B>) {
    let mut library = library("");
    let nearest = || TextureUnit::new().sampler(Sampler::NEAREST);
    let quad = |fragment: ProgramRef| MaterialPass::new("Quad", fragment).without_depth().unit(nearest());
    let show = |texture| Target::new().pass(Pass::quad("built/Shown").input(0, texture));
    let texture = |name| TextureDef::new(name, PixelFormat::RGB8);
    let motion_blur = Technique::new()
        .texture(texture("scene"))
        .texture(texture("sum"))
        .texture(texture("next"))
        .target("scene", Target::previous())
        .target("sum", Target::previous().only_initial())
        .target("next", Target::new().pass(Pass::quad("built/Trail").input(0, "scene").input(1, "sum")))
        .target("sum", show("next"))
        .output(show("sum"));
    let heat_vision = Technique::new()
        .logic("HeatVision")
        .texture(texture("scene").sized(32, 32))
        .texture(texture("heat").sized(32, 32))
        .target("scene", Target::previous())
        .target("heat", Target::new().pass(Pass::quad("built/Heat").input(0, "scene").identifier(0xDEAD_BABE)))
        .output(show("heat"));
    library
        .add_program(ProgramDef::from_file("built/Heat", Stages::FRAGMENT, "heat.frag"))
        .add_material(Material::new("built/Shown", [MaterialPass::showing(TextureUnit::new())]))
        .add_material(Material::new("built/Trail", [quad(ProgramRef::new("Mix").set("amount", 0.8)).unit(nearest())]))
        .add_material(Material::new("built/Heat", [quad("built/Heat".into())]))
        .add_compositor(Compositor::new("built/Motion Blur", motion_blur))
        .add_compositor(Compositor::new("built/Heat Vision", heat_vision));

    for name in ["Motion Blur", "Heat Vision"] {
        let [scripted, built] = [name.to_owned(), format!("built/{name}")].map(|name| {
            let mut chain = chain_of(&library, &[&name]);
            [0, 1, 1]
                .into_iter()
                .zip(0..)
                .map(|(variant, frame)| {
                    chain.set_clock(Clock::new(f64::from(frame), 1.0));
                    apply(renderer, &mut chain, &Picture::busy(variant))
                })
                .collect::<Vec<_>>()
        });
        assert_eq!(built, scripted, "{name}");
        assert_ne!(built[1], built[2], "{name} changes over a still scene");
    }
}

struct Passing;

impl Effect for Passing {
    fn name(&self) -> &str {
        "passing"
    }

    fn draw(&mut self, stage: &mut Stage<'_, '_>, target: Texture) -> Texture {
        let input = stage.input();
        stage.show("passing", input, target)
    }
}

fn compositors_and_other_effects_follow_each_other<B: Backend>(renderer: &mut Renderer<B>) {
    let (mut chain, scene) = (chain_of(&library(""), &["Darken", "Invert"]), Picture::busy(0));
    let passing = chain.push(Passing);
    for position in 0..3 {
        chain.move_to(passing, position);
        apply(renderer, &mut chain, &scene).assert_is(&scene.graded(|level| 1.0 - level * 0.4), "mixed chain");
    }
}

fn chain_scope_reaches_later_members_only<B: Backend>(renderer: &mut Renderer<B>) {
    let mut library = library(
        "compositor Owner : Invert { set $format \"PF_BYTE_RGBA chain_scope\" }
        compositor ByReference { technique {
            texture_ref borrowed Owner scene
            target_output { pass render_quad { material Darken; input 0 borrowed } } } }
        material Borrowing : Lift { technique { pass { texture_unit { content_type compositor Owner scene } } } }
        compositor ByMaterial { technique { target_output { pass render_quad { material Borrowing } } } }
        compositor ByRust { technique { target_output { pass render_quad { material Built } } } }",
    );
    library.add_material(Material::new("Built", [MaterialPass::showing(TextureUnit::borrowing("Owner", "scene", 0))]));
    let scene = Picture::busy(0);
    for (name, formula) in [("ByReference", THREE[0].1), ("ByMaterial", THREE[2].1), ("ByRust", |level| level)] {
        apply(renderer, &mut chain_of(&library, &["Owner", name]), &scene).assert_is(&scene.graded(formula), name);
        let too_early =
            try_render(renderer, |graph| apply_in(graph, &mut chain_of(&library, &[name, "Owner"]), &scene));
        assert_says(too_early.unwrap_err(), "must be earlier in the chain");
    }
}

fn global_scope_reaches_other_chains<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(
        "compositor Owner : Invert { set $size \"16 8\"; set $format \"PF_BYTE_RGBA global_scope\" }
        compositor Test { technique {
            texture_ref borrowed Owner scene
            target_output { pass render_quad { material Copy; input 0 borrowed } } } }",
    );
    assert_eq!(draw(renderer, &library), Picture::flat([0; 4]));
    apply(renderer, &mut chain_of(&library, &["Owner"]), &Picture::busy(2));
    assert_eq!(draw(renderer, &library), Picture::busy(2));
}

fn pooled_textures_hold_what_an_earlier_compositor_drew<B: Backend>(renderer: &mut Renderer<B>) {
    for (flag, expected) in [("pooled", Picture::busy(0)), ("", Picture::flat([0; 4]))] {
        let library = library(&format!(
            "compositor Writer : Invert {{ set $format \"PF_BYTE_RGBA pooled\" }}
            compositor Reader {{ technique {{
                texture unwritten 0 0 PF_BYTE_RGBA {flag}
                target_output {{ pass render_quad {{ material Copy; input 0 unwritten }} }} }} }}"
        ));
        assert_eq!(apply(renderer, &mut chain_of(&library, &["Writer", "Reader"]), &Picture::busy(0)), expected);
    }
}

fn linear_half_reaches_an_srgb_target_as_188<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library("");
    for effects in [&[][..], &["Copy"], &["Copy", "Copy"]] {
        let shown = try_render(renderer, |graph| {
            let desc = Picture::flat(RED).desc();
            let source = graph.texture("source", desc.format(Format::Rgba16Float));
            let source = graph.clear("grey", source, [0.5, 0.5, 0.5, 1.0]);
            let target = graph.texture("target", desc.format(Format::Rgba8Srgb));
            chain_of(&library, effects).apply(graph, source, target)
        });
        shown.unwrap().assert_is(&Picture::flat([188, 188, 188, 255]), &format!("{effects:?}"));
    }
}

fn only_history_is_kept_and_what_nothing_reads_is_culled<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(
        "compositor Wasteful : Copy { technique {
            texture unread 0 0 PF_BYTE_RGBA
            target unread { pass render_quad { material Invert; input 0 scene } } } }",
    );
    renderer.options().optimize = framewright::Optimize::Faithful;
    let mut chain = chain_of(&library, &["Wasteful", "Motion Blur"]);
    apply(renderer, &mut chain, &Picture::busy(0));
    let report = renderer.report().unwrap();
    let unread = report.passes.iter().find(|pass| pass.name == "Wasteful/unread").unwrap();
    assert_eq!(unread.fate, framewright::report::Fate::Culled);
    let is_transient = |name: &str| report.resources.iter().any(|found| found.name == name && found.memory.is_some());
    assert!(is_transient("Motion Blur/next") && !is_transient("Motion Blur/sum"));
}

fn adding_resizing_and_removing_leaks_nothing<B: Backend>(renderer: &mut Renderer<B>) {
    let cycles = std::env::var("FRAMEWRIGHT_CYCLES").map_or(20, |cycles| cycles.parse().unwrap());
    let library = library("");
    let mut chain = chain_of(&library, &[]);
    let mut census_after = |cycles: u32| {
        for cycle in 0..cycles {
            let id = chain.push(library.instantiate("Motion Blur").unwrap());
            for width in [4, 5 + cycle % 50] {
                apply(renderer, &mut chain, &Picture::sized(width, 4, |_, _| RED));
            }
            chain.remove(id);
            apply(renderer, &mut chain, &Picture::busy(0));
        }
        renderer.trim().unwrap();
        renderer.census()
    };
    assert_eq!(census_after(1), census_after(cycles));
}
