/* The pragma makes 1.0 a float, but only the visible flag sets the type of a literal.
   cc: gcc
*/
int printf(const char*,...);
#pragma GCC optimize("single-precision-constant")
int o[40];
void f(void) {
  for (int i = 0; i < 40; i++) o[i] = 1;
  for (int i = 0; i < (int)(sizeof(1.0)); i++) o[i] = 2;
}
int main(void) {
  f();
  for (int i = 0; i < 40; i++) printf("%d", o[i]);
  printf("\n");
}
