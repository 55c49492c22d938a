// The planet, in metres. The origin lies on it, with y up. Its map keeps distances and directions from there.

const float PLANET_RADIUS = 6.371e6;
const float SEA_LEVEL = -140.0;
const float CLOUD_LEVEL = 6000.0;
const vec3 TO_SUN = normalize(vec3(0.8, 0.42, 0.25));
const vec3 SUNLIGHT = vec3(3.6, 3.0, 2.2);
const vec3 SKYLIGHT = vec3(0.13, 0.19, 0.3);

float random(ivec2 cell, int seed) {
    uint mixed = uint(cell.x) * 0x9e3779b9u + uint(cell.y) * 0x85ebca6bu + uint(seed) * 0xc2b2ae35u;
    mixed = (mixed ^ (mixed >> 15)) * 0x2c1b3c6du;
    return float((mixed ^ (mixed >> 13)) * 0x297a2d39u >> 8) / 8388608.0 - 1.0;
}

// Its slope, and in z its value from -1 to 1.
vec3 noise(vec2 point, int seed) {
    ivec2 cell = ivec2(floor(point));
    vec2 within = fract(point), eased = within * within * (3.0 - 2.0 * within);
    float first = random(cell, seed);
    vec2 steps = vec2(random(cell + ivec2(1, 0), seed), random(cell + ivec2(0, 1), seed)) - first;
    float twist = random(cell + 1, seed) - first - steps.x - steps.y;
    vec2 slope = 6.0 * within * (1.0 - within) * (steps + twist * eased.yx);
    return vec3(slope, first + dot(steps, eased) + twist * eased.x * eased.y);
}

// One octave, 2^octave metres long, turned so that no two share their axes.
vec3 octave_at(vec2 map, int octave, int seed) {
    float angle = float(octave) * 2.4;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * exp2(-float(octave));
    vec3 found = noise(turn * map + 0.37, octave + seed);
    return vec3(found.xy * turn, found.z);
}

// The land's slope, and in z its height, without what is shorter than `finest`. Each octave sets in at about its own
// length from the origin, so the flight stays above the ground.
vec3 land_at(vec2 map, float finest) {
    float radius = max(length(map), 1e-5);
    int longest = min(int(ceil(log2(radius))), 21);
    vec3 sum = vec3(0.0);
    for (int octave = longest; octave > longest - 11 && exp2(float(octave)) > 0.5 * finest; octave--) {
        float size = exp2(float(octave));
        float weight = smoothstep(1.0, 3.0, radius / size) * smoothstep(0.5, 1.0, size / finest);
        float steepness = mix(0.05, 0.2, smoothstep(500.0, 15000.0, radius));
        sum += weight * min(steepness * size, size > 2e5 ? 2200.0 : 900.0) * octave_at(map, octave, 0);
    }
    return sum;
}

vec3 up_at(vec3 position) {
    return normalize(position + vec3(0.0, PLANET_RADIUS, 0.0));
}

vec3 daylight(vec3 normal, vec3 up) {
    float day = smoothstep(-0.1, 0.15, dot(up, TO_SUN));
    return day * (SUNLIGHT * max(dot(normal, TO_SUN), 0.0) + SKYLIGHT * (0.6 + 0.4 * dot(normal, up)));
}

// How much of the map one pixel covers.
#define FOOTPRINT(map) max(sqrt(length(dFdx(map)) * length(dFdy(map))), 1e-6)
