//! What the host's code is asked and told: its scene, listeners, hooks and custom passes.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use framewright::{
    Attachments, Backend, Chain, Clock, Error, ErrorKind, Format, Graph, Load, Renderer, Result, Scene, SceneRequest,
    Stage,
};
use framewright_compositor::model::PassId;
use framewright_compositor::{CustomContext, CustomPass, Instance, Listener, Parameters};

use crate::support::*;

on_both_back_ends!(
    each_scene_pass_asks_for_what_its_script_says,
    input_previous_draws_the_scene_again_at_each_targets_size,
    a_listeners_values_change_from_frame_to_frame_and_after_a_resize,
    a_parameter_that_is_set_overrides_listeners,
    a_listeners_error_fails_only_its_frame,
    hooks_surround_each_target_and_can_draw_into_it,
    a_custom_pass_gets_its_inputs_and_its_target,
    a_scheme_picks_its_technique_and_falls_back,
    the_sample_blur_logic_gives_fifteen_taps_along_each_axis,
);

#[derive(Clone, Debug, PartialEq)]
struct Asked {
    queues: RangeInclusive<u8>,
    mask: u32,
    scheme: Option<String>,
    lod_bias: f32,
    shadows: bool,
    camera: Option<String>,
    face: Option<u16>,
    size: [u32; 2],
    format: Format,
    offered: Vec<String>,
}

const WHOLE_SCENE: Asked = Asked {
    queues: 0..=95,
    mask: u32::MAX,
    scheme: None,
    lod_bias: 1.0,
    shadows: true,
    camera: None,
    face: None,
    size: [16, 8],
    format: Format::Rgba8Unorm,
    offered: Vec::new(),
};

/// A scene that is only a green background.
struct Recorder(Vec<Asked>);

impl Scene<Graph<'_>> for Recorder {
    fn draw(&mut self, graph: &mut Graph<'_>, request: &SceneRequest<'_>, attachments: &mut Attachments) {
        self.0.push(Asked {
            queues: request.queues.clone(),
            mask: request.visibility_mask,
            scheme: request.material_scheme.map(str::to_owned),
            lod_bias: request.lod_bias,
            shadows: request.shadows,
            camera: request.camera.map(str::to_owned),
            face: request.face,
            size: attachments.size(),
            format: attachments.colors()[0].0.desc().format,
            offered: request.textures.iter().map(|texture| format!("{}/{}", texture.effect, texture.name)).collect(),
        });
        assert!(attachments.depth.is_some());
        attachments.attach(&mut graph.raster("scene"));
    }

    fn background(&self) -> [f32; 4] {
        [0.0, 1.0, 0.0, 1.0]
    }
}

fn record<B: Backend>(renderer: &mut Renderer<B>, chain: &mut Chain) -> (Vec<Asked>, Picture) {
    let mut recorder = Recorder(Vec::new());
    let shown = try_render(renderer, |graph| {
        let target = graph.texture("target", Picture::flat(RED).desc());
        chain.render(graph, &mut recorder, target)
    });
    (recorder.0, shown.unwrap())
}

fn each_scene_pass_asks_for_what_its_script_says<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(&technique(
        "texture glow target_width_scaled 0.5 target_height_scaled 0.3 PF_FLOAT16_RGBA chain_scope
        texture cube 4 4 PF_BYTE_RGBA cubic
        target glow {
            visibility_mask 0xF0; material_scheme glow; lod_bias 0.5; shadows off
            pass clear { colour_value auto }
            pass render_scene { first_render_queue 10; last_render_queue 20 }
            pass render_scene { first_render_queue 21; material_scheme halo } }
        target cube 3 { only_initial on; pass render_scene { camera probe align_to_face } }
        target_output { pass render_quad { material Copy; input 0 glow }; pass render_scene { last_render_queue 5 } }",
    ));
    let glow = |queues, scheme: &str| Asked {
        queues,
        mask: 0xF0,
        scheme: Some(scheme.into()),
        lod_bias: 0.5,
        shadows: false,
        size: [8, 2],
        format: Format::Rgba16Float,
        ..WHOLE_SCENE
    };
    let later = Asked { offered: vec!["Test/glow".into()], ..WHOLE_SCENE };
    let probe = Asked { camera: Some("probe".into()), face: Some(3), size: [4, 4], ..later.clone() };
    let mut expected = vec![glow(10..=20, "glow"), glow(21..=95, "halo"), probe, Asked { queues: 0..=5, ..later }];
    let mut chain = chain_of(&library, &["Test"]);
    assert_eq!(record(renderer, &mut chain), (expected.clone(), Picture::flat(GREEN)));
    expected.remove(2);
    assert_eq!(record(renderer, &mut chain).0, expected);
}

