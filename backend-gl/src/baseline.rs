//! State that no pipeline describes, but that would spoil a frame if someone else had changed it.

use framewright::Convention;

use crate::api::Api;
use crate::sys::{self, GLenum};

/// Pixel-store parameters that are 0 in a new context.
pub(crate) const PIXEL_STORE: [GLenum; 14] = [
    sys::PACK_SWAP_BYTES,
    sys::PACK_LSB_FIRST,
    sys::PACK_ROW_LENGTH,
    sys::PACK_IMAGE_HEIGHT,
    sys::PACK_SKIP_PIXELS,
    sys::PACK_SKIP_ROWS,
    sys::PACK_SKIP_IMAGES,
    sys::UNPACK_SWAP_BYTES,
    sys::UNPACK_LSB_FIRST,
    sys::UNPACK_ROW_LENGTH,
    sys::UNPACK_IMAGE_HEIGHT,
    sys::UNPACK_SKIP_PIXELS,
    sys::UNPACK_SKIP_ROWS,
    sys::UNPACK_SKIP_IMAGES,
];

/// The capabilities of this context that stay off throughout a frame.
pub(crate) fn unwanted_switches(gl: &Api) -> impl Iterator<Item = GLenum> + use<> {
    const CLIP_DISTANCES: GLenum = 8;
    let features = gl.features;
    let always = [
        sys::COLOR_LOGIC_OP,
        sys::DEPTH_CLAMP,
        sys::DITHER,
        sys::LINE_SMOOTH,
        sys::POLYGON_SMOOTH,
        sys::PRIMITIVE_RESTART,
        sys::RASTERIZER_DISCARD,
        sys::SAMPLE_ALPHA_TO_ONE,
        sys::SAMPLE_COVERAGE,
        sys::SAMPLE_MASK,
    ];
    let optional = [
        (features.sample_shading, sys::SAMPLE_SHADING),
        (features.fixed_restart, sys::PRIMITIVE_RESTART_FIXED_INDEX),
        (features.compatibility, sys::ALPHA_TEST),
        (features.compatibility, sys::LINE_STIPPLE),
        (features.compatibility, sys::POLYGON_STIPPLE),
    ];
    let optional = optional.into_iter().filter_map(|(exists, switch)| exists.then_some(switch));
    always.into_iter().chain(sys::CLIP_DISTANCE0..sys::CLIP_DISTANCE0 + CLIP_DISTANCES).chain(optional)
}

/// Sets what is the same for every kind of pass.
pub(crate) fn neutralize(gl: &Api) {
    unwanted_switches(gl).for_each(|switch| gl.switch(switch, false));
    // SAFETY: the context is current.
    unsafe {
        PIXEL_STORE.into_iter().for_each(|parameter| gl.PixelStorei(parameter, 0));
        gl.Enable(sys::MULTISAMPLE);
        gl.DepthRange(0.0, 1.0);
        gl.LineWidth(1.0);
        gl.PointSize(1.0);
        gl.ClampColor(sys::CLAMP_READ_COLOR, sys::FIXED_ONLY);
        gl.BlendColor(0.0, 0.0, 0.0, 0.0);
        gl.ClearColor(0.0, 0.0, 0.0, 0.0);
        gl.ClearDepth(1.0);
        gl.ClearStencil(0);
    }
}

/// Whose rules the next commands follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Vulkan's, so that one shader gives one picture.
    Portable,
    /// GL's own.
    Native(Convention),
}

impl Dialect {
    pub fn has_zero_to_one_depth(self, gl: &Api) -> bool {
        match self {
            Self::Portable => gl.features.full,
            Self::Native(convention) => gl.features.clip_control && convention == Convention::TopDown,
        }
    }

    pub fn apply(self, gl: &Api) {
        let is_portable = self == Self::Portable;
        let choose = |portable, native| if is_portable { portable } else { native };
        gl.switch(sys::PROGRAM_POINT_SIZE, is_portable);
        gl.switch(sys::TEXTURE_CUBE_MAP_SEAMLESS, is_portable);
        // SAFETY: the context is current.
        unsafe {
            gl.ProvokingVertex(choose(sys::FIRST_VERTEX_CONVENTION, sys::LAST_VERTEX_CONVENTION));
            gl.PointParameteri(sys::POINT_SPRITE_COORD_ORIGIN, choose(sys::LOWER_LEFT, sys::UPPER_LEFT) as i32);
            gl.PixelStorei(sys::PACK_ALIGNMENT, choose(1, 4) as i32);
            gl.PixelStorei(sys::UNPACK_ALIGNMENT, choose(1, 4) as i32);
            if gl.features.clip_control {
                let depth = if self.has_zero_to_one_depth(gl) { sys::ZERO_TO_ONE } else { sys::NEGATIVE_ONE_TO_ONE };
                gl.ClipControl(sys::LOWER_LEFT, depth);
            }
        }
    }
}
