extern int first[2], second[2];
static inline int zero(void) { return 0; }
static inline void h(void) { extern __typeof__(zero()) second[2] __asm__("first"); }