fn input_previous_draws_the_scene_again_at_each_targets_size<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library("");
    let mut heat_vision = chain_of(&library, &["Heat Vision"]);
    assert_eq!(record(renderer, &mut heat_vision).0, [Asked { size: [32, 32], ..WHOLE_SCENE }]);
    let mut motion_blur = chain_of(&library, &["Motion Blur"]);
    assert_eq!(record(renderer, &mut motion_blur).0, [WHOLE_SCENE; 2]);
    assert_eq!(record(renderer, &mut motion_blur).0, [WHOLE_SCENE]);
    let mut behind_another = chain_of(&library, &["Invert", "Motion Blur"]);
    assert_eq!(record(renderer, &mut behind_another), (vec![WHOLE_SCENE], Picture::flat([255, 0, 255, 255])));
}

type Log = Arc<Mutex<Vec<String>>>;

/// Shows the chain's width in red and the time in green.
struct Gauge(Log);

impl Listener for Gauge {
    fn resized(&mut self, size: [u32; 2]) {
        self.0.lock().unwrap().push(format!("resized {size:?}"));
    }

    fn set_up(&mut self, pass: PassId, parameters: &mut Parameters<'_>) -> Result<()> {
        self.0.lock().unwrap().push(format!("set up {}", pass.0));
        parameters.set("gain", &[0.0, 0.0, 0.0])?;
        parameters.set("offset", &[parameters.size()[0] as f32 / 255.0])
    }

    fn before_pass(&mut self, _: PassId, parameters: &mut Parameters<'_>) -> Result<()> {
        match parameters.clock().time {
            ..0.0 => Err(Error::new(ErrorKind::Invalid, "time runs backwards")),
            time => parameters.set("offset", &[parameters.size()[0] as f32 / 255.0, time as f32 / 255.0]),
        }
    }
}

fn listened_to(compositor: &str, listener: impl Listener + 'static) -> Chain {
    let mut chain = chain_of(&library(""), &[compositor]);
    let id = chain.effects().next().unwrap().0;
    chain.effect_as::<Instance>(id).unwrap().add_listener(listener);
    chain
}

fn a_listeners_values_change_from_frame_to_frame_and_after_a_resize<B: Backend>(renderer: &mut Renderer<B>) {
    let log = Log::default();
    let mut chain = listened_to("Copy", Gauge(log.clone()));
    for (width, time) in [(16, 10), (16, 20), (40, 30), (40, 40)] {
        chain.set_clock(Clock::new(time.into(), 1.0));
        let shown = apply(renderer, &mut chain, &Picture::sized(width.into(), 8, |_, _| BLUE));
        assert_eq!(shown, Picture::sized(width.into(), 8, |_, _| [width, time, 0, 255]));
    }
    assert_eq!(*log.lock().unwrap(), ["set up 7", "resized [40, 8]", "set up 7"]);
}

fn a_parameter_that_is_set_overrides_listeners<B: Backend>(renderer: &mut Renderer<B>) {
    let mut chain = listened_to("Copy", Gauge(Log::default()));
    chain.set("Copy.offset", &[0.0, 1.0]).unwrap();
    assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), Picture::flat(GREEN));
    assert_says(chain.set("Copy.ofset", &[1.0]).unwrap_err(), "did you mean \"offset\"");
    assert_says(chain.set("Copy.offset", &[1.0; 5]).unwrap_err(), "up to 4");
}

fn a_listeners_error_fails_only_its_frame<B: Backend>(renderer: &mut Renderer<B>) {
    let mut chain = listened_to("Copy", Gauge(Log::default()));
    chain.set_clock(Clock::new(-1.0, 1.0));
    let failed = try_render(renderer, |graph| apply_in(graph, &mut chain, &Picture::busy(0)));
    assert_says(failed.unwrap_err(), "compositor \"Copy\": time runs backwards");
    chain.set_clock(Clock::new(5.0, 1.0));
    assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), Picture::flat([16, 5, 0, 255]));
}

struct Hooks(Log);

