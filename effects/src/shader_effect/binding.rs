//! Where a shader effect's uniforms and samplers get their values.

use framewright::PersistentTexture;
use framewright_shader::automatic::Automatic;

/// What feeds one uniform or sampler of a [`ShaderEffect`](super::ShaderEffect). The first two are for uniforms, and
/// the rest for samplers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Binding {
    /// A value that users [set](framewright::Effect::set). It starts as the uniform's initialiser.
    Parameter,
    /// A value that is worked out in each frame, such as the time.
    Automatic(Automatic),
    /// The picture so far.
    Previous,
    /// The texture that the host [hands the chain](framewright::Chain::set_input) under this name, in each frame.
    Input(String),
    /// A texture that lasts.
    Texture(PersistentTexture),
}
