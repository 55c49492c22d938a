//! Generates the table of OpenGL functions. glow lacks texture views, clip control and most indexed state queries.

use std::{env, fs, io, path::PathBuf};

use gl_generator::{Api, Fallbacks, Profile, Registry, StructGenerator};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut code = Vec::new();
    let extensions = [
        "GL_ARB_indirect_parameters",
        "GL_EXT_texture_compression_s3tc",
        "GL_EXT_texture_filter_anisotropic",
        "GL_KHR_texture_compression_astc_ldr",
    ];
    Registry::new(Api::Gl, (4, 5), Profile::Core, Fallbacks::None, extensions)
        .write_bindings(StructGenerator, &mut code)?;
    // Its one example is not ours to test.
    fs::write(folder.join("sys.rs"), String::from_utf8_lossy(&code).replace("~~~ignore", "~~~text"))
}
