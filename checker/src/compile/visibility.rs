//! Notices that a field or a method may have lost its `pub`, which an adapter in the same crate
//! cannot. This only chooses how an answer is compiled: rustc has the last word.

/// Whether `answer` plainly declares every public field and method of `stub`.
pub fn keeps_public_members(stub: &str, answer: &str) -> bool {
    let declared: Vec<_> = answer.lines().filter_map(public_name).collect();
    let members = stub.lines().filter(|line| line.starts_with(' '));
    (members.filter_map(public_name)).all(|name| declared.contains(&name))
}

fn public_name(line: &str) -> Option<&str> {
    let declaration = line.trim_start().strip_prefix("pub ")?;
    let mut words = declaration.split([' ', ':', '(', '<']);
    words.find(|word| !["async", "fn"].contains(word))
}

#[cfg(test)]
mod tests {
    use super::keeps_public_members;

    const STUB: &str = "pub struct Job {\n    pub root: Context,\n}\n\
                        impl Job {\n    pub async fn run(&self) {}\n}\n";

    #[test]
    fn another_way_to_write_a_public_method_counts() {
        let answer = STUB.replace("async fn run(&self)", "fn run<'a>(&'a self) -> impl Future");
        assert!(keeps_public_members(STUB, &answer.replace('\n', "\r\n")));
    }

    #[test]
    fn a_narrowed_field_or_method_is_noticed() {
        for (from, to) in [
            ("pub root", "root"),
            ("pub async", "pub(crate) async"),
            ("pub async", "// pub async fn run\n async"),
        ] {
            assert!(!keeps_public_members(STUB, &STUB.replace(from, to)), "{to}");
        }
    }
}
