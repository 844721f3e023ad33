# An ordinary build, which knows nothing of scoptrim. Make's own rules compile the sources.
CFLAGS = -O2
CXXFLAGS = -O2

pad.o:
fill.o:
