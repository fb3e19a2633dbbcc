// An attribute such as `#[tokio::test]` wraps a function with no parameters, once for all cases,
// so the row waits here under its thread. Cases take turns until one has shown that the attribute
// keeps to that thread. If it doesn't, they always do, and the test's latest row is the one.

extern crate std;
use std::prelude::v1::*;
use std::sync::Mutex;
use std::{panic, thread};

// Stands for one test, and is true once its cases need no turns.
type Turn = &'static Mutex<bool>;

struct Waiting {
    turn: Turn,
    thread: thread::ThreadId,
    cells: Vec<u128>,
    row: &'static str,
    stage: &'static str,
    same_thread: bool,
}

static WAITING: Mutex<Vec<Waiting>> = Mutex::new(Vec::new());

#[unsafe(export_name = "SYMBOL_hand_over")]
fn hand_over(
    turn: Turn,
    cells: &[u128],
    row: &'static str,
    stage: &mut &'static str,
    wrapped: fn(),
) {
    let held = Some(turn.lock().unwrap()).filter(|needless| !**needless);
    let mut all = WAITING.lock().unwrap();
    let place = all.len();
    all.push(Waiting {
        turn,
        thread: thread::current().id(),
        cells: cells.to_vec(),
        row,
        stage,
        same_thread: false,
    });
    drop(all);
    let result = panic::catch_unwind(wrapped);
    *stage = WAITING.lock().unwrap()[place].stage;
    if let Some(mut needless) = held {
        *needless = WAITING.lock().unwrap()[place].same_thread;
    }
    if let Err(payload) = result {
        panic::resume_unwind(payload);
    }
}

#[unsafe(export_name = "SYMBOL_take_over")]
fn take_over(turn: Turn) -> (Vec<u128>, &'static str, Box<dyn AsMut<&'static str> + Send>) {
    let mut all = WAITING.lock().unwrap();
    let is_ours = |waiting: &Waiting| std::ptr::eq(waiting.turn, turn);
    let own = all
        .iter()
        .rposition(|w| is_ours(w) && w.thread == thread::current().id());
    let place = own.or_else(|| all.iter().rposition(is_ours)).unwrap();
    all[place].same_thread = own.is_some();
    let Waiting {
        cells, row, stage, ..
    } = &all[place];
    (cells.clone(), row, Box::new(Stage(place, stage)))
}

// The stage of the row at a place, which goes back there however the case ends.
struct Stage(usize, &'static str);

impl AsMut<&'static str> for Stage {
    fn as_mut(&mut self) -> &mut &'static str {
        &mut self.1
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        WAITING.lock().unwrap()[self.0].stage = self.1;
    }
}
