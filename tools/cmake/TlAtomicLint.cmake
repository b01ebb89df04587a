# tl_atomic_lint(<target> [NO_ALL] [OPTIONS <option>...])
#
# Adds the target <target>_tl_atomic, with one build step for each CUDA source
# of <target>. A step runs again when the source, a header, a compile command or
# tl-atomic changes, and fails on a finding. NO_ALL keeps the target out of the
# default build. OPTIONS go to tl-atomic.
#
# Call it after the target's sources are added, in the same directory.

function(tl_atomic_lint target)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_ALL "" OPTIONS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "tl_atomic_lint: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "tl_atomic_lint needs a Ninja or Makefile generator")
  endif()
  if(TARGET tl_atomic::tl-atomic)
    set(command $<TARGET_FILE:tl_atomic::tl-atomic>)
  elseif(TARGET tl-atomic)
    set(command $<TARGET_FILE:tl-atomic>)
  else()
    find_program(TL_ATOMIC_COMMAND tl-atomic REQUIRED)
    set(command ${TL_ATOMIC_COMMAND})
  endif()

  # Every configure rewrites the database. The copy changes only with its text.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}_tl_atomic.dir)
  set(database ${folder}/compile_commands.json)
  add_custom_command(OUTPUT ${database}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different
      ${CMAKE_BINARY_DIR}/compile_commands.json ${database}
    DEPENDS ${CMAKE_BINARY_DIR}/compile_commands.json
    COMMENT "" VERBATIM)

  get_target_property(sources ${target} SOURCES)
  get_target_property(home ${target} SOURCE_DIR)
  set(stamps "")
  foreach(source IN LISTS sources)
    if(source MATCHES "\\$<")
      if(source MATCHES "\\.cu")
        message(WARNING "tl_atomic_lint cannot lint '${source}', which is a "
          "generator expression; use 'tl-atomic -p' for it")
      endif()
      continue()
    endif()
    get_source_file_property(language ${source} LANGUAGE)
    get_source_file_property(header_only ${source} HEADER_FILE_ONLY)
    if(NOT language STREQUAL "CUDA" OR header_only)
      continue()
    endif()
    get_source_file_property(path ${source} LOCATION)
    file(RELATIVE_PATH name ${home} ${path})
    string(MD5 id ${path})
    set(stamp ${folder}/${id}.stamp)
    if(stamp IN_LIST stamps)
      continue()
    endif()
    add_custom_command(OUTPUT ${stamp}
      COMMAND ${command} -p ${database} --quiet -j1 --depfile=${stamp}.d
        ${arg_OPTIONS} ${path}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
      DEPENDS ${path} ${database} ${command}
      DEPFILE ${stamp}.d
      COMMENT "Linting the atomics of ${name}" VERBATIM)
    list(APPEND stamps ${stamp})
  endforeach()
  if(NOT stamps)
    message(FATAL_ERROR "tl_atomic_lint: '${target}' has no CUDA source")
  endif()

  if(NOT arg_NO_ALL)
    set(all ALL)
  else()
    set(all "")
  endif()
  add_custom_target(${target}_tl_atomic ${all} DEPENDS ${stamps})
  # These may generate headers.
  get_target_property(generators ${target} MANUALLY_ADDED_DEPENDENCIES)
  if(generators)
    add_dependencies(${target}_tl_atomic ${generators})
  endif()
endfunction()
