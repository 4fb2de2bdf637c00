//! The only way in which sites see a repository.

/// The files of a repository. `workspace` supplies it, so that sites do no I/O of their own.
pub trait Files: Sync {
    fn read(&self, path: &str) -> Option<String>;
    fn is_file(&self, path: &str) -> bool;
    fn is_folder(&self, path: &str) -> bool;
    /// The names directly inside a folder, sorted.
    fn list(&self, folder: &str) -> Vec<String>;
    /// The files at any depth inside a folder, sorted. Empty where nothing has been walked.
    fn under(&self, folder: &str) -> &[String];
    /// Why an absent file may be there when the site is built.
    fn why_absent(&self, path: &str) -> Option<String>;
}
