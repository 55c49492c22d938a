uniform sampler2D picture;
uniform sampler2D stamp;
uniform sampler2D unused;
uniform vec2 shares = vec2(1.0, 0.0);
uniform int first_column;

in vec2 uv;
out vec4 color;

void main() {
    if (int(gl_FragCoord.x) < first_column) {
        discard;
    }
    color = shares.x * texture(picture, uv) + shares.y * texture(stamp, uv);
}
