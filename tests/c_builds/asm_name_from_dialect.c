/* The template builds the name of a static from a choice of dialect.
   cc: gcc
*/
int printf(const char *, ...);
static int val;
int seen;
void f(int n) {
  val = n;
  __asm__ volatile("movl va{l|l}(%%rip), %0" : "=r"(seen) : : "memory");
  val = 0;
}
int main(void) { f(8); printf("%d\n", seen); }
