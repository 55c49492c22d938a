//! Joins the tutorial's blocks of Rust into the one program that they are, for `src/manual.rs` to test.

use std::path::Path;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    const PAGE: &str = "../docs/tutorial.md";
    println!("cargo::rerun-if-changed={PAGE}");
    let page = fs::read_to_string(PAGE)?;
    let program: String = page.split("```").filter_map(|block| block.strip_prefix("rust")).collect();
    let folder = env::var("OUT_DIR").expect("cargo sets it");
    // It needs a display, so `.ci/new-user` is what runs it.
    fs::write(Path::new(&folder).join("tutorial.md"), format!("```rust,no_run{program}```\n"))
}
