//! Keeps glibc's allocator from hoarding freed memory, which would make a window grow for as long as it is open.
//! On other systems these do nothing.

/// Threads come and go with tabs and shaders, and each leaves holes in one of glibc's arenas. It would make eight
/// arenas for each core; with one, the holes are filled again. Call it before those threads start.
pub(super) fn limit_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Ok(cores) = std::thread::available_parallelism() {
        // SAFETY: it only sets a limit.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores.get() as libc::c_int) };
    }
}

/// Hands the pages that are free back to the system.
pub(super) fn release_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches nothing that is in use, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}
