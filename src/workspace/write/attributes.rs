//! What a file has besides its text: an owner, permissions, an ACL and extended attributes.

#[cfg(not(unix))]
pub use other::{copy, has_other_names};
#[cfg(unix)]
pub use unix::{copy, has_other_names};

#[cfg(unix)]
mod unix {
    use std::collections::BTreeSet;
    use std::ffi::{OsStr, OsString};
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use xattr::FileExt;

    pub fn has_other_names(metadata: &Metadata) -> bool {
        metadata.nlink() > 1
    }

    /// Fails where the draft would be open to other people than the original is.
    pub fn copy(original: &Path, draft: &File) -> io::Result<()> {
        let metadata = fs::metadata(original)?;
        copy_owner(&metadata, draft)?;
        // A file system without extended attributes cannot list them. The draft's own names count
        // too, since it may have inherited an ACL from its folder.
        let mut names = BTreeSet::<OsString>::new();
        names.extend(xattr::list(original).into_iter().flatten());
        names.extend(draft.list_xattr().into_iter().flatten());
        for name in names {
            if let Err(error) = copy_attribute(original, draft, &name)
                && !is_set_by_the_system(&name)
            {
                let name = name.display();
                let reason = format!("its attribute `{name}` cannot be kept: {error}");
                return Err(io::Error::other(reason));
            }
        }
        draft.set_permissions(metadata.permissions())
    }

    /// Only a privileged user may give a file away, so others keep just the group.
    fn copy_owner(original: &Metadata, draft: &File) -> io::Result<()> {
        let group = Some(original.gid());
        let _ = fchown(draft, Some(original.uid()), group).or_else(|_| fchown(draft, None, group));
        let is_group_special = (original.mode() >> 3) & 0o7 != original.mode() & 0o7;
        if is_group_special && draft.metadata()?.gid() != original.gid() {
            return Err(io::Error::other("its group cannot be kept"));
        }
        Ok(())
    }

    /// Linux keeps a file's ACL in one of these.
    fn copy_attribute(original: &Path, draft: &File, name: &OsStr) -> io::Result<()> {
        match xattr::get(original, name)? {
            Some(value) => draft.set_xattr(name, &value),
            None => draft.remove_xattr(name),
        }
    }

    /// Labels and checksums, which the draft gets anew if we may not set them.
    fn is_set_by_the_system(name: &OsStr) -> bool {
        let name = name.as_encoded_bytes();
        name.starts_with(b"security.") || name.starts_with(b"com.apple.")
    }
}

#[cfg(not(unix))]
mod other {
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::path::Path;

    /// The standard library cannot count a file's links here.
    pub fn has_other_names(_: &Metadata) -> bool {
        false
    }

    pub fn copy(original: &Path, draft: &File) -> io::Result<()> {
        draft.set_permissions(fs::metadata(original)?.permissions())
    }
}
