//! The built-in skeletons and nodes.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("library/", $name)))),*]
    };
}

pub(crate) const FILES: &[(&str, &str)] = files![
    "SimpleTrans.vert",
    "Skin.glsl",
    "Morph.glsl",
    "Instancing.glsl",
    "LogDepth.glsl",
    "Surface.frag",
    "NormalMap.glsl",
    "Fog.glsl",
    "AlphaTest.glsl",
    "LogDepthWrite.glsl",
    "VideoPlanes.frag",
    "Bt601Limited.glsl",
    "Bt601Full.glsl",
    "Bt709Limited.glsl",
    "Bt709Full.glsl",
    "VideoEncode.frag",
    "ToBt601Limited.glsl",
    "ToBt601Full.glsl",
    "ToBt709Limited.glsl",
    "ToBt709Full.glsl",
];

pub(crate) const INCLUDES: &[(&str, &str)] = files!["framewright/yuv.glsl", "framewright/normals.glsl"];
