//! Small inputs stay cheap, and a limit on memory is kept to.

use std::io::Write;

use crate::Sandbox;

#[test]
#[cfg(target_os = "linux")]
fn hashlife_and_long_runs_fit_a_small_address_space() {
    let sandbox = Sandbox::with_faults();
    for (arguments, expected) in
        [("gun.rle -g 1000000000000", "population 166,666,666,"), ("long-run.rle -g 1", "population 299,999,994")]
    {
        let output = sandbox.shell(&format!("ulimit -v 1000000; life run {arguments}"));
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(printed.contains(expected) && printed.contains("HashLife") && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_packed_file_keeps_to_the_memory_that_is_given() {
    let sandbox = Sandbox::new();
    let packed = |bytes: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(bytes).and_then(|()| packer.finish()).unwrap()
    };
    sandbox.write(
        "a.rle.gz",
        [packed(b"x = 1, y = 1\n"), packed(&b"obo$".repeat(1 << 18)).repeat(200), packed(b"!")].concat(),
    );
    sandbox.refuses("run a.rle.gz -g 0 --memory 64", 1, "--memory");
}
