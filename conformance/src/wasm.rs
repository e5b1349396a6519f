//! The entry point that `run-wasm.mjs` calls.

#![expect(unsafe_code, reason = "naming an import or an export is unsafe")]

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn print(start: *const u8, length: usize);
}

#[unsafe(no_mangle)]
extern "C" fn passes() -> bool {
    let (passed, report) = cuesta_conformance::check();
    print(report.as_ptr(), report.len());
    passed
}
