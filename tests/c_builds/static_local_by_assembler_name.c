/* An assembler name reaches a static local, by clang's name for it.
   cc: clang-22
*/
int printf(const char *, ...);
extern int y __asm__("f.x");
int f(int n) { static int x; x = n; int k = y; x = 2; return k; }
int main(void) { printf("%d\n", f(7)); }
