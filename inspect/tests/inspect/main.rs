//! Inspections of real frames, on both back ends under validation, and their three forms in the tools that read them.

mod forms;
mod support;
mod thumbnails;
