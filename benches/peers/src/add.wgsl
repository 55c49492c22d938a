// add.comp and add.frag, for a library that takes no combined samplers.

override amount: u32;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var destination: texture_storage_2d<rgba8unorm, write>;

fn counted(texel: vec2u) -> vec4f {
    let count = u32(round(textureLoad(source, texel, 0).r * 255.0)) + amount;
    return vec4f(f32(count % 251u) / 255.0, 0.0, 0.0, 1.0);
}

@compute @workgroup_size(16, 16)
fn dispatched(@builtin(global_invocation_id) id: vec3u) {
    textureStore(destination, id.xy, counted(id.xy));
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index << 1u, index) & vec2u(2u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn drawn(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return counted(vec2u(position.xy));
}
