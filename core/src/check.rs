//! Rules that hold both for declarative passes and for an encoder's commands.

use crate::Result;
use crate::backend::{Abilities, DeviceFacts, ResourceDesc};
use crate::error::ensure;
use crate::pipeline::Pipeline;
use crate::program::{Binding, BindingKind, Dimension, Program, Scalar};
use crate::resource::{
    Access, Buffer, Channels, Encoding, Filter, Format, Layout, Sampler, Shape, Subresources, Texture, TextureDesc,
};

/// The greatest offset alignment that any device asks of a bound buffer.
const BINDING_ALIGNMENT: u64 = 256;

/// What a binding does to the resource in it.
#[inline]
pub(crate) fn binding_access(binding: &Binding) -> Access {
    let stages = binding.stages;
    match binding.kind {
        BindingKind::Sampled { .. } | BindingKind::Texture { .. } => Access::sample(stages),
        BindingKind::Sampler => Access::empty(),
        BindingKind::UniformBuffer { .. } => Access::uniform(stages),
        BindingKind::StorageImage { reads, writes, .. } | BindingKind::StorageBuffer { reads, writes, .. } => {
            let when = |condition, access| if condition { access } else { Access::empty() };
            when(reads || !writes, Access::storage_read(stages)) | when(writes, Access::storage_write(stages))
        }
    }
}

#[inline(always)]
fn check_dimension(name: &str, dimension: Dimension, desc: &TextureDesc, range: Subresources) -> Result<()> {
    let is_cubes = || {
        matches!(desc.shape, Shape::Cube | Shape::CubeArray)
            && range.layer.is_multiple_of(6)
            && range.layers.is_multiple_of(6)
    };
    let fits = (desc.samples > 1) == (dimension == Dimension::Multisampled)
        && (desc.shape == Shape::Volume) == (dimension == Dimension::Volume)
        && match dimension {
            Dimension::Array => true,
            Dimension::Cube => is_cubes() && range.layers == 6,
            Dimension::CubeArray => is_cubes(),
            Dimension::Flat | Dimension::Volume | Dimension::Multisampled => range.layers == 1,
        };
    let (shape, layers, samples) = (desc.shape, range.layers, desc.samples);
    ensure!(
        fits,
        Binding,
        "\"{name}\" takes a {dimension:?} texture, not {layers} layer(s) of a {shape:?} one with {samples} sample(s)"
    );
    Ok(())
}

#[inline(always)]
pub(crate) fn check_texture_binding(
    binding: &Binding,
    desc: &TextureDesc,
    range: Subresources,
    sampler: &Sampler,
    facts: &DeviceFacts,
) -> Result<()> {
    let (name, format) = (&binding.name, desc.format);
    match binding.kind {
        BindingKind::Sampled { dimension, scalar, .. } | BindingKind::Texture { dimension, scalar } => {
            check_dimension(name, dimension, desc, range)?;
            ensure!(
                scalar == Scalar::of(format),
                Binding,
                "\"{name}\" samples {scalar:?} values, which {format:?} does not hold"
            );
            if let BindingKind::Sampled { compares, .. } = binding.kind {
                check_sampler(name, desc, compares, sampler, facts)?;
            }
        }
        BindingKind::StorageImage { dimension, format: declared, .. } => {
            check_dimension(name, dimension, desc, range)?;
            ensure!(declared == format.stored_as(), Binding, "\"{name}\" is declared as {declared:?}, not {format:?}");
            ensure!(range.mips == 1, Binding, "\"{name}\" is a storage image, so it takes one mip level; use .mip(n)");
        }
        BindingKind::Sampler => ensure!(false, Binding, "\"{name}\" takes a sampler, not a texture"),
        _ => ensure!(false, Binding, "\"{name}\" takes a buffer, not a texture"),
    }
    Ok(())
}

#[inline(always)]
fn check_sampler(name: &str, desc: &TextureDesc, compares: bool, sampler: &Sampler, facts: &DeviceFacts) -> Result<()> {
    let format = desc.format;
    ensure!(
        compares == sampler.compare.is_some(),
        Binding,
        "\"{name}\" needs a sampler with a comparison if it is a shadow sampler, and only then"
    );
    ensure!(
        !compares || format.has_depth(),
        Binding,
        "\"{name}\" is a shadow sampler, and {format:?} is no depth format"
    );
    let is_whole = sampler.border.iter().all(|&part| part == 0 || part == u8::MAX);
    ensure!(
        is_whole || !format.is_integer() || !sampler.has_border(),
        Binding,
        "\"{name}\" samples integers, so each channel of its border is 0, or 255 for 1, not {:?}",
        sampler.border
    );
    let can_filter = compares || desc.samples > 1 || facts.format(format).filters;
    ensure!(
        can_filter || !sampler.blends_texels(),
        UnsupportedFormat,
        "the device cannot filter {format:?}; use Sampler::NEAREST for \"{name}\""
    );
    Ok(())
}

pub(crate) fn check_sampler_binding(binding: &Binding, sampler: &Sampler) -> Result<()> {
    let name = &binding.name;
    ensure!(binding.kind == BindingKind::Sampler, Binding, "\"{name}\" is no separate sampler");
    ensure!(
        sampler.channels == Channels::Stored,
        Binding,
        "\"{name}\" is a separate sampler, so it cannot choose channels"
    );
    Ok(())
}

/// Checks each separate texture against the samplers that it meets. The two functions say what a binding holds.
pub(crate) fn check_samplings(
    program: &Program,
    texture_at: impl Fn(usize) -> Option<TextureDesc>,
    sampler_at: impl Fn(usize) -> Option<Sampler>,
    facts: &DeviceFacts,
) -> Result<()> {
    let bindings = &program.interface().bindings;
    let elements =
        |first: usize| (first..bindings.len()).take_while(move |&index| index == first || bindings[index].element > 0);
    for sampling in program.check()?.iter().flat_map(|needs| &needs.samplings) {
        for (texture, index) in
            elements(sampling.texture).flat_map(|it| elements(sampling.sampler).map(move |index| (it, index)))
        {
            let (Some(desc), Some(sampler)) = (texture_at(texture), sampler_at(index)) else { continue };
            let name = &bindings[index].name;
            check_sampler(name, &desc, sampling.compares, &sampler, facts)?;
            let is_plain = !desc.format.is_integer() || !sampler.has_border();
            ensure!(is_plain, Binding, "\"{name}\" is a separate sampler, so it has no border for {:?}", desc.format);
        }
    }
    Ok(())
}

pub(crate) fn check_buffer_binding(binding: &Binding, buffer: Buffer, facts: &DeviceFacts) -> Result<()> {
    let name = &binding.name;
    let (least, most) = match binding.kind {
        BindingKind::UniformBuffer { bytes } => (bytes, facts.limits.uniform_bytes),
        BindingKind::StorageBuffer { bytes, .. } => (bytes, facts.limits.storage_bytes),
        _ => {
            return Err(crate::Error::new(
                crate::ErrorKind::Binding,
                format!("\"{name}\" takes a texture, not a buffer"),
            ));
        }
    };
    buffer.check_bounds()?;
    let Buffer { offset, bytes, .. } = buffer;
    ensure!(bytes >= least.into(), Binding, "\"{name}\" takes at least {least} bytes, not {bytes}");
    ensure!(bytes <= most, Limit, "the device binds at most {most} bytes as \"{name}\", not {bytes}");
    ensure!(
        offset.is_multiple_of(BINDING_ALIGNMENT),
        Binding,
        "\"{name}\" must start at a multiple of {BINDING_ALIGNMENT}, not at {offset}"
    );
    Ok(())
}

/// A pass may be sampling the depth or the stencil that it only tests. `layout` says which those are.
pub(crate) fn check_depth_is_kept(pipeline: &Pipeline, format: Option<Format>, layout: Layout) -> Result<()> {
    let (state, name) = (pipeline.state(), pipeline.program().name());
    let writes_depth = format.is_some_and(Format::has_depth) && state.depth_write;
    let writes_stencil = format.is_some_and(Format::has_stencil) && state.stencil.is_some_and(|test| test.writes());
    ensure!(
        (layout.writes_depth() || !writes_depth) && (layout.writes_stencil() || !writes_stencil),
        Conflict,
        "\"{name}\" writes depth or stencil, which the pass only tests"
    );
    Ok(())
}

