// The picture that is timed. It has grain, since a GPU compresses flat colour and would look faster than it is.

in vec2 uv;
out vec4 color;

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
    uint hash = pixel.x * 0x9e3779b1u ^ pixel.y * 0x85ebca77u;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    vec3 grain = vec3(uvec3(hash >> 8, hash >> 16, hash >> 24) & 255u) / 255.0;
    color = vec4(mix(vec3(uv, 1.0 - uv.x), grain, 0.5), 1.0);
}
