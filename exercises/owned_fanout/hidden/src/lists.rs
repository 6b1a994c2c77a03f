//! The lists of lookups that the checks share. An answer may take another path for each shape.

use std::iter;
use std::time::Duration;

use crate::caller::Cancel;
use crate::geo::End;
use crate::scene::Scene;

/// More ids than slots, and the first lookup outlasts several later ones.
pub fn uneven() -> Scene {
    Scene::new(3, &[9, 2, 5, 4, 7, 1, 3])
}

/// More slots than ids.
pub fn roomy() -> Scene {
    Scene::new(8, &[4, 1, 3, 2])
}

pub fn single_file() -> Scene {
    Scene::new(1, &[3, 1, 2])
}

pub fn lone() -> Scene {
    Scene::new(3, &[2])
}

pub fn empty() -> Scene {
    Scene::new(3, &[])
}

/// Most lookups are over in their first poll, as those from a cache are.
pub fn at_once() -> Scene {
    Scene::new(2, &[0, 3, 0, 0, 1, 0])
}

/// The first lookup outlasts all the others, which are more than the 30 up to which `try_join_all`
/// reports an error as it happens.
pub fn long() -> Scene {
    let lengths: Vec<_> = iter::once(40).chain([1; 35]).collect();
    Scene::new(3, &lengths)
}

/// The second lookup ends while more run than a task can join in one turn, which is 128.
pub fn crowded() -> Scene {
    let mut lengths = [3; 135];
    lengths[1] = 1;
    Scene::new(132, &lengths)
}

pub fn behind_a_slow_one(end: End) -> Scene {
    Scene::new(3, &[6, 2, 9, 5, 8]).with(1, end)
}

pub fn late_in_a_long_list(end: End) -> Scene {
    long().with(33, end)
}

pub fn ending_in(end: End) -> impl Iterator<Item = Scene> {
    [
        // At each place in the queue: with ids waiting, with none, and as the last.
        Scene::new(3, &[2, 6, 9, 5, 8]).with(0, end),
        behind_a_slow_one(end),
        Scene::new(3, &[2, 9, 7, 1, 5, 4]).with(3, end),
        Scene::new(4, &[7, 5, 2]).with(2, end),
        Scene::new(2, &[1, 2, 4]).with(2, end),
        behind_a_slow_one(end).restless(),
        // With no other lookup beside it.
        lone().with(0, end),
        single_file().with(1, end),
        // In its first poll, and at the instant when others find their places.
        Scene::new(3, &[4, 0, 3, 2]).with(1, end),
        Scene::new(4, &[2, 2, 2, 5, 3, 3]).with(1, end),
    ]
    .into_iter()
}

pub fn cancelled() -> impl Iterator<Item = Scene> {
    // With ids waiting, with none, with one lookup left, and with one at a time.
    let between_lookups = [Cancel::FromOutside, Cancel::AheadOfTasks]
        .into_iter()
        .flat_map(|how| {
            [
                uneven().cancelled_after(1, how),
                roomy().cancelled_after(1, how),
                roomy().cancelled_after(2, how),
                single_file().cancelled_after(0, how),
            ]
        });
    between_lookups.chain([
        lone().cancelled(Cancel::FromOutside(Duration::from_millis(15))),
        uneven().cancelled_after(1, Cancel::AheadOfTasks).restless(),
        // In these, there may be no running lookup to report the cancellation.
        uneven().cancelled(Cancel::AheadOfTasks(Duration::ZERO)),
        single_file().cancelled(Cancel::AsFound(0)),
        uneven().cancelled(Cancel::AsFound(1)),
    ])
}
