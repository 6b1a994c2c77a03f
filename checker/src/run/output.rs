//! What an answer prints during one check.

/// Past this, the check is stopped.
pub const FLOOD: usize = 2 * 1024 * 1024;
/// How much of its end is kept.
const KEPT: usize = 4 * 1024;

const NEXT_SCENE: &str = "(the check goes on to another scene)\n";

#[derive(Default)]
pub struct Printed {
    tail: String,
    total: usize,
}

impl Printed {
    pub fn push(&mut self, text: &str) {
        self.total += text.len();
        self.tail.push_str(text);
        if self.tail.len() > 2 * KEPT {
            let cut = self.tail.floor_char_boundary(self.tail.len() - KEPT);
            self.tail.drain(..cut);
        }
    }

    /// Sets what came before apart, since a failure speaks of its check's last scene.
    pub fn begin_scene(&mut self) {
        if !self.tail.is_empty() && !self.tail.ends_with(NEXT_SCENE) {
            self.push(if self.tail.ends_with('\n') { "" } else { "\n" });
            self.push(NEXT_SCENE);
        }
    }

    pub fn is_flood(&self) -> bool {
        self.total > FLOOD
    }

    pub fn is_much(&self) -> bool {
        self.total > FLOOD / 8
    }

    pub fn contains(&self, text: &str) -> bool {
        self.tail.contains(text)
    }

    pub fn into_text(self) -> String {
        match self.total - self.tail.len() {
            0 => self.tail,
            _ => format!("…{}", self.tail),
        }
    }
}
