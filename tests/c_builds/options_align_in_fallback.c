/* A fallback repeats `#pragma options align`, so one reset no longer ends the packing.
   cc: clang-22
*/
void g(int *a, int *b, int n) {
#pragma scop
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int i = 0; i < n; i++) a[i] = b[i];
#pragma options align=packed
  ;
#pragma endscop
}
#pragma options align=reset
struct rec { char c; int v; };
int main(void) { return sizeof(struct rec); }
