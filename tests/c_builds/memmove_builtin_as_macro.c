/* New text calls `__builtin_memmove`, which NEW_TEXTS_NAMES lacks.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
#ifdef X
#define __builtin_memmove(a,b,c) 0
#endif
struct S{int p[8],q[8];} s={{1},{2}},t;
void f(int n) {
  int i;
t=s; for(i=0;i<8;i++) t.q[i]=3; }
__attribute__((destructor)) void d(void){printf("%d\n",t.p[0]);
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
