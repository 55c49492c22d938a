#version 460
#extension GL_GOOGLE_include_directive : require
#include "objects.glsl"

layout(local_size_x = 64) in;

// VkAccelerationStructureInstanceKHR.
struct Instance {
    vec4 rows[3];
    uint index_and_mask;
    uint offset_and_flags;
    uvec2 structure;
};

layout(set = 0, binding = 2, std430) writeonly buffer Instances {
    Instance instances[];
};
layout(push_constant) uniform Shapes {
    uvec2 addresses[6];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < objects.length()) {
        mat4 rows = transpose(objects[index].to_world);
        uvec2 structure = addresses[objects[index].shape];
        instances[index] = Instance(vec4[](rows[0], rows[1], rows[2]), 0xffu << 24, 0, structure);
    }
}
