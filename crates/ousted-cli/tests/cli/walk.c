/* Reads, writes and modifies a table by rows, by columns and across the ends of lines. */

typedef long __attribute__((aligned(1))) unaligned;

static volatile int table[96][96];
static volatile char bytes[8192];

static inline __attribute__((always_inline)) void leave(void) {
#if defined(__x86_64__)
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
#elif defined(__aarch64__)
    __asm__ volatile("mov x0, 0; mov x8, 93; svc 0");
#else
#error "add this processor's system call for exit"
#endif
    __builtin_unreachable();
}

void _start(void) {
    for (int round = 0; round < 2; round++) {
        for (int row = 0; row < 96; row++)
            for (int column = 0; column < 96; column++) table[row][column] = table[column][row] + round;
        for (int at = 0; at < 8000; at += 29) *(volatile unaligned *)(bytes + at) += table[at % 96][0];
        for (int at = 0; at < 96; at++) __atomic_fetch_add(&table[at][at], 1, __ATOMIC_RELAXED);
    }
    leave();
}
