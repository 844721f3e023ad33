#ifndef COUNT_H
#define COUNT_H
#define COUNT 8
#endif
