/* A dead loop goes with its `extern` declaration, whose attribute (or assembler name) holds for the rest of the file. */
int ready, x[8];
void g(int *a, int n) {
  for (int i = 0; i < n; i++) {
    void init(void) __attribute__((constructor));
    a[i] = 0;
  }
  for (int i = 0; i < n; i++) a[i] = 1;
}
void init(void) { ready = 1; }
int main(void) { g(x, 8); return ready; }
