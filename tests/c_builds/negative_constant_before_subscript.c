/* The guard takes -1 and (-1) for the same, but N[p] binds differently.
   cc: gcc
   flags: -DN=(-1)
   or: gcc -DN=-1
*/
int printf(const char*,...);
int a[40], r;

void f(int n) {
  int i;
int *p = a + 4; p[-1] = 300; p[1] = 400; r = N[p]; p[-1] = 1; p[1] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
