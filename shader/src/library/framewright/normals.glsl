#pragma once

// Turns a normal as the inverse transpose would, up to its length, and needs no division.
vec3 turn_normal(mat3 turn, vec3 normal) {
    mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    return cofactors * normal * (dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
}

// A mirroring transform changes the tangent's handedness.
vec4 turn_tangent(mat3 turn, vec4 tangent) {
    return vec4(turn * tangent.xyz, dot(turn[0], cross(turn[1], turn[2])) < 0.0 ? -tangent.w : tangent.w);
}
