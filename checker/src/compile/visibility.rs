//! Notices that a field or a method may have lost its `pub`, which an adapter in the same crate
//! cannot. This only chooses how an answer is compiled: rustc has the last word.

/// Whether `answer` plainly declares every public field and method of `stub`.
pub fn keeps_public_members(stub: &str, answer: &str) -> bool {
    let declared: Vec<_> = public_members(answer).collect();
    public_members(stub).all(|member| declared.contains(&member))
}

/// Each name with the line that opens its item, since another type may have a member of that name.
fn public_members(source: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut item = "";
    source.lines().filter_map(move |line| {
        if line.starts_with(char::is_whitespace) || line.is_empty() {
            return Some((item, public_name(line)?));
        }
        item = line;
        None
    })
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

    #[test]
    fn a_public_member_of_another_type_does_not_stand_in() {
        let other = STUB.replace("Job", "Other");
        assert!(keeps_public_members(STUB, &format!("{other}{STUB}")));
        for (from, to) in [("pub root", "root"), ("pub async", "async")] {
            let answer = other.clone() + &STUB.replace(from, to);
            assert!(!keeps_public_members(STUB, &answer), "{to}");
        }
    }
}
