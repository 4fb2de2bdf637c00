//! Links the executables at a fixed address on Linux with glibc.
//!
//! The loader otherwise patches half a megabyte of tables at each start, which is a third of the edit
//! hook's page faults. The libraries, the heap and the stack are still placed at random.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let is_static = setting("FEATURE").contains("crt-static");
    if setting("OS") == "linux" && setting("ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
