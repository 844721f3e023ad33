/* A dead loop goes with its `_Pragma` that restores a macro. */
#define K 1
#pragma push_macro("K")
#undef K
#define K 2
int x[8];
void g(int *a, int n) {
  for (int i = 0; i < n; i++) { a[i] = 0; _Pragma("pop_macro(\"K\")") }
  for (int i = 0; i < n; i++) a[i] = 5;
}
int main(void) { g(x, 8); return K; }
