// The stand-in shaders, for a library that takes no combined samplers. wgsl.rs replaces the names in capitals.

DECLARATIONS

fn level(texel: vec4f) -> u32 {
    return u32(round(texel.r * f32(SCALE)));
}

fn texel(sum: u32) -> vec4f {
    return vec4f(f32(sum % u32(MODULUS)) / f32(SCALE), 0.0, 0.0, 1.0);
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) instance: u32,
}

@vertex
fn screen(@builtin(vertex_index) index: u32) -> Corner {
    return Corner(vec4f(vec2f(vec2u(index << 1u, index) & vec2u(2u)) * 2.0 - 1.0, 1.0, 1.0), 0u);
}

@vertex
fn meshes(@location(0) position: vec2f, @location(1) number: u32) -> Corner {
    return Corner(vec4f(position, 1.0, 1.0), number);
}

SIGNATURE {
    let sum = SUM;
    OUTPUT
}
