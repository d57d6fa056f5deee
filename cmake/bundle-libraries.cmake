# CPack runs this on the staged files. The tarball gets the fmt and Highway that its program was linked with, since their
# file names change from one system to the next, and a note of what it still needs. The .deb has dependencies instead.
if(NOT CPACK_GENERATOR STREQUAL TGZ)
  return()
endif()
set(stage ${CPACK_TEMPORARY_DIRECTORY})
set(binaries ${stage}/bin/queens)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${binaries}
     RESOLVED_DEPENDENCIES_VAR libraries PRE_INCLUDE_REGEXES "^lib(fmt|hwy)\\." PRE_EXCLUDE_REGEXES ".")
foreach(library IN LISTS libraries)
  file(INSTALL ${library} DESTINATION ${stage}/lib/queens FOLLOW_SYMLINK_CHAIN)
  list(APPEND binaries ${library})
endforeach()
file(GLOB licences /usr/share/doc/libfmt[0-9]*/copyright /usr/share/doc/libhwy[0-9]*/copyright)
foreach(licence IN LISTS licences)
  string(REGEX MATCH "lib(fmt|hwy)" name ${licence})
  file(INSTALL ${licence} DESTINATION ${stage}/lib/queens RENAME ${name}.copyright)
endforeach()

execute_process(COMMAND ${CPACK_OBJDUMP_EXECUTABLE} --private-headers ${binaries} OUTPUT_VARIABLE headers
                COMMAND_ERROR_IS_FATAL ANY)
foreach(interface GLIBC GLIBCXX)
  string(REGEX MATCHALL "${interface}_[0-9.]+" versions "${headers}")
  list(SORT versions COMPARE NATURAL)
  list(POP_BACK versions newest_${interface})
endforeach()
string(REPLACE GLIBC_ "" glibc ${newest_GLIBC})
string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
list(TRANSFORM needed REPLACE "NEEDED +" "")
list(FILTER needed EXCLUDE REGEX "^lib(fmt|hwy)\\.")
list(REMOVE_DUPLICATES needed)
list(JOIN needed " " needed)
file(WRITE ${stage}/REQUIREMENTS "bin/queens needs glibc ${glibc} or later, and a libstdc++ with ${newest_GLIBCXX}.
It takes these from the system: ${needed}
It carries fmt (MIT licence) and Highway (Apache 2.0 licence), linked in or in lib/queens.
")
