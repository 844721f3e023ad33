// Floats take over the memory of a size after it is read.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#include <stdlib.h>
struct header { int n; };
void f(const struct header *h, float *out) {
  int k = h->n + 1;
  for (int i = 0; i < k; i++) out[i] = 0;
  for (int i = 2; i < k - 2; i++) out[i] = 2;
}
int main(void) {
  float *memory = malloc(8 * sizeof *memory);
  for (int i = 0; i < 8; i++) memory[i] = 9;
  *(struct header *)memory = (struct header){7};
  f((struct header *)memory, memory);
  for (int i = 0; i < 8; i++) printf("%g", memory[i]);
  puts("");
  free(memory);
}
