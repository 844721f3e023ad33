# Compiles each kernel from its simplified text. scoptrim and the compiler get the same macros.
SCOPTRIM ?= scoptrim
CPPFLAGS += -DBORDER=1
CFLAGS += -O3

pad: pad.trimmed.c
	$(CC) $(CPPFLAGS) $(CFLAGS) $< -o $@

# Status 3 means that the result was tested, but not proved.
%.trimmed.c: %.c
	CC="$(CC)" $(SCOPTRIM) simplify $< $(CPPFLAGS) --line-directives --verify -o $@ || test $$? = 3
