# Include paths, warnings and sanitizers for the project's own code.
add_library(queens_flags INTERFACE)
target_include_directories(queens_flags INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set(warnings -Wall -Wextra -Wshadow -Werror=switch -Wno-missing-field-initializers $<$<BOOL:${QUEENS_WERROR}>:-Werror>)
target_compile_options(queens_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
                       $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The floor is POPCNT and SSSE3; Highway picks anything wider at run time.
  target_compile_options(queens_flags INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
endif()
set(queens_light_optimisation -O1)
if(QUEENS_SANITIZE)
  # Compiling takes longer than the tests, so only the inner loops are worth optimising.
  set(queens_light_optimisation -O0)
  set(queens_hot_optimisation -O1)
  add_compile_options(-Og)
  add_compile_options(-fsanitize=${QUEENS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These checks double the time to compile, for faults that crash anyway or that ASan catches.
  add_compile_options(-fno-sanitize=null,vptr,pointer-overflow,object-size)
  # This one gives each of the harness's fibres a second stack, which is never freed.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)
  # Under a sanitizer g++ misjudges initialisation inside the standard library.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${QUEENS_SANITIZE})
endif()

add_library(queens_internal INTERFACE)
target_include_directories(queens_internal INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(queens_internal INTERFACE queens_flags nlohmann_json::nlohmann_json ${queens_linked_libraries})
# AVX3_DL has the vector popcount. SSE4 would add nothing to SSSE3 here, and our vectors need a fixed size.
set(unused_targets HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)
# Later versions add SSE2, which is below our floor, and variants of AVX3_DL, which have lower bits and nothing that we use.
if(NOT hwy_VERSION OR hwy_VERSION VERSION_GREATER_EQUAL 1.0.4)
  string(APPEND unused_targets "|HWY_SSE2|(HWY_AVX3_DL-1)")
endif()
# Instrumented vector code is slow to compile. Overruns show on the widest and narrowest targets, and races on any.
if(QUEENS_SANITIZE MATCHES thread)
  string(APPEND unused_targets |HWY_AVX2|HWY_AVX3|HWY_AVX3_DL)
elseif(QUEENS_SANITIZE)
  string(APPEND unused_targets |HWY_AVX2|HWY_AVX3)
endif()
target_compile_definitions(queens_internal INTERFACE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(${unused_targets})")
