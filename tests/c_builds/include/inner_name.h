extern int first[2], second[2];
static inline void unused(void) { extern int second[2] __asm__("first"); }
