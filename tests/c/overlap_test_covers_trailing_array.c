// A trailing array reaches past the size of its record, and so does the range that is tested.
// expect: changed
// has: row + sizeof *row * 5 <=
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct row {
  int length, cells[];
};

static void kernel(struct row *row, int *other) {
#pragma scop
  for (int i = 0; i < 4; i++)
    row->cells[i] = 1;
  for (int i = 0; i < 4; i++)
    row->cells[i] = other[0] + 2;
#pragma endscop
}

int main(void) {
  struct row *row = calloc(1, 64);
  kernel(row, row->cells + 2);
  printf("%d\n", row->cells[0]);
  free(row);
}
