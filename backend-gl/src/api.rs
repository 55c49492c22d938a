//! One context's functions, and which of them it has.
//!
//! The `unsafe` blocks of this crate share two premises, which their comments call "the context is current":
//! every entry from `core` first makes an owned context current (a guest's host has promised that its own is),
//! and a function from after GL 3.3 is called only under the [`Features`] flag that vouches for it.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ops::Deref;

use framewright::{Error, ErrorKind, Result};
use glow::HasContext;

use crate::sys::{self, GLenum, GLint, GLsync, GLuint};

/// The name of a GL object. 0 is none, or the window's framebuffer.
pub(crate) type Name = GLuint;

/// What a context has beyond GL 3.3 core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    /// All of GL 4.5. Earlier versions run as 3.3, but the flags below tell what state a host may have set in them.
    pub full: bool,
    pub clip_control: bool,
    pub debug: bool,
    pub indexed_blend: bool,
    pub sample_shading: bool,
    pub viewport_array: bool,
    pub fixed_restart: bool,
    pub query_buffer: bool,
    /// Whether one can ask if a program has linked, without waiting for it.
    pub parallel_compile: bool,
    /// Whether `GL_FRAMEBUFFER_SRGB` decides if a blit converts. Before GL 4.4, the driver does.
    pub srgb_blits: bool,
    pub reset_status: bool,
    pub compatibility: bool,
    pub indirect_count: bool,
    pub draw_parameters: bool,
    pub layer_output: bool,
    pub rgb565: bool,
    /// BC1 to BC3, and their sRGB forms.
    pub s3tc: bool,
    /// BC6H and BC7.
    pub bptc: bool,
    pub etc2: bool,
    pub astc: bool,
    /// Whether a debugger has said that it is watching, or the context is a debug context.
    pub is_watched: bool,
    /// The greatest anisotropy; 1 without the extension.
    pub anisotropy: f32,
}

/// How many binding points there are of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slots {
    pub textures: u32,
    pub images: u32,
    pub uniform_buffers: u32,
    pub storage_buffers: u32,
}

impl Slots {
    /// The most that are used, tracked and restored, however many the driver has.
    pub const MOST: Self = Self { textures: 32, images: 8, uniform_buffers: 16, storage_buffers: 16 };
}

/// The functions of one context.
pub(crate) struct Api {
    functions: sys::Gl,
    pub features: Features,
    pub slots: Slots,
    /// Whether the error flags were cleared in this frame, so that any that are set now were raised in it.
    owns_errors: Cell<bool>,
    /// Whether the context was ever seen to be lost. GL may report a reset only once.
    is_lost: Cell<bool>,
}

impl Deref for Api {
    type Target = sys::Gl;

    fn deref(&self) -> &sys::Gl {
        &self.functions
    }
}

