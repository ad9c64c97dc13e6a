# Compiles and links the addon. build.ts runs this from the package's folder and sets OBJECTS_DIR, SOURCES,
# LIBRARY_CXXFLAGS and LIBRARY_LDFLAGS.

# No -march: Highway picks a target at run time. It compiles AVX3, AVX2 and the baseline; each further target would
# compile every kernel again. Targets newer than AVX3 have lower bits.
COMPILE_FLAGS := -std=c++20 -O3 -fPIC -pthread -fvisibility=hidden \
  -fno-math-errno -fno-trapping-math -ffp-contract=off \
  -Wall -Wextra $(if $(filter 1,$(TENSORLOOM_WERROR)),-Werror) \
  -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS '-DHWY_DISABLED_TARGETS=((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3)' \
  -Inative -isystem node_modules/node-addon-api -isystem node_modules/node-api-headers/include

ifeq ($(shell uname),Darwin)
  LINK_FLAGS := -bundle -undefined dynamic_lookup
else
  # now: a missing symbol fails the import, not a later call. nodelete: the addon's threads outlive any one worker.
  LINK_FLAGS := -shared -pthread -Wl,-z,now -Wl,-z,nodelete -Wl,--as-needed '-Wl,-rpath,$$ORIGIN'
endif

OBJECTS := $(SOURCES:native/%.cc=$(OBJECTS_DIR)/%.o)

.DELETE_ON_ERROR:

# Always linked, so that a deleted source leaves the addon.
.PHONY: $(OBJECTS_DIR)/tensorloom.node
$(OBJECTS_DIR)/tensorloom.node: $(OBJECTS)
	@$(CXX) $(LINK_FLAGS) -o $@ $^ $(LIBRARY_LDFLAGS) $(LDFLAGS)

$(OBJECTS_DIR)/%.o: native/%.cc scripts/Makefile
	@echo "Compiling $<"
	@mkdir -p $(@D)
	@$(CXX) $(COMPILE_FLAGS) $(LIBRARY_CXXFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
