static int table[64];
__attribute__((destructor)) static void show_table(void) { printf("%d\n", table[7]); }
