/* The braces of a compound literal in a typedef are taken for a function body.
   cc: gcc
   flags: -DN=8
   or: gcc -DN=4
*/
int printf(const char *, ...);
int a[16];
typedef char B[sizeof (char[]){[N]=1}];
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(B)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
