# Run at every build, with SOURCE and OUTPUT set. It touches OUTPUT only if the commit has changed.
set(commit "")
# A copy inside another project's repository must not take that one's commit.
if(EXISTS ${SOURCE}/.git)
  set(git git --no-optional-locks -C ${SOURCE})
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${git} status --porcelain --untracked-files=no OUTPUT_VARIABLE changes ERROR_QUIET)
  if(commit AND changes)
    string(APPEND commit -modified)
  endif()
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#include \"config.hpp\"\nconst char* const queens::config::commit = \"${commit}\";\n")
