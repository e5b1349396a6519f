//! Runs the conformance suite on an operating system, in WebAssembly or on bare metal.

#![cfg_attr(target_os = "none", no_std)]
#![cfg_attr(any(target_os = "none", target_family = "wasm"), no_main)]

#[cfg(target_os = "none")]
mod bare_metal;
#[cfg(target_family = "wasm")]
mod wasm;

/// With `--print`, writes out the lines for `golden.txt` instead of checking them.
#[cfg(not(any(target_os = "none", target_family = "wasm")))]
fn main() -> Result<std::process::ExitCode, cuesta::Error> {
    if std::env::args().any(|argument| argument == "--print") {
        println!("{}", cuesta_conformance::hashes()?.join("\n"));
        return Ok(std::process::ExitCode::SUCCESS);
    }
    let (passed, report) = cuesta_conformance::check();
    print!("{report}");
    Ok(u8::from(!passed).into())
}
