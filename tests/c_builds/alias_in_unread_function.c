/* An assembler name in the body of a function that is not read is missed.
   cc: gcc
*/
int printf(const char*,...);
int a[1];
void g(void) { __label__ l; extern int b[1] __asm__("a"); l:; }
extern int b[1];
int r;
void f(void) {
  a[0] = 1;
  r = b[0];
  a[0] = 2;
}
int main(void) { f(); printf("%d\n", r); }
