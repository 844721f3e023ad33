/* A `const` local gets the initializer 0, as only the initializer of a static that a jump passes reads it. */
enum { E = 3 };
int g(int n) {
  const double k = E * 1.5;
  switch (n) {
    static double z = k;
  default:
    return z;
  }
}
int main(void) { return g(1); }
