extern int other[64] __asm__("ta" "ble");
__attribute__((destructor)) static void show_other(void) { printf("%d\n", other[7]); }
