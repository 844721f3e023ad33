// The members cover the whole struct.
// expect: changed
// flags: --autodetect
// lacks: memset
#include <string.h>

#include "case.h"

struct { int tag, length; } packet;

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(&packet, 0x33, sizeof packet);
  packet.tag = (char)b[n];
  packet.length = a[n];
  show(&packet, sizeof packet);
}

int main(void) { return run_vectors(kernel); }
