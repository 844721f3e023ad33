/* A fact about a macro ends the walk, though an earlier declaration of that name is what is read.
   cc: gcc
   flags: -DN=8
   or: gcc -DN=4
*/
int printf(const char *, ...);
int a[16];
typedef char B[N];
B v;
#ifndef Z
#define B int
#endif

void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof v); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
