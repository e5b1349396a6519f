//! The entry point on a Cortex-M, which reports through semihosting.

#![expect(unsafe_code, reason = "the heap has to be handed to the allocator")]

use cortex_m_semihosting::{debug, hprint, hprintln};

const HEAP_BYTES: usize = 14 << 20;

#[global_allocator]
static HEAP: embedded_alloc::LlffHeap = embedded_alloc::LlffHeap::empty();

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, before any allocation. Nothing else uses the memory after the statics,
    // and `memory.x` leaves the stack as much again.
    unsafe { HEAP.init(cortex_m_rt::heap_start() as usize, HEAP_BYTES) };
    let (passed, report) = cuesta_conformance::check();
    hprint!("{}", report);
    exit(passed)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    hprintln!("{}", info);
    exit(false)
}

fn exit(passed: bool) -> ! {
    debug::exit(if passed { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    loop {
        cortex_m::asm::wfi();
    }
}
