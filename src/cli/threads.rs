//! Starts the threads of a command that analyses a KB.

use crate::text::secret;
use crate::workspace;

/// Makes this thread one of the workers. Otherwise it would hand each step over, and sleep.
pub fn start() {
    // It fails only if the pool is running already.
    let _ = rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global();
    // Each compiles its patterns when first used, and the other cores have nothing to do yet.
    rayon::spawn(|| {
        workspace::global_ignore_file();
        secret::find("");
    });
}
