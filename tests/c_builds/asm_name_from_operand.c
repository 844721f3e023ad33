/* The template builds the name of a static from an operand.
   cc: gcc
*/
int printf(const char *, ...);
static int tab3;
int seen;
void f(int n) {
  tab3 = n;
  __asm__ volatile("movl tab%c1(%%rip), %0" : "=r"(seen) : "i"(3) : "memory");
  tab3 = 0;
}
int main(void) { f(8); printf("%d\n", seen); }
