/* On a type, gcc takes the last `aligned` attribute and not the largest.
   cc: gcc
*/
int printf(const char*,...);
typedef int T __attribute__((aligned(16), aligned(2)));
struct S { char c; T x; };
int o[40];
void f(void) {
  for (int i = 0; i < 40; i++) o[i] = 1;
  for (int i = 0; i < (int)(sizeof(struct S)); i++) o[i] = 2;
}
int main(void) {
  f();
  for (int i = 0; i < 40; i++) printf("%d", o[i]);
  printf("\n");
}
