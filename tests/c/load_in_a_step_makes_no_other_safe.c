// Without a trip, the input never touches `v`.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
struct view { int step; float *data; };
__attribute__((noinline)) void f(int n, struct view *v, float *in, float *restrict out) {
  for (int i = 0; i < n; i++) v->data[i] = 0;
  for (int i = 0; i < n; i++) v->data[i] = in[i];
  for (int i = 0; i < n; i += v->step) out[i] = 1;
}
int main(void) { f(0, NULL, NULL, NULL); puts("ok"); }
