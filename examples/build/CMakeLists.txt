cmake_minimum_required(VERSION 3.20)
project(pad C)
find_program(SCOPTRIM scoptrim REQUIRED)

# Adds the simplified text of each source to a target, read under that target's macros and include folders.
function(target_trimmed_sources target)
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE input)
    cmake_path(GET input PARENT_PATH neighbours)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}.trimmed/${source}")
    cmake_path(GET output PARENT_PATH folder)
    add_custom_command(
      OUTPUT "${output}"
      DEPENDS "${input}"
      IMPLICIT_DEPENDS C "${input}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${CMAKE_COMMAND}" -E env "CC=${CMAKE_C_COMPILER}"
              "${SCOPTRIM}" simplify "${input}" --line-directives -o "${output}"
              "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>" "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    target_include_directories(${target} PRIVATE "${neighbours}")
  endforeach()
endfunction()

add_executable(pad)
target_compile_definitions(pad PRIVATE BORDER=1)
target_trimmed_sources(pad pad.c)
