# Builds kernels/ twice: with nvcc for GPUs, and as plain C++ on the test harness. Sets queens_gpu.
set(queens_gpu ${QUEENS_GPU})
if(queens_gpu STREQUAL auto)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(queens_gpu cuda)
  else()
    set(queens_gpu none)
  endif()
endif()
if(queens_gpu STREQUAL none)
  set(queens_with_gpu false)
  return()
endif()
set(queens_with_gpu true)
file(GLOB kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cu)
if(CMAKE_UNITY_BUILD)
  # CMake cannot do this itself for CUDA before 3.31, and Thrust's headers are most of each file's time.
  list(TRANSFORM kernel_sources REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN kernel_sources "" includes)
  set(kernel_sources ${PROJECT_BINARY_DIR}/generated/all_kernels.cu)
  file(CONFIGURE OUTPUT ${kernel_sources} CONTENT "${includes}")
endif()

if(queens_gpu STREQUAL cuda)
  # Machine code for Hopper, and Turing PTX that the driver compiles for every other card.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  # CMake learned these in 3.25.2, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  add_library(queens_kernels OBJECT ${kernel_sources})
  target_link_libraries(queens_kernels PRIVATE queens_flags)
  set_target_properties(queens_kernels PROPERTIES CUDA_STANDARD 20)
  # A stream per host thread lets several workers feed one card. With QUEENS_WERROR a register spill fails the build.
  target_compile_options(queens_kernels PRIVATE --expt-relaxed-constexpr --default-stream=per-thread -lineinfo
                         -Xptxas=--warn-on-spills -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                         $<$<BOOL:${QUEENS_WERROR}>:-Werror=all-warnings>)
endif()
find_package(CUDAToolkit REQUIRED)

if(QUEENS_TESTS OR queens_gpu STREQUAL host)
  find_path(QUEENS_THRUST_DIR thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  # A source file has one language, so each kernel file is reached through a one-line C++ file.
  foreach(source IN LISTS kernel_sources)
    cmake_path(GET source STEM name)
    set(wrapper ${PROJECT_BINARY_DIR}/on_host/${name}.cpp)
    file(CONFIGURE OUTPUT ${wrapper} CONTENT
         "#include \"tests/harness/cuda.hpp\"\n#include \"${source}\"\n")
    list(APPEND wrappers ${wrapper})
  endforeach()
  set(harness ${PROJECT_SOURCE_DIR}/tests/harness)
  add_library(queens_kernels_on_host OBJECT ${wrappers} ${harness}/runtime.cpp ${harness}/scheduler.cpp)
  target_link_libraries(queens_kernels_on_host PRIVATE queens_flags)
  target_include_directories(queens_kernels_on_host SYSTEM PUBLIC ${QUEENS_THRUST_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(queens_kernels_on_host PUBLIC THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
  target_compile_options(queens_kernels_on_host PUBLIC -Wno-unknown-pragmas)
  # The scheduler's own state passes between CUDA threads unsynchronised, on purpose.
  set_source_files_properties(${harness}/scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
