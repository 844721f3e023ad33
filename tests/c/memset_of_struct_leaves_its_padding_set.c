// Whatever goes under the members, the padding is still set, since its bytes are shown.
// expect: changed
// flags: --autodetect
// has: 0x33
// lacks: = 77
#include <string.h>

#include "case.h"

struct { char tag; int length; } packet;

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  memset(&packet, 0x33, sizeof packet);
  packet.tag = (char)b[n];
  packet.length = b[0];
  a[0] = b[1];
  show(&packet, sizeof packet);
}

int main(void) { return run_vectors(kernel); }