#[inline]
pub(crate) fn check_clear(format: Format) -> Result<()> {
    let is_clearable = format.is_writable_color() || format.is_depth();
    ensure!(is_clearable, UnsupportedFormat, "{format:?} cannot be cleared; upload its texels");
    Ok(())
}

#[inline]
pub(crate) fn check_groups(groups: [u32; 3], facts: &DeviceFacts) -> Result<()> {
    let most = facts.limits.group_count;
    ensure!(
        (0..3).all(|axis| groups[axis] <= most[axis]),
        Limit,
        "the device dispatches at most {most:?} work groups, not {groups:?}"
    );
    Ok(())
}

#[inline]
pub(crate) fn check_texture_copy(from: Texture, to: Texture) -> Result<()> {
    let are_twins = from.whole == to.whole && from.reference.range == to.reference.range;
    if are_twins && from.whole.samples == 1 { Ok(()) } else { check_unlike_copy(from, to) }
}

fn check_unlike_copy(from: Texture, to: Texture) -> Result<()> {
    let (from, to) = (from.desc(), to.desc());
    ensure!(from.samples == 1 && to.samples == 1, Invalid, "a multisampled texture cannot be copied; resolve it");
    ensure!(from.format == to.format, Invalid, "a copy cannot turn {:?} into {:?}; a blit can", from.format, to.format);
    let form = |desc: TextureDesc| (desc.extent(0), desc.layers, desc.mips, desc.shape == Shape::Volume);
    ensure!(form(from) == form(to), SizeMismatch, "a copy needs equal sizes, not {} and {}", Size(from), Size(to));
    Ok(())
}

pub(crate) fn check_blit(from: &TextureDesc, to: &TextureDesc, filter: Filter, facts: &DeviceFacts) -> Result<()> {
    ensure!(from.samples == 1 && to.samples == 1, Invalid, "a multisampled texture cannot be blitted; resolve it");
    ensure!(
        (from.layers, from.mips) == (to.layers, to.mips),
        SizeMismatch,
        "a blit needs equally many layers and mip levels, not {} and {}",
        Size(*from),
        Size(*to)
    );
    let (source, target) = (from.format, to.format);
    let is_depth = source.is_depth() || target.is_depth();
    let converts = if is_depth { source == target } else { Scalar::of(source) == Scalar::of(target) };
    ensure!(converts, Invalid, "a blit cannot turn {source:?} into {target:?}");
    for format in [source, target] {
        ensure!(facts.format(format).blits, UnsupportedFormat, "the device cannot blit {format:?}");
    }
    let filters = facts.format(source).filters && !is_depth;
    ensure!(filter == Filter::Nearest || filters, UnsupportedFormat, "the device cannot filter {source:?} in a blit");
    Ok(())
}

pub(crate) fn check_flat_blit(from: Texture, to: Texture, filter: Filter, facts: &DeviceFacts) -> Result<()> {
    ensure!(
        from.whole.shape != Shape::Volume && to.whole.shape != Shape::Volume,
        Invalid,
        "a volume cannot be blitted"
    );
    check_blit(&from.desc(), &to.desc(), filter, facts)
}

pub(crate) fn check_buffer_copy(from: Buffer, to: Buffer) -> Result<()> {
    from.check_bounds()?;
    to.check_bounds()?;
    ensure!(
        from.bytes == to.bytes,
        SizeMismatch,
        "a copy needs equal sizes, not {} and {} bytes",
        from.bytes,
        to.bytes
    );
    Ok(())
}

/// The size of a texture's part as plain bytes, if it can be handled as such.
pub(crate) fn texel_bytes(texture: Texture) -> Result<u64> {
    let format = texture.whole.format;
    ensure!(texture.whole.samples == 1, Invalid, "a multisampled texture has no plain bytes; resolve it");
    ensure!(
        format.encoding() != Encoding::DepthStencil,
        UnsupportedFormat,
        "{format:?} has no plain bytes; sample it in a shader"
    );
    Ok(texture.whole.packed_bytes(texture.reference.range))
}

