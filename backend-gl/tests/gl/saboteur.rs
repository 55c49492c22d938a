//! Stands between the back end and the driver, to fail calls as a driver would that has no memory or was reset.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::ops::Range;

use framewright_gl::glow;

type Pointer = *const c_void;

thread_local! {
    /// How many calls that allocate have been made.
    pub static CALLS: Cell<usize> = const { Cell::new(0) };
    /// Which of them do nothing but raise `GL_OUT_OF_MEMORY`.
    pub static FAILING: RefCell<Range<usize>> = const { RefCell::new(0..0) };
    pub static IS_RESET: Cell<bool> = const { Cell::new(false) };
    /// The debug groups that were opened.
    pub static GROUPS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static HAS_RUN_OUT: Cell<bool> = const { Cell::new(false) };
}

fn runs_out() -> bool {
    let fails = FAILING.with_borrow(|failing| failing.contains(&CALLS.replace(CALLS.get() + 1)));
    HAS_RUN_OUT.set(HAS_RUN_OUT.get() || fails);
    fails
}

fn note_group(length: i32, text: *const u8) -> bool {
    // SAFETY: the caller of `glPushDebugGroup` passes this many bytes.
    let name = unsafe { std::slice::from_raw_parts(text, length as usize) };
    GROUPS.with_borrow_mut(|groups| groups.push(String::from_utf8_lossy(name).into_owned()));
    false
}

/// Each function gives its answer if its condition holds, and otherwise calls the driver's.
macro_rules! intercept {
    ($($name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?: $condition:expr => $answer:expr;)*) => {
        /// What the back end gets in place of the driver's function `real`.
        pub fn function(name: &CStr, real: Pointer) -> Pointer {
            $(if name.to_bytes() == stringify!($name).as_bytes() && !real.is_null() {
                thread_local!(static REAL: Cell<Pointer> = const { Cell::new(std::ptr::null()) });
                extern "system" fn stand_in($($parameter: $type),*) $(-> $result)? {
                    type Function = extern "system" fn($($type),*) $(-> $result)?;
                    // SAFETY: it is the driver's function of this name, which has this signature.
                    let real = unsafe { std::mem::transmute::<Pointer, Function>(REAL.get()) };
                    if $condition { $answer } else { real($($parameter),*) }
                }
                REAL.set(real);
                return stand_in as Pointer;
            })*
            real
        }
    };
}

intercept! {
    glGetError() -> u32: HAS_RUN_OUT.take() => glow::OUT_OF_MEMORY;
    glGetGraphicsResetStatus() -> u32: IS_RESET.get() => glow::UNKNOWN_CONTEXT_RESET;
    glPushDebugGroup(source: u32, id: u32, length: i32, text: *const u8): note_group(length, text) => ();
    glGenBuffers(count: i32, names: Pointer): runs_out() => ();
    glGenFramebuffers(count: i32, names: Pointer): runs_out() => ();
    glGenQueries(count: i32, names: Pointer): runs_out() => ();
    glGenSamplers(count: i32, names: Pointer): runs_out() => ();
    glGenTextures(count: i32, names: Pointer): runs_out() => ();
    glGenVertexArrays(count: i32, names: Pointer): runs_out() => ();
    glCreateProgram() -> u32: runs_out() => 0;
    glCreateShader(kind: u32) -> u32: runs_out() => 0;
    glCompileShader(shader: u32): runs_out() => ();
    glLinkProgram(program: u32): runs_out() => ();
    glCheckFramebufferStatus(target: u32) -> u32: runs_out() => 0;
    glFenceSync(condition: u32, flags: u32) -> Pointer: runs_out() => std::ptr::null();
    glBufferData(target: u32, bytes: isize, data: Pointer, hint: u32): runs_out() => ();
    glBufferStorage(target: u32, bytes: isize, data: Pointer, flags: u32): runs_out() => ();
    glMapNamedBufferRange(buffer: u32, offset: isize, bytes: isize, flags: u32) -> Pointer:
        runs_out() => std::ptr::null();
    glTexStorage2D(target: u32, mips: i32, format: u32, width: i32, height: i32): runs_out() => ();
    glTextureView(view: u32, target: u32, of: u32, format: u32, mip: u32, mips: u32, layer: u32, layers: u32):
        runs_out() => ();
    glTexImage2D(
        target: u32, mip: i32, format: i32, width: i32, height: i32, border: i32, order: u32, kind: u32, data: Pointer
    ): runs_out() => ();
    glTexSubImage2D(
        target: u32, mip: i32, x: i32, y: i32, width: i32, height: i32, order: u32, kind: u32, data: Pointer
    ): runs_out() => ();
}
