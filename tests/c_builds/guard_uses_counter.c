/* The guard repeats a condition with `__COUNTER__`, which moves its later uses.
   cc: gcc
*/
int printf(const char *, ...);
int a[16];
#if __COUNTER__ == 0
typedef char B[8];
#else
typedef char B[4];
#endif
int later(void);
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(B)); i++) a[i] = 2;a[15]=later();}
int later(void){return __COUNTER__;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
