double cbrt(double) __asm__("counted");
