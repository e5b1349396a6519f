/* QEMU's mps2-an386 board, a Cortex-M4. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  SECOND_BANK : ORIGIN = 0x20000000, LENGTH = 4M
  RAM : ORIGIN = 0x21000000, LENGTH = 16M
}

/* The suite is over 4 MB, so some of its code goes in the board's second bank. */
SECTIONS
{
  .second_bank : { *libcuesta_noise_core*(.text .text.*) *libcuesta_erosion*(.text .text.*) } > SECOND_BANK
}
