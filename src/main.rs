//! The `torus-life` program.

fn main() -> std::process::ExitCode {
    // Mesa looks for Wayland whenever adapters are listed, and without this variable prints an error of its own.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    torus_life::main()
}
