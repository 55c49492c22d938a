//! Layers, materials and lights.

mod keywords;
mod layers;
mod lights;
mod materials;
mod native;
mod scripts;
mod shadows;
mod stage;
