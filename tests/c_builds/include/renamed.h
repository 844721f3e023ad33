extern int other[64] __asm__("table");
__attribute__((destructor)) static void show_other(void) { printf("%d\n", other[7]); }
