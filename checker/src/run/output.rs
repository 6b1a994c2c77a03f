//! What an answer prints during one check.

/// Past this, the check is stopped.
pub const FLOOD: usize = 2 * 1024 * 1024;
/// How much of its end is kept.
const KEPT: usize = 4 * 1024;

#[derive(Default)]
pub struct Printed {
    tail: String,
    is_cut: bool,
    /// Over all scenes.
    total: usize,
}

impl Printed {
    pub fn push(&mut self, text: &str) {
        self.total += text.len();
        self.tail.push_str(text);
        if self.tail.len() > 2 * KEPT {
            let cut = self.tail.floor_char_boundary(self.tail.len() - KEPT);
            self.tail.drain(..cut);
            self.is_cut = true;
        }
    }

    /// Forgets the text so far, since a failure speaks of its check's last scene.
    pub fn begin_scene(&mut self) {
        self.tail.clear();
        self.is_cut = false;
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
        if self.is_cut {
            format!("…{}", self.tail)
        } else {
            self.tail
        }
    }
}
