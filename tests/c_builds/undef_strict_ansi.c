/* `asm` stays a keyword after an `#undef` of `__STRICT_ANSI__`.
   cc: gcc
*/
#undef __STRICT_ANSI__
int printf(const char *, ...);
static int g;
int seen;
void f(int n) {
  g = n;
  asm("movl g(%rip), %r11d; movl %r11d, seen(%rip)");
  g = 0;
}
int main(void) { f(8); printf("%d\n", seen); }
