/* The test for a C89 division before a comment does not look inside directives, so the rest of the condition is lost.
   cc: gcc -std=c89
   or: gcc -std=c89 -DX
*/
int printf(const char*,...);
int a[40], r;
#if 4 //* */ 2 == 2 && X
#define RD r = a[0];
#else
#define RD
#endif
void f(int n) {
  int i;
  a[0] = 1;
  RD
  a[0] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
