extern int first[2], second[2];
static void names(void) { __asm__(".set second, first"); }