impl Api {
    /// Loads the functions twice: for this crate, and as glow for native passes.
    ///
    /// # Safety
    /// `loader` gives the functions of a context that is current now, and whenever the result is used.
    pub unsafe fn load(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<(Box<Self>, glow::Context)> {
        let functions = sys::Gl::load_with(|name| {
            std::ffi::CString::new(name).map_or(std::ptr::null(), |name| loader(name.as_c_str()))
        });
        // SAFETY: the function is loaded, and answers null if no context is current.
        if !functions.GetString.is_loaded() || unsafe { functions.GetString(sys::VERSION) }.is_null() {
            return Err(Error::new(ErrorKind::NoDriver, "no OpenGL context is current on this thread"));
        }
        // SAFETY: the caller vouches for the loader, and a context is current.
        let glow = unsafe { glow::Context::from_loader_function_cstr(loader) };
        let version = glow.version();
        let number = (version.major, version.minor);
        if version.is_embedded || number < (3, 3) {
            let api = if version.is_embedded { "OpenGL ES" } else { "OpenGL" };
            let message = format!("this context has {api} {}.{}; OpenGL 3.3 or later is needed", number.0, number.1);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let has = |since, extension: &str| number >= since || glow.supported_extensions().contains(extension);
        let lists = |extension: &str| glow.supported_extensions().contains(extension);
        let features = Features {
            full: number >= (4, 5),
            clip_control: has((4, 5), "GL_ARB_clip_control"),
            debug: has((4, 3), "GL_KHR_debug"),
            indexed_blend: number >= (4, 0),
            sample_shading: has((4, 0), "GL_ARB_sample_shading"),
            viewport_array: has((4, 1), "GL_ARB_viewport_array"),
            fixed_restart: number >= (4, 3),
            query_buffer: has((4, 4), "GL_ARB_query_buffer_object"),
            parallel_compile: ["GL_KHR_parallel_shader_compile", "GL_ARB_parallel_shader_compile"]
                .iter()
                .any(|name| glow.supported_extensions().contains(*name)),
            srgb_blits: number >= (4, 4),
            reset_status: has((4, 5), "GL_KHR_robustness") && functions.GetGraphicsResetStatus.is_loaded(),
            compatibility: false,
            indirect_count: lists("GL_ARB_indirect_parameters"),
            draw_parameters: lists("GL_ARB_shader_draw_parameters"),
            layer_output: lists("GL_ARB_shader_viewport_layer_array"),
            rgb565: has((4, 1), "GL_ARB_ES2_compatibility"),
            s3tc: lists("GL_EXT_texture_compression_s3tc") && lists("GL_EXT_texture_sRGB"),
            bptc: has((4, 2), "GL_ARB_texture_compression_bptc"),
            etc2: number >= (4, 5),
            astc: number >= (4, 5) && lists("GL_KHR_texture_compression_astc_ldr"),
            is_watched: glow.supported_extensions().contains("GL_EXT_debug_tool"),
            anisotropy: 1.0,
        };
        let mut api = Box::new(Self {
            functions,
            features,
            slots: Slots::default(),
            owns_errors: Cell::new(false),
            is_lost: Cell::new(false),
        });
        api.features.compatibility = api.count(sys::CONTEXT_PROFILE_MASK) & sys::CONTEXT_CORE_PROFILE_BIT == 0;
        api.features.is_watched |= api.count(sys::CONTEXT_FLAGS) & sys::CONTEXT_FLAG_DEBUG_BIT != 0;
        if has((4, 6), "GL_EXT_texture_filter_anisotropic") {
            [api.features.anisotropy] = api.floats(sys::MAX_TEXTURE_MAX_ANISOTROPY_EXT);
        }
        let if_full = |name| if features.full { api.count(name) } else { 0 };
        api.slots = Slots {
            textures: api.count(sys::MAX_TEXTURE_IMAGE_UNITS).min(Slots::MOST.textures),
            images: if_full(sys::MAX_IMAGE_UNITS).min(Slots::MOST.images),
            uniform_buffers: api.count(sys::MAX_UNIFORM_BUFFER_BINDINGS).min(Slots::MOST.uniform_buffers),
            storage_buffers: if_full(sys::MAX_SHADER_STORAGE_BUFFER_BINDINGS).min(Slots::MOST.storage_buffers),
        };
        Ok((api, glow))
    }

    /// State of up to four integers.
    pub fn integers<const N: usize>(&self, name: GLenum) -> [GLint; N] {
        // SAFETY: the context is current, and nothing that this crate asks for has more than four values.
        first_of_four(|values| unsafe { self.GetIntegerv(name, values) })
    }

    /// Indexed state of up to four integers.
    pub fn integers_at<const N: usize>(&self, name: GLenum, index: u32) -> [GLint; N] {
        // SAFETY: as for `integers`.
        first_of_four(|values| unsafe { self.GetIntegeri_v(name, index, values) })
    }

    /// State of up to four floats.
    pub fn floats<const N: usize>(&self, name: GLenum) -> [f32; N] {
        // SAFETY: as for `integers`.
        first_of_four(|values| unsafe { self.GetFloatv(name, values) })
    }

    /// A limit, a name or an enumerant.
    pub fn count(&self, name: GLenum) -> u32 {
        self.integers::<1>(name)[0] as u32
    }

    /// An indexed limit, name or enumerant.
    pub fn count_at(&self, name: GLenum, index: u32) -> u32 {
        self.integers_at::<1>(name, index)[0] as u32
    }

    pub fn string(&self, name: GLenum) -> String {
        // SAFETY: the context is current, and GL's strings are static and end in a zero.
        unsafe {
            let text = self.GetString(name);
            if text.is_null() { String::new() } else { CStr::from_ptr(text.cast()).to_string_lossy().into_owned() }
        }
    }

    pub fn switch(&self, capability: GLenum, on: bool) {
        // SAFETY: the context is current.
        unsafe { if on { self.Enable(capability) } else { self.Disable(capability) } }
    }

    /// Runs `make` and turns the error that it raises, if any, into ours. `what` is a noun: "a texture".
    pub fn checked(&self, what: &str, make: impl FnOnce()) -> Result<()> {
        match (self.take_error(), self.owns_errors.replace(true)) {
            (sys::CONTEXT_LOST, _) => return Err(self.lose()),
            (sys::OUT_OF_MEMORY, true) => return Err(out_of_memory(COMMANDS)),
            // Errors that the host left are not ours to report.
            _ => make(),
        }
        match self.take_error() {
            sys::NO_ERROR => self.check_reset(),
            sys::OUT_OF_MEMORY => Err(out_of_memory(what)),
            sys::CONTEXT_LOST => Err(self.lose()),
            code => Err(Error::new(ErrorKind::Driver, format!("OpenGL refused to make {what} (error {code:#06x})"))),
        }
    }

    /// The name that a `glGen*` function writes.
    pub fn generate(&self, what: &str, generate: impl FnOnce(*mut Name)) -> Result<Name> {
        let mut name = 0;
        self.checked(what, || generate(&raw mut name)).map(|()| name)
    }

    /// Ends a frame's watch for errors. Drivers may put off allocating an object until it is first used, and so
    /// run out in any command of the frame that made it. Other frames leave the host's error flags alone.
    pub fn check_late_allocations(&self) -> Result<()> {
        match if self.owns_errors.take() { self.take_error() } else { sys::NO_ERROR } {
            sys::OUT_OF_MEMORY => Err(out_of_memory(COMMANDS)),
            sys::CONTEXT_LOST => Err(self.lose()),
            _ => Ok(()),
        }
    }

    /// Fails if the GPU was ever reset under this context.
    pub fn check_reset(&self) -> Result<()> {
        // SAFETY: the context is current.
        let was_reset = self.features.reset_status && unsafe { self.GetGraphicsResetStatus() } != sys::NO_ERROR;
        if was_reset { Err(self.lose()) } else { self.check_not_lost() }
    }

    /// Fails if the context is already known to be lost. It need not be current.
    #[inline]
    pub fn check_not_lost(&self) -> Result<()> {
        if self.is_lost.get() { Err(lost()) } else { Ok(()) }
    }

    /// Notes that the context is lost for good, and gives the error that says so.
    #[cold]
    pub fn lose(&self) -> Error {
        self.is_lost.set(true);
        lost()
    }

    /// Notes a loss that the window system has reported.
    pub fn watch<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| if error.kind() == ErrorKind::DeviceLost { self.lose() } else { error })
    }

