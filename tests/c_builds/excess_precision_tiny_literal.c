/* A float literal that underflows to 0 counts as 0 even where it keeps excess precision.
   cc: gcc -m32 -std=c99
*/
int printf(const char*,...);
double o, r;
void f(void) {
  o = 0;
  r = o;
  o = 1e-50f;
}
int main(void) { f(); printf("%a %a\n", r, o); }
