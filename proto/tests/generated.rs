use std::path::Path;
use std::{env, fs};

#[test]
fn committed_code_matches_the_proto_file() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = tempfile::tempdir().unwrap();
    let descriptors = protox::compile(["geo.proto"], [package]).unwrap();
    tonic_prost_build::configure()
        .out_dir(out.path())
        .compile_fds(descriptors)
        .unwrap();
    let generated = fs::read_to_string(out.path().join("geo.v1.rs")).unwrap();

    let committed = package.join("src/geo.v1.rs");
    if env::var_os("REGENERATE").is_some() {
        fs::write(&committed, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(committed).unwrap() == generated,
        "src/geo.v1.rs is out of date: run `REGENERATE=1 cargo test -p geo_proto`"
    );
}