    /// A fence behind all commands so far, which are flushed.
    pub fn fence(&self) -> Result<GLsync> {
        // SAFETY: the context is current.
        let fence = unsafe { self.FenceSync(sys::SYNC_GPU_COMMANDS_COMPLETE, 0) };
        // SAFETY: the context is current.
        unsafe { self.Flush() };
        if !fence.is_null() {
            return Ok(fence);
        }
        // If the host has taken the one report of a reset, this is how we learn of it.
        if self.take_error() == sys::CONTEXT_LOST {
            return Err(self.lose());
        }
        self.check_reset().and(Err(out_of_memory("a fence")))
    }

    /// Clears the error flags, and returns the gravest.
    fn take_error(&self) -> GLenum {
        // There is one flag for each kind of error, but a lost context may repeat its own for ever.
        const KINDS: usize = 8;
        // SAFETY: the context is current.
        let flags = std::iter::repeat_with(|| unsafe { self.GetError() }).take(KINDS);
        let gravity = |code: &GLenum| (*code == sys::CONTEXT_LOST, *code == sys::OUT_OF_MEMORY);
        flags.take_while(|&code| code != sys::NO_ERROR).max_by_key(gravity).unwrap_or(sys::NO_ERROR)
    }
}

const COMMANDS: &str = "the frame's commands";

pub(crate) fn out_of_memory(what: &str) -> Error {
    Error::new(ErrorKind::OutOfMemory, format!("there is no memory left for {what}"))
}

pub(crate) fn lost() -> Error {
    Error::new(ErrorKind::DeviceLost, "the OpenGL context is lost")
}

/// Lets `get` write up to four values, and returns the first `N`.
pub(crate) fn first_of_four<T: Copy + Default, const N: usize>(get: impl FnOnce(*mut T)) -> [T; N] {
    let mut values = [T::default(); 4];
    get(values.as_mut_ptr());
    std::array::from_fn(|index| values[index])
}

/// An offset into the bound buffer, as GL's older functions take it.
pub(crate) fn offset_pointer(offset: u64) -> *mut c_void {
    std::ptr::without_provenance_mut(offset as usize)
}
