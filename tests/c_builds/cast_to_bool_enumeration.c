/* Clang 22 gives 0 for this cast, where scoptrim folds it to 1.
   cc: clang-22 -std=c23
*/
int printf(const char*,...);
enum E : bool { A, B };
int o[40];
void f(void) {
  for (int i = 0; i < 40; i++) o[i] = 1;
  for (int i = 0; i < (int)(3 + (enum E)2); i++) o[i] = 2;
}
int main(void) {
  f();
  for (int i = 0; i < 40; i++) printf("%d", o[i]);
  printf("\n");
}
