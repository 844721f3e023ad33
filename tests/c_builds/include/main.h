/* Calls `f` at three sizes, and prints what it leaves. */
int printf(const char *, ...);

int main(void) {
  static const int sizes[3] = {8, 3, 12};
  static int a[64];
  int i, run;
  for (run = 0; run < 3; run++) {
    for (i = 0; i < 64; i++) a[i] = 100 + i + run;
    f(a, sizes[run]);
    for (i = 0; i < 20; i++) printf("%d ", a[i]);
    printf("\n");
  }
  return 0;
}
