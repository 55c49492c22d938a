#version 330 core

struct Wave { float height; vec2 direction; };

uniform mat4 transform = mat4(2.0);
uniform Wave wave;
uniform float clock;
uniform sampler2D heights;
layout(std140) uniform Camera { mat4 view; vec3 eye; } camera;

in vec3 position;
layout(location = 0) in vec2 coordinates;
in mat2 twist;
in vec4 never_read;
in uint id;

out vec3 never_wanted;
flat out uint tag;
out vec2 uv;
out Extra { vec4 color; float fog[2]; } extra;

// The fragment shader has a uniform of this name.
float gain() { return wave.height * clock + wave.direction.x; }

void main() {
    never_wanted = camera.eye;
    tag = id + uint(gl_VertexID + gl_InstanceID);
    uv = twist * coordinates;
    extra.color = textureLod(heights, uv, 0.0);
    extra.fog = float[](0.0, gain());
    gl_Position = camera.view * transform * vec4(position, 1.0);
}
