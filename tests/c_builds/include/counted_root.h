extern double cbrt(double) __asm__("counted_cbrt");
