//! Lets workers run programs side by side, and one of them have the machine to itself for a while.

use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex, MutexGuard};

#[derive(Default)]
pub struct Turns {
    state: Mutex<TurnState>,
    changed: Condvar,
}

#[derive(Default)]
struct TurnState {
    sharing: usize,
    /// How many turns of either kind have been asked for.
    tickets: u64,
    /// The rank and ticket of each worker that wants the machine alone, including the worker that has it.
    waiting: BTreeSet<(usize, u64)>,
    is_taken: bool,
}

impl Turns {
    /// Returns the result of `work`, and whether another worker had a turn at the same time.
    pub fn shared<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let mut state = self.wait_until(|state| state.waiting.is_empty());
        let others_were_running = state.sharing > 0;
        state.sharing += 1;
        state.tickets += 1;
        let ticket = state.tickets;
        drop(state);

        let result = work();
        let mut state = self.wait_until(|_| true);
        state.sharing -= 1;
        if !state.waiting.is_empty() {
            self.changed.notify_all();
        }
        (result, others_were_running || state.tickets != ticket)
    }

    /// Runs `work` while nothing else runs. The waiting worker with the lowest `rank` goes first.
    pub fn alone<T>(&self, rank: usize, work: impl FnOnce() -> T) -> T {
        let mut state = self.wait_until(|_| true);
        state.tickets += 1;
        let entry = (rank, state.tickets);
        state.waiting.insert(entry);
        drop(state);
        self.wait_until(|state| state.sharing == 0 && !state.is_taken && state.waiting.first() == Some(&entry))
            .is_taken = true;

        let result = work();
        let mut state = self.wait_until(|_| true);
        state.is_taken = false;
        state.waiting.remove(&entry);
        self.changed.notify_all();
        result
    }

    fn wait_until(&self, holds: impl Fn(&TurnState) -> bool) -> MutexGuard<'_, TurnState> {
        let state = self.state.lock().expect("counting does not panic");
        self.changed.wait_while(state, |state| !holds(state)).expect("counting does not panic")
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn both_of_two_overlapping_turns_notice_the_other() {
        let turns = Turns::default();
        assert_eq!(turns.shared(|| ()), ((), false));
        assert_eq!(turns.shared(|| turns.shared(|| ())), (((), true), true));
    }

    #[test]
    fn turns_alone_wait_for_the_others_and_start_in_rank_order() {
        let (turns, order) = (Turns::default(), Mutex::new(Vec::new()));
        let (turns, note) = (&turns, &|rank| order.lock().unwrap().push(rank));
        thread::scope(|scope| {
            turns.shared(|| {
                for rank in [7, 2, 5] {
                    scope.spawn(move || turns.alone(rank, || note(rank)));
                }
                while turns.state.lock().unwrap().waiting.len() < 3 {
                    thread::yield_now();
                }
                scope.spawn(move || turns.shared(|| note(0)));
                note(9);
            })
        });
        assert_eq!(order.into_inner().unwrap(), [9, 2, 5, 7, 0]);
    }
}
