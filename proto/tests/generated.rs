use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn committed_code_matches_the_proto_file() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = tempfile::tempdir().unwrap();
    let generator = Command::new(env!("CARGO"))
        .current_dir(package)
        .args(["run", "--locked", "--manifest-path=generator/Cargo.toml"])
        .args([
            "--target-dir",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/generator"),
            "--",
        ])
        .arg(out.path())
        .output()
        .unwrap();
    let complaint = String::from_utf8_lossy(&generator.stderr);
    assert!(generator.status.success(), "{complaint}");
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
