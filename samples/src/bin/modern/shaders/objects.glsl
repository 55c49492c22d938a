struct Object {
    mat4 to_world;
    mat4 previous_to_world;
    vec3 center;
    float radius;
    vec3 tint;
    uint material;
    uint first_index;
    uint index_count;
    uint shape;
    float tiling;
};

layout(set = 0, binding = 1, std430) readonly buffer Objects {
    Object objects[];
};
