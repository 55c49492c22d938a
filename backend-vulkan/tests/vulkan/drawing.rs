use ash::vk;
use framewright::{Channels, Format, Load, Rect, Sampler, TextureDesc};

use crate::common::{Kit, SIDE, SMALL, Validated, fullscreen, run};

#[test]
fn swizzles_and_border_colours_reach_the_shader() {
    let (mut renderer, probe) = (Validated::new(), fullscreen(include_str!("probe.frag")));
    let mut sample = |sampler, at: [f32; 2]| {
        run(&mut renderer, |graph| {
            let texel = TextureDesc::new(1, 1, Format::Rgba8Unorm);
            let (source, target) = (graph.texture("source", texel), graph.texture("target", texel));
            let source = graph.upload("upload", source, vec![10, 20, 30, 40]);
            let target =
                graph.fullscreen("probe", &probe).set("at", at).texture("source", source, sampler).draw(target);
            graph.read_back("result", target)
        })
    };
    for (channels, expected) in [
        (Channels::Stored, [10, 20, 30, 40]),
        (Channels::Opaque, [10, 20, 30, 255]),
        (Channels::Luminance, [10, 10, 10, 255]),
        (Channels::LuminanceAlpha, [10, 10, 10, 20]),
        (Channels::Alpha, [0, 0, 0, 10]),
    ] {
        assert_eq!(sample(Sampler::NEAREST.channels(channels), [0.5; 2]), expected);
    }
    for border in [[0; 4], [0, 0, 0, 255], [255; 4], [200, 100, 50, 25]] {
        assert_eq!(sample(Sampler::NEAREST.border(border), [2.0; 2]), border);
    }
}

#[test]
fn an_animated_sampler_never_uses_up_the_device() {
    let (mut renderer, probe) = (Validated::new(), fullscreen(include_str!("probe.frag")));
    for red in 0..20 {
        let mut frame = renderer.frame();
        let source = Kit::upload(&mut frame);
        let mut target = frame.texture("target", SMALL);
        for green in 0..64 {
            let sampler = Sampler::NEAREST.border([red, green, 0, 0]);
            target = frame.fullscreen("probe", &probe).side_effect().texture("source", source, sampler).draw(target);
        }
        frame.submit(&mut ()).unwrap();
    }
}

#[test]
fn depth_with_stencil_is_sampled_while_it_is_tested() {
    let (mut renderer, probe) = (Validated::new(), fullscreen(include_str!("probe.frag")));
    let bytes = run(&mut renderer, |graph| {
        let depth = graph.texture("depth", SMALL.format(Format::Depth32FloatStencil8));
        let depth = graph.raster("clear").depth(depth, Load::Clear(0.2));
        let target = graph.texture("target", SMALL.format(Format::R8Unorm));
        let target =
            graph.fullscreen("probe", &probe).depth_test(depth).texture("source", depth, Sampler::NEAREST).draw(target);
        graph.read_back("result", target)
    });
    assert_eq!(bytes, [51; 64]);
}

#[test]
fn parallel_passes_run_in_their_declared_order() {
    for threads in [1, 4] {
        let mut renderer = Validated::new();
        renderer.options().threads = threads;
        for _ in 0..4 {
            let mut frame = renderer.frame();
            let target = frame.texture("target", SMALL.format(Format::R8Uint));
            let mut target = frame.clear("clear", target, [0.0; 4]);
            // Each pass paints from its own row down, so only the right order leaves each row its own number.
            for row in 0..SIDE {
                let mut pass = frame.raster("rows");
                target = pass.viewport(Rect::new(0, row, SIDE, SIDE - row)).color(target, Load::Keep);
                pass.parallel(move |gpu, offset: &u32| {
                    let clear_value = vk::ClearValue { color: vk::ClearColorValue { uint32: [row + offset; 4] } };
                    let paint = vk::ClearAttachment {
                        aspect_mask: vk::ImageAspectFlags::COLOR,
                        color_attachment: 0,
                        clear_value,
                    };
                    let area = vk::ClearRect { rect: gpu.render_area().unwrap(), base_array_layer: 0, layer_count: 1 };
                    // SAFETY: the render pass is open, with this attachment and area.
                    unsafe { gpu.device().cmd_clear_attachments(gpu.command_buffer(), &[paint], &[area]) };
                });
            }
            let result = frame.read_back("result", target);
            let id = frame.submit(&mut 100).unwrap();
            renderer.wait(id).unwrap();
            assert_eq!(result.take().unwrap().bytes, (0..64).map(|texel| 100 + texel / 8).collect::<Vec<u8>>());
        }
    }
}

#[test]
fn a_native_pass_learns_its_formats_early_and_can_open_its_own_render_pass() {
    let mut renderer = Validated::new();
    let mut frame = renderer.frame();
    let target = frame.texture("target", SMALL.format(Format::R8Uint));
    let mut pass = frame.raster("own");
    let target = pass.own_rendering().color(target, Load::Overwrite);
    assert_eq!((pass.formats().colors(), pass.formats().depth()), (&[Format::R8Uint][..], None));
    pass.native(move |gpu, _: &mut ()| {
        assert_eq!(gpu.render_area(), None);
        let raw = gpu.texture(target)?;
        let colors = [vk::RenderingAttachmentInfo::default()
            .image_view(raw.view)
            .image_layout(raw.layout)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { uint32: [77; 4] } })];
        let area = vk::Extent2D { width: SIDE, height: SIDE }.into();
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
        // SAFETY: no render pass is open, and the attachment is in its layout.
        unsafe {
            gpu.device().cmd_begin_rendering(gpu.command_buffer(), &info);
            gpu.device().cmd_end_rendering(gpu.command_buffer());
        }
        Ok(())
    });
    let result = frame.read_back("result", target);
    frame.submit(&mut ()).unwrap();
    renderer.finish().unwrap();
    assert_eq!(result.take().unwrap().bytes, [77; 64]);
}
