# Code objects need libelf and msgpack-c. Without them, wavesim says so when it is given one.
option(WAVESIM_OBJECTS "Read code objects, if libelf and msgpack-c are installed" ON)
pkg_check_modules(LIBELF QUIET IMPORTED_TARGET libelf)
pkg_search_module(MSGPACK QUIET IMPORTED_TARGET msgpack-c msgpack)

if(WAVESIM_OBJECTS AND LIBELF_FOUND AND MSGPACK_FOUND)
    target_link_libraries(cli PRIVATE PkgConfig::LIBELF PkgConfig::MSGPACK)
    set_property(SOURCE cli/object/absent.c PROPERTY COMPILE_DEFINITIONS WAVESIM_READS_OBJECTS)
else()
    message(STATUS "Building without code objects, which need libelf and msgpack-c")
    file(GLOB object_sources cli/object/*.c)
    list(FILTER object_sources EXCLUDE REGEX "/absent\\.c$")
    set_source_files_properties(${object_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()
