//! Fixed-function state in Vulkan's terms.

use ash::vk;
use framewright::program::Stages;
use framewright::{
    BlendFactor, BlendOp, ColorOutput, Compare, Cull, Fill, RasterState, StencilFace, StencilOp, Topology,
    VertexFormat, Winding,
};

use crate::format::flags_where;

pub(crate) fn shader_stages(stages: Stages) -> vk::ShaderStageFlags {
    flags_where([
        (stages.contains(Stages::VERTEX), vk::ShaderStageFlags::VERTEX),
        (stages.contains(Stages::FRAGMENT), vk::ShaderStageFlags::FRAGMENT),
        (stages.contains(Stages::COMPUTE), vk::ShaderStageFlags::COMPUTE),
    ])
}

pub(crate) fn compare_op(compare: Compare) -> vk::CompareOp {
    match compare {
        Compare::Never => vk::CompareOp::NEVER,
        Compare::Less => vk::CompareOp::LESS,
        Compare::Equal => vk::CompareOp::EQUAL,
        Compare::LessOrEqual => vk::CompareOp::LESS_OR_EQUAL,
        Compare::Greater => vk::CompareOp::GREATER,
        Compare::NotEqual => vk::CompareOp::NOT_EQUAL,
        Compare::GreaterOrEqual => vk::CompareOp::GREATER_OR_EQUAL,
        Compare::Always => vk::CompareOp::ALWAYS,
    }
}

pub(crate) fn vertex_format(format: VertexFormat) -> vk::Format {
    match format {
        VertexFormat::Float => vk::Format::R32_SFLOAT,
        VertexFormat::Float2 => vk::Format::R32G32_SFLOAT,
        VertexFormat::Float3 => vk::Format::R32G32B32_SFLOAT,
        VertexFormat::Float4 => vk::Format::R32G32B32A32_SFLOAT,
        VertexFormat::Unorm8x4 => vk::Format::R8G8B8A8_UNORM,
        VertexFormat::Uint8x4 => vk::Format::R8G8B8A8_UINT,
        VertexFormat::Uint => vk::Format::R32_UINT,
        VertexFormat::Uint4 => vk::Format::R32G32B32A32_UINT,
        VertexFormat::Int => vk::Format::R32_SINT,
        VertexFormat::Int4 => vk::Format::R32G32B32A32_SINT,
    }
}

pub(crate) fn input_assembly(state: &RasterState) -> vk::PipelineInputAssemblyStateCreateInfo<'static> {
    vk::PipelineInputAssemblyStateCreateInfo::default().topology(match state.topology {
        Topology::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
    })
}

pub(crate) fn rasterization(state: &RasterState) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    vk::PipelineRasterizationStateCreateInfo::default()
        .polygon_mode(match state.fill {
            Fill::Solid => vk::PolygonMode::FILL,
            Fill::Lines => vk::PolygonMode::LINE,
            Fill::Points => vk::PolygonMode::POINT,
        })
        .cull_mode(match state.cull {
            Cull::None => vk::CullModeFlags::NONE,
            Cull::Front => vk::CullModeFlags::FRONT,
            Cull::Back => vk::CullModeFlags::BACK,
        })
        .front_face(match state.front {
            Winding::CounterClockwise => vk::FrontFace::COUNTER_CLOCKWISE,
            Winding::Clockwise => vk::FrontFace::CLOCKWISE,
        })
        .depth_bias_enable(state.depth_bias != 0.0 || state.depth_slope_bias != 0.0)
        .depth_bias_constant_factor(state.depth_bias)
        .depth_bias_slope_factor(state.depth_slope_bias)
        .line_width(1.0)
}

pub(crate) fn depth_stencil(state: &RasterState) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(state.depth_write || state.depth_compare != Compare::Always)
        .depth_write_enable(state.depth_write)
        .depth_compare_op(compare_op(state.depth_compare));
    let Some(stencil) = state.stencil else { return depth };
    let face = |face: StencilFace| vk::StencilOpState {
        fail_op: stencil_op(face.fail),
        pass_op: stencil_op(face.pass),
        depth_fail_op: stencil_op(face.depth_fail),
        compare_op: compare_op(face.compare),
        compare_mask: stencil.read_mask.into(),
        write_mask: stencil.write_mask.into(),
        reference: stencil.reference.into(),
    };
    depth.stencil_test_enable(true).front(face(stencil.front)).back(face(stencil.back))
}

fn stencil_op(op: StencilOp) -> vk::StencilOp {
    match op {
        StencilOp::Keep => vk::StencilOp::KEEP,
        StencilOp::Zero => vk::StencilOp::ZERO,
        StencilOp::Replace => vk::StencilOp::REPLACE,
        StencilOp::Increment => vk::StencilOp::INCREMENT_AND_CLAMP,
        StencilOp::Decrement => vk::StencilOp::DECREMENT_AND_CLAMP,
        StencilOp::IncrementWrap => vk::StencilOp::INCREMENT_AND_WRAP,
        StencilOp::DecrementWrap => vk::StencilOp::DECREMENT_AND_WRAP,
        StencilOp::Invert => vk::StencilOp::INVERT,
    }
}

pub(crate) fn color_output(state: ColorOutput, can_blend: bool) -> vk::PipelineColorBlendAttachmentState {
    use vk::ColorComponentFlags as Channel;
    let mask = flags_where(state.write_mask.into_iter().zip([Channel::R, Channel::G, Channel::B, Channel::A]));
    let output = vk::PipelineColorBlendAttachmentState::default().color_write_mask(mask);
    let Some(blend) = state.blend.filter(|_| can_blend) else { return output };
    output
        .blend_enable(true)
        .src_color_blend_factor(blend_factor(blend.color.source))
        .dst_color_blend_factor(blend_factor(blend.color.destination))
        .color_blend_op(blend_op(blend.color.op))
        .src_alpha_blend_factor(blend_factor(blend.alpha.source))
        .dst_alpha_blend_factor(blend_factor(blend.alpha.destination))
        .alpha_blend_op(blend_op(blend.alpha.op))
}

fn blend_factor(factor: BlendFactor) -> vk::BlendFactor {
    match factor {
        BlendFactor::Zero => vk::BlendFactor::ZERO,
        BlendFactor::SourceColor => vk::BlendFactor::SRC_COLOR,
        BlendFactor::OneMinusSourceColor => vk::BlendFactor::ONE_MINUS_SRC_COLOR,
        BlendFactor::SourceAlpha => vk::BlendFactor::SRC_ALPHA,
        BlendFactor::OneMinusSourceAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        BlendFactor::DestinationColor => vk::BlendFactor::DST_COLOR,
        BlendFactor::OneMinusDestinationColor => vk::BlendFactor::ONE_MINUS_DST_COLOR,
        BlendFactor::DestinationAlpha => vk::BlendFactor::DST_ALPHA,
        BlendFactor::OneMinusDestinationAlpha => vk::BlendFactor::ONE_MINUS_DST_ALPHA,
        BlendFactor::One => vk::BlendFactor::ONE,
    }
}

fn blend_op(op: BlendOp) -> vk::BlendOp {
    match op {
        BlendOp::Subtract => vk::BlendOp::SUBTRACT,
        BlendOp::ReverseSubtract => vk::BlendOp::REVERSE_SUBTRACT,
        BlendOp::Min => vk::BlendOp::MIN,
        BlendOp::Max => vk::BlendOp::MAX,
        BlendOp::Add => vk::BlendOp::ADD,
    }
}
