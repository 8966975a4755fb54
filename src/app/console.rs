//! Windows opens a console for a program that can print, even one that is started from its icon.

/// Closes a console that was opened for this program alone. Closing it by hand would end the program.
#[cfg(windows)]
pub(super) fn leave_own_console() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(list: *mut u32, length: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }
    let mut processes = [0; 2];
    // SAFETY: the list is as long as it is said to be.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) } == 1 {
        FreeConsole();
    }
}

#[cfg(not(windows))]
pub(super) fn leave_own_console() {}
