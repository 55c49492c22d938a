// A caster that keeps all its fragments needs only their depth.

void main() {}
