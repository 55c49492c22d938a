#pragma once

in vec3 position;
in vec4 row0;
in vec4 row1;
in vec4 row2;

vec3 world_position() {
    return vec4(position, 1.0) * mat3x4(row0, row1, row2);
}
