#ifndef LOCAL
#define LOCAL
#endif
