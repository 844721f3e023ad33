/* An assembler name on a block-scope `extern` in another function is not far-reaching, so its switch is not guarded.
   cc: gcc
   or: clang-22 -DX
*/
int printf(const char *, ...);
int a[9], k;
void h(void) {
#ifdef X
  extern int b[9] __asm__("a");
#endif
}
extern int b[9];
void f(void) {
  a[0] = 1;
  a[1] = b[0];
  a[0] = 2;
}
int b[9] __attribute__((common));
int g(void) { return 0; }
int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2] + g()); return 0; }
