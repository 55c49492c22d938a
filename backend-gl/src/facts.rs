//! What the context can do, for the planner.

use framewright::backend::{DeviceFacts, FormatSupport, Sharing};
use framewright::{Abilities, Encoding, Format, ResolveMode, TargetFormats, Usage};

use crate::api::{Api, first_of_four};
use crate::format::texel;
use crate::sys::{self, GLenum};

pub(crate) fn is_software(renderer: &str) -> bool {
    let renderer = renderer.to_lowercase();
    ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"].iter().any(|name| renderer.contains(name))
}

pub(crate) fn gather(gl: &Api) -> DeviceFacts {
    let mut facts = DeviceFacts::new(gl.string(sys::RENDERER), Sharing::Whole, |format| support(gl, format));
    facts.driver = format!("OpenGL {}", gl.string(sys::VERSION));
    facts.is_software = is_software(&facts.name);
    facts.compute = gl.features.full;
    facts.indirect = gl.features.full;
    // SAFETY: the context is current, and this is one value.
    let [bits] = first_of_four(|bits| unsafe { gl.GetQueryiv(sys::TIMESTAMP, sys::QUERY_COUNTER_BITS, bits) });
    facts.timestamps = bits > 0;
    facts.abilities = abilities(gl);
    // A blit takes one of the samples, and every driver that we know takes the first.
    facts.depth_resolves.depth = vec![ResolveMode::First];
    facts.depth_resolves.stencil = vec![ResolveMode::First];

    let least = |names: &[GLenum], most: u32| names.iter().map(|&name| gl.count(name)).fold(most, u32::min);
    let limits = &mut facts.limits;
    let [width, height] = gl.integers(sys::MAX_VIEWPORT_DIMS);
    limits.texture_size = least(&[sys::MAX_TEXTURE_SIZE, sys::MAX_CUBE_MAP_TEXTURE_SIZE], width.min(height) as u32);
    limits.volume_size = gl.count(sys::MAX_3D_TEXTURE_SIZE);
    limits.layers = gl.count(sys::MAX_ARRAY_TEXTURE_LAYERS);
    limits.color_attachments =
        least(&[sys::MAX_COLOR_ATTACHMENTS, sys::MAX_DRAW_BUFFERS], TargetFormats::MAX_COLORS as u32);
    limits.sampled_textures = gl.slots.textures;
    limits.storage_images = gl.slots.images;
    limits.storage_buffers = gl.slots.storage_buffers;
    limits.uniform_buffers =
        least(&[sys::MAX_VERTEX_UNIFORM_BLOCKS, sys::MAX_FRAGMENT_UNIFORM_BLOCKS], gl.slots.uniform_buffers - 1);
    limits.uniform_bytes = gl.count(sys::MAX_UNIFORM_BLOCK_SIZE).into();
    // GL states no such limit: a driver answers GL_OUT_OF_MEMORY.
    limits.heap_bytes = isize::MAX as u64;
    if gl.features.full {
        limits.attachment_layers = gl.count(sys::MAX_FRAMEBUFFER_LAYERS);
        limits.storage_bytes = gl.count(sys::MAX_SHADER_STORAGE_BLOCK_SIZE).into();
        limits.shared_bytes = gl.count(sys::MAX_COMPUTE_SHARED_MEMORY_SIZE);
        limits.group_invocations = gl.count(sys::MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
        limits.group_size = [0, 1, 2].map(|axis| gl.count_at(sys::MAX_COMPUTE_WORK_GROUP_SIZE, axis));
        limits.group_count = [0, 1, 2].map(|axis| gl.count_at(sys::MAX_COMPUTE_WORK_GROUP_COUNT, axis));
    }
    facts
}

fn abilities(gl: &Api) -> Abilities {
    let features = &gl.features;
    let mut abilities = Abilities::VOLUME_SLICES | Abilities::GEOMETRY_SHADERS;
    if features.full {
        abilities |= Abilities::CUBE_ARRAYS | Abilities::FORMAT_VIEWS | Abilities::LAYERED;
        abilities |= Abilities::INDEPENDENT_BLEND | Abilities::TESSELLATION;
        abilities.set(Abilities::INDIRECT_COUNT, features.indirect_count);
        abilities.set(Abilities::DRAW_PARAMETERS, features.draw_parameters);
        abilities.set(Abilities::LAYER_OUTPUT, features.layer_output);
    }
    abilities
}

/// Formats are listed by family, so a range names one.
fn exists(gl: &Api, format: Format) -> bool {
    let features = &gl.features;
    let families = [
        (Format::Bc1Unorm..=Format::Bc3Srgb, features.s3tc),
        (Format::Bc6hUfloat..=Format::Bc7Srgb, features.bptc),
        (Format::Etc2Rgb8Unorm..=Format::EacRg11Snorm, features.etc2),
        (Format::Astc4x4Unorm..=Format::Astc12x12Srgb, features.astc),
        (Format::B5G6R5Unorm..=Format::B5G6R5Unorm, features.rgb565),
        (Format::Stencil8..=Format::Stencil8, features.full),
    ];
    families.iter().all(|(family, is_there)| *is_there || !family.contains(&format))
}

/// GL 3.3 requires this of every format but the signed normalised ones.
fn is_renderable(gl: &Api, format: Format, internal: GLenum) -> bool {
    if format.encoding() != Encoding::Snorm || format.is_compressed() {
        return format.is_depth() || format.is_writable_color();
    }
    // SAFETY: the context is current, and this is one value.
    let ask =
        |answer| unsafe { gl.GetInternalformativ(sys::TEXTURE_2D, internal, sys::FRAMEBUFFER_RENDERABLE, 1, answer) };
    gl.features.full && first_of_four(ask) == [sys::FULL_SUPPORT as i32]
}

fn support(gl: &Api, format: Format) -> FormatSupport {
    let mut support = FormatSupport::default();
    let Some(texel) = texel(format).filter(|_| exists(gl, format)) else { return support };
    if !is_renderable(gl, format, texel.internal) {
        // Without 4.5, all copies go through framebuffers. Desktop drivers may keep ETC2 and ASTC only as decoded.
        let keeps_its_bytes = gl.features.full && format < Format::Etc2Rgb8Unorm;
        support.usage = Usage::SAMPLED | Usage::COPY_DESTINATION;
        support.usage.set(Usage::COPY_SOURCE, keeps_its_bytes);
        support.filters = true;
        return support;
    }
    support.usage = Usage::TEXTURE;
    support.usage.set(Usage::STORAGE, gl.features.full && format.stored_as().image_qualifier().is_some());
    support.filters = !format.is_integer();
    support.blends = !format.is_integer() && !format.is_depth();
    support.blits = true;

    let mut counts = [0; 16];
    if gl.features.full {
        let (target, room) = (sys::TEXTURE_2D_MULTISAMPLE, counts.len() as i32);
        // SAFETY: the context is current, and it is told how much room there is.
        unsafe { gl.GetInternalformativ(target, texel.internal, sys::SAMPLES, room, counts.as_mut_ptr()) };
    } else {
        let limit = if format.is_depth() {
            sys::MAX_DEPTH_TEXTURE_SAMPLES
        } else if format.is_integer() {
            sys::MAX_INTEGER_SAMPLES
        } else {
            sys::MAX_COLOR_TEXTURE_SAMPLES
        };
        let [most] = gl.integers(limit);
        counts = std::array::from_fn(|power| Some(1 << power).filter(|&count| count <= most).unwrap_or(0));
    }
    let counts = counts.into_iter().filter_map(|count| u8::try_from(count).ok());
    support.samples = counts.filter(|count| *count > 1 && count.is_power_of_two()).fold(0, |all, count| all | count);
    support
}
