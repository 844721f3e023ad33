/* A `__COUNTER__` that leaves no token goes with a dead loop, which moves its later uses. */
#define DROP(x)
#define TRACE(x) DROP(x)
int x[8];
void g(int *a, int n) {
  for (int i = 0; i < n; i++) { TRACE(__COUNTER__) a[i] = 0; }
  for (int i = 0; i < n; i++) a[i] = 1;
}
int c = __COUNTER__;
int main(void) { return c; }