impl Listener for Hooks {
    fn before_target(&mut self, _: &mut Stage<'_, '_>, texture: Option<&str>) {
        self.0.lock().unwrap().push(format!("before {}", texture.unwrap_or("output")));
    }

    fn after_target(&mut self, _: &mut Stage<'_, '_>, texture: Option<&str>, attachments: &mut Attachments) {
        self.0.lock().unwrap().push(format!("after {}", texture.unwrap_or("output")));
        if texture.is_some() {
            attachments.colors_mut()[0].1 = Load::Clear([1.0, 0.0, 0.0, 1.0]);
        }
    }
}

fn hooks_surround_each_target_and_can_draw_into_it<B: Backend>(renderer: &mut Renderer<B>) {
    let log = Log::default();
    let shown = apply(renderer, &mut listened_to("Invert", Hooks(log.clone())), &Picture::busy(0));
    assert_eq!(shown, Picture::flat([0, 255, 255, 255]));
    assert_eq!(*log.lock().unwrap(), ["before scene", "after scene", "before output", "after output"]);
}

struct ShowSecondInput;

impl CustomPass for ShowSecondInput {
    fn declare(&mut self, stage: &mut Stage<'_, '_>, context: CustomContext<'_>) {
        assert!(context.identifier == PassId(3) && context.inputs[0].is_none());
        let color = &mut context.attachments.colors_mut()[0];
        *color = (stage.show("custom", context.inputs[1].unwrap(), color.0), Load::Keep);
    }
}

fn a_custom_pass_gets_its_inputs_and_its_target<B: Backend>(renderer: &mut Renderer<B>) {
    let mut library = library(&technique(
        "texture scene 0 0 PF_BYTE_RGBA
        target scene { input previous }
        target_output { pass render_custom Show { identifier 3; input 1 scene }; pass render_quad { material AddTenth } }",
    ));
    assert_says(refusal(&library, "Test"), "unknown custom pass \"Show\"");
    library.add_custom_pass("Show", || ShowSecondInput);
    draw(renderer, &library).assert_is(&Picture::busy(0).graded(|level| level + 0.1), "custom, then a quad");
}

fn a_scheme_picks_its_technique_and_falls_back<B: Backend>(renderer: &mut Renderer<B>) {
    let library = library(
        "compositor Test {
            technique { scheme night; target_output { pass clear { colour_value 0 0 1 } } }
            technique { scheme fancy; target_output { pass render_quad { material OnlyHlsl } } }
            technique { target_output { pass render_quad { material OnlyHlsl } } }
            technique { target_output { pass clear { colour_value 0 1 0 } } } }",
    );
    let mut chain = chain_of(&library, &["Test"]);
    let id = chain.effects().next().unwrap().0;
    for (scheme, color) in [(None, GREEN), (Some("night"), BLUE), (Some("fancy"), GREEN), (Some("other"), GREEN)] {
        chain.effect_as::<Instance>(id).unwrap().set_scheme(scheme).unwrap();
        assert_eq!(apply(renderer, &mut chain, &Picture::busy(0)), Picture::flat(color), "{scheme:?}");
    }
}

fn the_sample_blur_logic_gives_fifteen_taps_along_each_axis<B: Backend>(renderer: &mut Renderer<B>) {
    for (identifier, [across, down]) in [(701, [1, 0]), (700, [0, 1])] {
        let library = library(&format!(
            "fragment_program Taps glsl {{ source taps.frag }}
            material Test {{ technique {{ pass : OneTexture {{ fragment_program_ref Taps {{}} }} }} }}
            compositor Test : Filter {{ set $material Test; technique {{
                compositor_logic GaussianBlur; target_output {{ pass render_quad {{ identifier {identifier} }} }} }} }}"
        ));
        let dot = Picture::sized(17, 17, |x, y| if (x, y) == (8, 8) { RED } else { BLACK });
        let density = |tap: i32| (-f64::from(tap * tap) / 18.0).exp() / (3.0 * std::f64::consts::TAU.sqrt());
        let expected = Picture::sized(17, 17, |x, y| {
            let tap = (-7..=7).find(|tap| (x as i32 + tap * across, y as i32 + tap * down) == (8, 8));
            [tap.map_or(0, |tap| (255.0 * density(tap)).round() as u8), 0, 0, 255]
        });
        apply(renderer, &mut chain_of(&library, &["Test"]), &dot).assert_is(&expected, &identifier.to_string());
    }
}
