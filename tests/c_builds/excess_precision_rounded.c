/* With excess precision a cast or store rounds, but the model takes the rounded and the unrounded value as equal.
   cc: gcc -m32
*/
int printf(const char*,...);
float x = 1.1f, y = 3.3f, t;
double o, r;
void f(void) {
  t = x * y;
  o = t;
  r = o;
  o = x * y;
}
int main(void) { f(); printf("%a %a\n", r, o); }