/// Vulkan forbids other depths, and OpenGL would clamp them.
pub(crate) fn check_texels(format: Format, texels: &[u8]) -> Result<()> {
    if format == Format::Depth32Float {
        for depth in texels.as_chunks().0.iter().copied().map(f32::from_ne_bytes) {
            ensure!((0.0..=1.0).contains(&depth), Invalid, "depth runs from 0 to 1, so a texel cannot be {depth}");
        }
    }
    Ok(())
}

pub(crate) fn check_buffer_texture_copy(buffer: Buffer, texture: Texture) -> Result<()> {
    buffer.check_bounds()?;
    let bytes = texel_bytes(texture)?;
    ensure!(texture.reference.range.mips == 1, Invalid, "this copy takes one mip level; use .mip(n)");
    ensure!(buffer.bytes == bytes, SizeMismatch, "the texels take {bytes} bytes, not {}", buffer.bytes);
    ensure!(
        buffer.offset.is_multiple_of(16),
        Invalid,
        "texels must start at a multiple of 16, not at {}",
        buffer.offset
    );
    Ok(())
}

/// Shows a texture's size as people write it.
pub(crate) struct Size(pub TextureDesc);

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let TextureDesc { width, height, depth, layers, mips, samples, .. } = self.0;
        write!(f, "{width}x{height}")?;
        if depth != 1 {
            write!(f, "x{depth}")?;
        }
        let counts = [(layers, "layers"), (mips.into(), "mips"), (samples.into(), "samples")];
        counts.iter().filter(|(count, _)| *count != 1).try_for_each(|(count, unit)| write!(f, " ({count} {unit})"))
    }
}

/// Checks a description by itself, and against the device's limits.
pub(crate) fn check_desc(desc: &ResourceDesc, facts: &DeviceFacts) -> Result<()> {
    let limits = &facts.limits;
    let desc = match *desc {
        ResourceDesc::Buffer(bytes) => {
            ensure!(
                bytes <= limits.heap_bytes,
                Limit,
                "{bytes} bytes is more than the device's largest buffer, {}",
                limits.heap_bytes
            );
            return Ok(());
        }
        ResourceDesc::Texture(desc) => desc,
    };
    let TextureDesc { width, height, depth, layers, mips, samples, format, shape, .. } = desc;
    let is_well_formed = match shape {
        Shape::Flat => layers == 1 && depth == 1,
        Shape::Array => layers >= 1 && depth == 1,
        Shape::Cube => layers == 6 && depth == 1 && width == height,
        Shape::CubeArray => layers >= 6 && layers.is_multiple_of(6) && depth == 1 && width == height,
        Shape::Volume => layers == 1 && depth >= 1 && !format.is_depth() && !format.is_compressed(),
    };
    if shape == Shape::CubeArray {
        facts.require(Abilities::CUBE_ARRAYS)?;
    }
    ensure!(is_well_formed, Invalid, "{} of {format:?} is no valid {shape:?} texture", Size(desc));
    ensure!(
        mips >= 1 && (mips <= desc.max_mips() || desc.is_empty()),
        Invalid,
        "{width}x{height} has 1 to {} mip levels, not {mips}",
        desc.max_mips()
    );
    let [most_width, most_height] = desc.most().unwrap_or([width, height]);
    let most = if shape == Shape::Volume { limits.volume_size } else { limits.texture_size };
    ensure!(
        most_width.max(most_height).max(depth) <= most,
        Limit,
        "{} is larger than the device allows, {most} a side",
        Size(desc.at_most())
    );
    let max_layers = limits.layers.min(u16::MAX.into());
    ensure!(layers <= max_layers, Limit, "the device allows {max_layers} layers, not {layers}");
    if samples != 1 {
        let is_plain = matches!(shape, Shape::Flat | Shape::Array) && mips == 1;
        ensure!(is_plain, Invalid, "a multisampled texture must be flat or an array, with one mip level");
        let is_offered = samples.is_power_of_two() && facts.format(format).samples & samples != 0;
        ensure!(is_offered, UnsupportedFormat, "the device has no {format:?} with {samples} samples");
    }
    Ok(())
}
