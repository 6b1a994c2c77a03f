//! Reads `geo.proto` in the current folder, and writes its code to the folder that is named.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::args_os().nth(1).ok_or("name a folder for the code")?;
    let descriptors = protox::compile(["geo.proto"], ["."])?;
    tonic_prost_build::configure()
        .out_dir(out)
        .compile_fds(descriptors)?;
    Ok(())
}
