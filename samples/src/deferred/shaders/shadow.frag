#version 450

// A shadow map takes depth alone.
void main() {}
