# Include paths, warnings and sanitizers for the project's own code.
add_library(queens_flags INTERFACE)
target_include_directories(queens_flags INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${QUEENS_WERROR}>:-Werror>)
# g++ 12 reports overlaps and overruns that cannot happen inside std::string (GCC bug 105329).
target_compile_options(queens_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>"
                       $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict -Wno-psabi>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The floor is POPCNT and SSSE3; Highway picks anything wider at run time.
  target_compile_options(queens_flags INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
endif()
if(QUEENS_SANITIZE)
  add_compile_options(-fsanitize=${QUEENS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Under a sanitizer g++ 12 misjudges initialisation inside the standard library.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${QUEENS_SANITIZE})
endif()

add_library(queens_internal INTERFACE)
target_include_directories(queens_internal INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(queens_internal INTERFACE queens_flags nlohmann_json::nlohmann_json ${queens_linked_libraries})
# AVX3_DL has the vector popcount. SSE4 would add nothing to SSSE3 here, and our vectors need a fixed size.
target_compile_definitions(queens_internal INTERFACE HWY_WANT_AVX3_DL
                           "HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
