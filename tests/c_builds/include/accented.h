__attribute__((destructor)) static void show_table(void) { printf("%d\n", caf\u00e9[7]); }
