#version 460
#extension GL_GOOGLE_include_directive : require
#include "constants.glsl"
#include "objects.glsl"

const uint GROUP_SIZE = 64;
layout(local_size_x = GROUP_SIZE) in;

struct Draw {
    uint index_count;
    uint instance_count;
    uint first_index;
    int vertex_offset;
    uint first_instance;
};

layout(set = 0, binding = 2, std430) writeonly buffer Draws {
    Draw draws[];
};
layout(set = 0, binding = 3, std430) writeonly buffer Count {
    uint count;
};

shared uint kept_by[GROUP_SIZE];

// Each thread takes a run of the objects. An atomic counter would do with less code, but would shuffle the draws.
void main() {
    uint thread = gl_LocalInvocationIndex;
    uint total = objects.length();
    uint first = total * thread / GROUP_SIZE;
    uint end = total * (thread + 1) / GROUP_SIZE;

    uint kept = 0;
    for (uint index = first; index < end; index++) {
        kept += uint(is_in_view(objects[index].center, objects[index].radius));
    }
    kept_by[thread] = kept;
    barrier();

    uint slot = 0;
    for (uint other = 0; other < thread; other++) {
        slot += kept_by[other];
    }
    for (uint index = first; index < end; index++) {
        if (is_in_view(objects[index].center, objects[index].radius)) {
            draws[slot++] = Draw(objects[index].index_count, 1, objects[index].first_index, 0, index);
        }
    }
    if (thread == GROUP_SIZE - 1) {
        count = slot;
    }
}
