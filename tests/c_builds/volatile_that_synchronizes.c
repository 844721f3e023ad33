/* A flag makes volatile accesses acquire and release, but the store that another thread reads between them goes.
   cc: clang-22 -fms-volatile -pthread
*/
#include <pthread.h>
int data, got;
volatile int go, ack;
void *reader(void *p) { while (!go) {} got = data; ack = 1; return 0; }
void g(void) { data = 1; go = 1; while (!ack) {} data = 2; }
int main(void) {
  pthread_t t;
  pthread_create(&t, 0, reader, 0);
  g();
  pthread_join(t, 0);
  return got;
}
