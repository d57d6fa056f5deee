# Compiles the files of each folder as one, which takes well under half the time, since most of it goes on headers. So
# file-local names must differ within a folder. -DCMAKE_UNITY_BUILD=OFF is quicker for rebuilding after a small change.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

function(queens_unify target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A file that is compiled for each SIMD target includes itself, and so must stand alone.
    file(STRINGS ${source} per_target REGEX "foreach_target")
    if(per_target)
      set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS ${queens_hot_optimisation})
      set_property(SOURCE ${source} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    else()
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
