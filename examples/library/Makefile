# If Martlet is under a prefix of your own: make PKG_CONFIG_PATH=PREFIX/lib/pkgconfig
pkg = $(shell PKG_CONFIG_PATH='$(PKG_CONFIG_PATH)' pkg-config $(1) martlet)

CFLAGS += -O2 $(call pkg,--cflags)
LDLIBS += $(call pkg,--libs) -Wl,-rpath,$(call pkg,--variable=libdir) -lm

tour: tour.c
