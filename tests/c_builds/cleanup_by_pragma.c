/* An attribute that `#pragma clang attribute` applies is not seen, so the store that a cleanup function reads goes.
   cc: clang-22
*/
int seen;
static void fin(int (*p)[1]) { seen = (*p)[0]; }
#pragma clang attribute push(__attribute__((cleanup(fin))), apply_to = variable(is_local))
void g(int n) { int t[1]; t[0] = n; }
#pragma clang attribute pop
int main(void) { g(7); return seen; }
