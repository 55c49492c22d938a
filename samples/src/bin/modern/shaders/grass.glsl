// What the task shader tells its mesh shaders.
struct Plot {
    vec2 corner;
    uint seed;
};

const float MAX_HEIGHT = 0.45;
