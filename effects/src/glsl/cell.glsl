// The colour of a cell of a grid: the mean of the middles of its quarters. `side` is in uv.
vec4 cell_color(sampler2D picture, vec2 cell, vec2 side) {
    vec4 sum = textureLod(picture, (cell + vec2(0.25, 0.25)) * side, 0.0);
    sum += textureLod(picture, (cell + vec2(0.75, 0.25)) * side, 0.0);
    sum += textureLod(picture, (cell + vec2(0.25, 0.75)) * side, 0.0);
    sum += textureLod(picture, (cell + vec2(0.75, 0.75)) * side, 0.0);
    return 0.25 * sum;
}
