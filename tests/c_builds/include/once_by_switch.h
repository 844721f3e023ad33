#ifndef MANY
#pragma once
#endif
#ifdef SEEN
#undef K
#define K(x) (x + 1)
#else
#define SEEN
#define K(x) (x)
#endif
