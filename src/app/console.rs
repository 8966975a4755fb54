//! Whether the program was started from a terminal or from its icon.

/// Windows opens a console for a program that can print, even one that is started from its icon.
#[cfg(windows)]
mod system {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(list: *mut u32, length: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }

    fn processes_on_the_console() -> u32 {
        let mut processes = [0; 2];
        // SAFETY: the list is as long as it is said to be.
        unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) }
    }

    /// Closes a console that was opened for this program alone. Closing it by hand would end the program.
    pub fn leave_own_console() {
        if processes_on_the_console() == 1 {
            FreeConsole();
        }
    }

    pub fn is_anybody_reading() -> bool {
        processes_on_the_console() > 1
    }
}

#[cfg(unix)]
mod system {
    use std::io::IsTerminal;
    use std::os::unix::fs::FileTypeExt;

    pub fn leave_own_console() {}

    /// Whether standard error goes to a terminal or another program. A desktop sends it to a log, or nowhere.
    pub fn is_anybody_reading() -> bool {
        std::io::stderr().is_terminal() || std::fs::metadata("/dev/stderr").is_ok_and(|file| file.file_type().is_fifo())
    }
}

pub(super) use system::{is_anybody_reading, leave_own_console};
