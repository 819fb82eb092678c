# wavesim_embed(TARGET SYMBOL FILE) builds any file into TARGET, as
#     const unsigned char SYMBOL[];   followed by a zero, so that text is a C string
#     const size_t SYMBOL_size;       without that zero
# The build runs this same file as a script to write the C source.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ "${INPUT}" bytes HEX)
    string(REPEAT "." 64 line)
    string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
    string(REGEX REPLACE "[0-9a-f][0-9a-f]" "0x\\0," bytes "${bytes}")
    file(WRITE "${OUTPUT}" "#include <stddef.h>\n"
        "const unsigned char ${SYMBOL}[] = {\n${bytes}0};\n"
        "const size_t ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
    return()
endif()
include_guard(GLOBAL)

function(wavesim_embed target symbol file)
    get_filename_component(input "${file}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
    set(output "${PROJECT_BINARY_DIR}/embedded/${symbol}.c")
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${output}" "-DSYMBOL=${symbol}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        COMMENT "Embedding ${file}" VERBATIM)
    target_sources(${target} PRIVATE "${output}")
endfunction()
