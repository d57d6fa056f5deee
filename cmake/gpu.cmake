# Builds kernels/ twice: with nvcc for GPUs, and as plain C++ on the test harness. Sets queens_gpu.
set(queens_gpu ${QUEENS_GPU})
if(queens_gpu MATCHES "auto|cuda")
  find_program(nvcc NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc NO_CACHE)
endif()

# nvcc refuses a g++ that is newer than itself, which up to 13.3 means ours. An older one then compiles the kernels' host
# side, and that links with the rest.
function(queens_suits_nvcc suits compiler)
  execute_process(COMMAND ${nvcc} -ccbin ${compiler} -E -x cu /dev/null RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${suits} FALSE PARENT_SCOPE)
  endif()
endfunction()
if(nvcc AND NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
  cmake_path(GET nvcc PARENT_PATH nvcc_folder)
  find_program(QUEENS_NVCC_HOST NAMES ${CMAKE_CXX_COMPILER} ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-g++ g++ g++-15
               g++-14 g++-13 g++-12 HINTS ${nvcc_folder} VALIDATOR queens_suits_nvcc DOC "The g++ that nvcc is given")
  if(QUEENS_NVCC_HOST)
    set(ENV{CUDAHOSTCXX} ${QUEENS_NVCC_HOST})
  endif()
endif()

if(queens_gpu STREQUAL auto)
  include(CheckLanguage)
  check_language(CUDA)
  set(queens_gpu none)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_says)
    if(nvcc_says MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.0)
      message(WARNING "Building for the CPU alone: nvcc ${CMAKE_MATCH_1} has no C++20. The kernels need 12.0 or later.")
    else()
      set(queens_gpu cuda)
    endif()
  elseif(nvcc)
    message(WARNING "Building for the CPU alone: ${nvcc} cannot compile a test program. Before 13.4 it needs a g++ older "
                    "than 16, which CUDAHOSTCXX can name. -DQUEENS_GPU=cuda shows its error.")
  endif()
endif()
if(queens_gpu STREQUAL none)
  set(queens_with_gpu false)
  return()
endif()
set(queens_with_gpu true)
file(GLOB kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cu)

if(queens_gpu STREQUAL cuda)
  # Machine code for each generation from Turing on, which also runs on its later members, as Ampere's does on Ada.
  # Any other card takes Turing's PTX through the driver's compiler, which must be as new as the toolkit.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75 80-real 90-real)
    set(blackwell 100-real 120-real)
  endif()
  enable_language(CUDA)
  # Or the program would be linked with the libstdc++ of nvcc's g++, which may be older than ours.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES INCLUDE REGEX "/targets/|[Cc][Uu][Dd][Aa]")
  # Otherwise another toolkit's runtime in the system's folders comes before nvcc's own.
  if(NOT DEFINED CUDAToolkit_ROOT)
    set(CUDAToolkit_ROOT ${CMAKE_CUDA_COMPILER_LIBRARY_ROOT})
  endif()
  if(blackwell AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES ${blackwell})
  endif()
  add_library(queens_kernels OBJECT ${kernel_sources})
  target_link_libraries(queens_kernels PRIVATE queens_flags)
  # nvcc has C++23 only from 13.3 on, and a cluster's driver often rules that out.
  set_target_properties(queens_kernels PROPERTIES CUDA_STANDARD 20 UNITY_BUILD_BATCH_SIZE 0)
  # A stream per host thread lets several workers feed one card. With QUEENS_WERROR a register spill fails the build.
  target_compile_options(queens_kernels PRIVATE --expt-relaxed-constexpr --default-stream=per-thread -lineinfo
                         -Xptxas=--warn-on-spills -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers
                         $<$<BOOL:${QUEENS_WERROR}>:-Werror=all-warnings>)
endif()
find_package(CUDAToolkit REQUIRED)

if(QUEENS_TESTS OR queens_gpu STREQUAL host)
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
  set_target_properties(queens_kernels_on_host PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${wrappers} PROPERTIES UNITY_GROUP kernels)
  target_include_directories(queens_kernels_on_host SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(queens_kernels_on_host PUBLIC -Wno-unknown-pragmas PRIVATE ${queens_hot_optimisation})
  # The scheduler's own state passes between CUDA threads unsynchronised, on purpose.
  set_source_files_properties(${harness}/scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
