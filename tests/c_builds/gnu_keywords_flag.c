/* A flag makes `asm` a keyword in a strict mode.
   cc: clang-22 -std=c99 -fgnu-keywords
*/
int printf(const char *, ...);
static int g;
int seen;
void f(int n) {
  g = n;
  asm("movl g(%rip), %r11d; movl %r11d, seen(%rip)");
  g = 0;
}
int main(void) { f(8); printf("%d\n", seen); }
