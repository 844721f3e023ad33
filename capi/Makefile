# Builds libscoptrim, shared and static, with GNU binutils: make -C capi install PREFIX=/usr/local
PREFIX ?= /usr/local
CARGO ?= cargo
OBJCOPY ?= objcopy

TARGET := $(or $(CARGO_TARGET_DIR),../target)
BUILD := $(TARGET)/capi
ARCHIVE := $(TARGET)/release/libscoptrim_capi.a
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
SONAME := libscoptrim.so.0
SYSTEM_LIBRARIES := -lpthread -ldl -lm
EXPORTED := $(shell sed -n 's/^[a-z].*[ *]\(scoptrim_[a-z_]*\)(.*);.*/\1/p' scoptrim.h)
# The functions of isl that ours replace. A static library gets no linker script from cargo.
REPLACED := isl_seq_normalize isl_basic_map_try_find_any_output_div_mod

.DELETE_ON_ERROR:
.PHONY: all install ask-cargo
all: $(BUILD)/libscoptrim.a $(BUILD)/$(SONAME)

$(ARCHIVE): ask-cargo
	$(CARGO) build --release --locked --package scoptrim-capi

# One object in which all other names are local, so that they meet no isl or Rust of the host.
# Stripping also drops the names of functions that isl-rs declares and isl lacks.
$(BUILD)/scoptrim.o: $(ARCHIVE) scoptrim.h Makefile
	mkdir -p $(BUILD)
	$(LD) -r --gc-sections --force-group-allocation $(EXPORTED:%=-u %) $(REPLACED:%=--wrap=%) $< -o $@
	$(OBJCOPY) --strip-unneeded -R .llvmbc -R .llvmcmd $(EXPORTED:%=-G %) $@

$(BUILD)/libscoptrim.a: $(BUILD)/scoptrim.o
	$(AR) rcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/scoptrim.o
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,-z,defs $< $(SYSTEM_LIBRARIES) -o $@

install: all
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(PREFIX)/lib/pkgconfig"
	install -m 644 scoptrim.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 $(BUILD)/libscoptrim.a $(BUILD)/$(SONAME) "$(DESTDIR)$(PREFIX)/lib"
	ln -sf $(SONAME) "$(DESTDIR)$(PREFIX)/lib/libscoptrim.so"
	sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|; s|@SYSTEM_LIBRARIES@|$(SYSTEM_LIBRARIES)|' scoptrim.pc.in \
	    > "$(DESTDIR)$(PREFIX)/lib/pkgconfig/scoptrim.pc"
