vec3 swapped(vec3 color) {
    return color.ORDER;
}
