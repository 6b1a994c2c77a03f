//! The student edition of the course itself.

use std::path::Path;
use std::process::Command;

use checker::answer::is_litter;

use crate::export::{files_in, names_in};
use crate::fixture::{Ran, checker_in, real_root, target_dir};

fn real_edition(dir: &Path, only: &str) {
    let mut export = checker_in(real_root());
    Ran::of(export.args(["export", "--only", only]).arg(dir)).exits(0);
}

fn cargo_in(dir: &Path, arguments: &[&str]) -> Ran {
    let mut cargo = Command::new(env!("CARGO"));
    // Its crates have the names of this workspace's, and would replace them in a shared folder.
    cargo.env("CARGO_TARGET_DIR", target_dir().join("edition"));
    Ran::of(cargo.current_dir(dir).args(arguments).arg("--locked"))
}

#[test]
fn the_real_editions_have_an_exact_lock_file_and_no_dead_link() {
    for only in ["all", "ex1"] {
        let dir = tempfile::tempdir().unwrap();
        real_edition(dir.path(), only);
        cargo_in(dir.path(), &["update", "--workspace"]).exits(0);
        let pages = files_in(dir.path()).into_iter();
        for (name, text) in pages.filter(|(name, _)| name.ends_with(".md")) {
            let prose: String = text.split("```").step_by(2).collect();
            for link in prose.split("](").skip(1) {
                let target = link.split([')', '#']).next().unwrap();
                let path = dir.path().join(&name).with_file_name(target);
                assert!(target.contains("://") || path.exists(), "{name}: {target}");
            }
        }
    }
}

#[test]
fn the_real_edition_has_all_of_the_checker_but_its_tests() {
    let dir = tempfile::tempdir().unwrap();
    real_edition(dir.path(), "ex1");
    let shipped = files_in(&dir.path().join("checker"));
    for name in names_in(&real_root().join("checker")) {
        let mut parts = name.split('/');
        let stays = parts.any(|part| ["tests", "examples"].contains(&part) || is_litter(part));
        assert_eq!(shipped.contains_key(&name), !stays, "checker/{name}");
    }
}

#[test]
#[ignore = "builds the whole course a second time"]
fn the_real_edition_passes_its_own_tests() {
    let dir = tempfile::tempdir().unwrap();
    real_edition(dir.path(), "all");
    cargo_in(dir.path(), &["test", "--workspace"]).exits(0);
}
