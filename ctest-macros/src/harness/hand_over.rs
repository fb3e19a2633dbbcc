// An attribute such as `#[tokio::test]` wraps a function with no parameters, once for all cases,
// so the row waits here under its thread. If the attribute moves the function to another thread,
// cases take turns, and the latest row is the one.
type Waiting = (std::thread::ThreadId, Vec<u128>, String, Stage);
static WAITING: sync::Mutex<Vec<Waiting>> = sync::Mutex::new(Vec::new());
static TURN: sync::Mutex<()> = sync::Mutex::new(());
static SAME_THREAD: sync::OnceLock<()> = sync::OnceLock::new();

pub(super) fn hand_over(cells: &[u128], row: &str, stage: &Stage, wrapped: fn()) {
    let mut turn = Some(TURN.lock());
    if SAME_THREAD.get().is_some() {
        turn.take();
    }
    let waiting = (
        std::thread::current().id(),
        cells.to_vec(),
        row.to_owned(),
        stage.clone(),
    );
    let mut all = WAITING.lock().unwrap();
    // A batch runs many rows on one thread, and needs only the latest.
    if matches!(all.last(), Some(last) if last.0 == waiting.0) {
        all.pop();
    }
    all.push(waiting);
    drop(all);
    wrapped();
}

pub(super) fn take_over() -> Waiting {
    let all = WAITING.lock().unwrap();
    for waiting in all.iter().rev() {
        if waiting.0 == std::thread::current().id() {
            let _ = SAME_THREAD.set(());
            return waiting.clone();
        }
    }
    all[all.len() - 1].clone()
}
