//! Layers, materials and lights.

mod layers;
mod lights;
mod materials;
mod native;
mod scripts;
mod shadows;
mod stage;
